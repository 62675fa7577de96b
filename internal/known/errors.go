package known

import (
	"cmp"
	"strconv"
	"strings"
)

// A Cause is what a named error says about trying again.
type Cause uint8

// The causes.
const (
	Unclassified Cause = iota
	Transient          // the network or the peer failed, perhaps after the request took effect
	Refused            // the request certainly had no effect
	Conflict           // another writer won; the next attempt reads anew
	Absent             // the thing is not there, or not yet
	Interrupted        // a system call was interrupted
	Canceled           // the caller gave up
	Duplicate          // the key is taken
	Rejected           // the request itself is wrong
)

// Hopeless reports whether the same request can never succeed.
func (c Cause) Hopeless() bool { return c == Canceled || c == Duplicate || c == Rejected }

// A Failure is an error that code can name.
type Failure struct {
	Name  string // as a message shows it: "context.Canceled"
	Cause Cause
}

// SoundsTransient reports whether the name of an error that no table classifies
// speaks of an outage, a limit or credentials.
func (f Failure) SoundsTransient() bool {
	return containsAny(Fold(f.Name), "retr", "recover", "temporar", "transient", "timeout", "timedout", "unavailable", "limit", "toomany",
		"throttl", "overload", "conn", "network", "server", "http", "status", "code", "auth", "token", "expired")
}

const kubernetesErrors = "k8s.io/apimachinery/pkg/api/errors"

// KubernetesConflict is the error that Kubernetes' RetryOnConflict retries.
var KubernetesConflict = FailureOf(Symbol{kubernetesErrors, "IsConflict"})

var (
	pgconnErrors = map[string]Cause{"SafeToRetry": Refused, "Timeout": Transient}
	mongoErrors  = map[string]Cause{
		"ErrNoDocuments": Absent, "IsDuplicateKeyError": Duplicate, "IsTimeout": Transient, "IsNetworkError": Transient,
	}
)

// causes holds sentinel errors, error types and predicates.
var causes = map[string]map[string]Cause{
	"context": {"Canceled": Canceled, "DeadlineExceeded": Transient},
	"io":      {"EOF": Transient, "ErrUnexpectedEOF": Transient},
	"io/fs":   {"ErrNotExist": Absent, "ErrExist": Conflict},
	"os":      {"ErrNotExist": Absent, "IsNotExist": Absent, "ErrExist": Conflict, "IsExist": Conflict, "IsTimeout": Transient},
	"net": {
		"Error": Transient, "OpError": Transient, "Error.Timeout": Transient, "Error.Temporary": Transient, "DNSError": Refused,
	},
	"net/url": {"Error": Transient},
	"syscall": {
		"ECONNREFUSED": Refused, "EHOSTUNREACH": Refused, "ENETUNREACH": Refused,
		"ECONNRESET": Transient, "EPIPE": Transient, "ETIMEDOUT": Transient, "EINTR": Interrupted, "EAGAIN": Interrupted,
	},
	"database/sql":            {"ErrNoRows": Absent},
	"database/sql/driver":     {"ErrBadConn": Refused},
	"github.com/jackc/pgx/v4": {"ErrNoRows": Absent},
	"github.com/jackc/pgx/v5": {"ErrNoRows": Absent},
	"gorm.io/gorm":            {"ErrRecordNotFound": Absent, "ErrDuplicatedKey": Duplicate},

	"github.com/jackc/pgconn":              pgconnErrors,
	"github.com/jackc/pgx/v5/pgconn":       pgconnErrors,
	"github.com/go-sql-driver/mysql":       {"ErrInvalidConn": Transient},
	"go.mongodb.org/mongo-driver/mongo":    mongoErrors,
	"go.mongodb.org/mongo-driver/v2/mongo": mongoErrors,

	kubernetesErrors: {
		"IsInvalid": Rejected, "IsBadRequest": Rejected, "IsForbidden": Rejected, "IsUnauthorized": Rejected,
		"IsMethodNotSupported": Rejected, "IsNotFound": Absent, "IsConflict": Conflict, "IsAlreadyExists": Conflict,
		"IsTooManyRequests": Refused, "IsServerTimeout": Transient, "IsTimeout": Transient, "IsServiceUnavailable": Transient,
		"IsInternalError": Transient,
	},
}

// FailureOf describes a sentinel error, an error type or a predicate on errors.
func FailureOf(s Symbol) Failure { return Failure{s.Short(), causes[s.Pkg][s.Name]} }

// HoldsStatus reports whether the code in an error of this type is an HTTP
// status, although its name does not say so.
func HoldsStatus(typ Symbol) bool { return typ == Symbol{"google.golang.org/api/googleapi", "Error"} }

// Wraps reports whether fmt.Errorf wraps an error when given this format.
func Wraps(format string) bool { return strings.Contains(format, "%w") }

var grpcCodes = []Failure{
	{"OK", Unclassified}, {"Canceled", Canceled}, {"Unknown", Transient}, {"InvalidArgument", Rejected},
	{"DeadlineExceeded", Transient}, {"NotFound", Absent}, {"AlreadyExists", Duplicate}, {"PermissionDenied", Rejected},
	{"ResourceExhausted", Refused}, {"FailedPrecondition", Conflict}, {"Aborted", Conflict}, {"OutOfRange", Unclassified},
	{"Unimplemented", Rejected}, {"Internal", Transient}, {"Unavailable", Transient}, {"DataLoss", Unclassified},
	{"Unauthenticated", Unclassified},
}

// GRPCCode is the type of gRPC's codes.
var GRPCCode = Symbol{"google.golang.org/grpc/codes", "Code"}

// GRPCUnknown is the code of an error that is not gRPC's.
const GRPCUnknown = 2

const (
	deadlineExceeded  = 4
	resourceExhausted = 8
	unavailable       = 14
)

// codeSet packs gRPC codes into the value of a setting.
func codeSet(codes ...int) float64 {
	set := 0
	for _, code := range codes {
		set |= 1 << code
	}
	return float64(set)
}

// CodesIn is the inverse of codeSet.
func CodesIn(set float64) []int {
	var codes []int
	for code := range grpcCodes {
		if int(set)&(1<<code) != 0 {
			codes = append(codes, code)
		}
	}
	return codes
}

// A CodeReader is a function on the way from an error to its gRPC code.
type CodeReader uint8

// The readers.
const (
	CodeOfError CodeReader = iota + 1
	StatusOfError
	CodeOfStatus
)

var codeReaders = map[Symbol]CodeReader{
	{"google.golang.org/grpc/status", "Code"}:                 CodeOfError,
	{"google.golang.org/grpc/status", "FromError"}:            StatusOfError,
	{"google.golang.org/grpc/status", "Convert"}:              StatusOfError,
	{"google.golang.org/grpc/internal/status", "Status.Code"}: CodeOfStatus,
}

// CodeReaderOf returns how a function reads a gRPC code, or 0 if it does not.
func CodeReaderOf(fn Symbol) CodeReader { return codeReaders[fn] }

var mysqlNumbers = map[int]Cause{1062: Duplicate, 1205: Conflict, 1213: Conflict}

// The values of syscall.Errno differ between systems; these are Linux's and macOS's.
var errnos = map[int]string{4: "EINTR", 11: "EAGAIN", 35: "EAGAIN", 32: "EPIPE", 104: "ECONNRESET", 54: "ECONNRESET",
	111: "ECONNREFUSED", 61: "ECONNREFUSED", 110: "ETIMEDOUT", 60: "ETIMEDOUT"}

// FailureOfCode describes a numeric error code. The type is the code's own if
// it has one, else that of the error that holds it.
func FailureOfCode(typ Symbol, code int) Failure {
	switch typ {
	case GRPCCode:
		if code >= 0 && code < len(grpcCodes) {
			return Failure{"gRPC " + grpcCodes[code].Name, grpcCodes[code].Cause}
		}
	case Symbol{"github.com/go-sql-driver/mysql", "MySQLError"}:
		return Failure{"MySQL error " + strconv.Itoa(code), mysqlNumbers[code]}
	case Symbol{"syscall", "Errno"}:
		if name, ok := errnos[code]; ok {
			return FailureOf(Symbol{"syscall", name})
		}
	}
	return Failure{Name: "error code " + strconv.Itoa(code)}
}

var sqlStates = map[string]Cause{"23505": Duplicate, "23P01": Duplicate, "40001": Conflict, "40P01": Conflict}

// conditionNames are PostgreSQL's names for the states.
var conditionNames = map[string]string{
	"unique_violation": "23505", "exclusion_violation": "23P01", "serialization_failure": "40001", "deadlock_detected": "40P01",
}

// FailureOfText describes an SQLSTATE, or a piece of an error's message.
func FailureOfText(text string) Failure {
	if state := cmp.Or(conditionNames[text], text); sqlStates[state] != Unclassified {
		return Failure{"SQLSTATE " + state, sqlStates[state]}
	}
	failure := Failure{Name: strconv.Quote(text)}
	switch text = strings.ToLower(text); {
	case containsAny(text, "refused", "no such host", "unreachable", "dial tcp", "rate limit", "too many requests", "unavailable"):
		failure.Cause = Refused
	case containsAny(text, "pending", "not ready", "in progress"):
		failure.Cause = Absent
	case containsAny(text, "deadlock", "serializ", "conflict", "locked", "lock wait"):
		failure.Cause = Conflict
	case containsAny(text, "timeout", "timed out", "deadline", "reset", "eof", "broken pipe", "temporar"):
		failure.Cause = Transient
	}
	return failure
}
