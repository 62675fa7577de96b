package known

import "strings"

// A module may have a path with no dot, so the absence of one proves nothing.
var standardRoots = setOf(`archive bufio bytes cmp compress container context crypto database debug
	embed encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime
	net os path plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing
	text time unicode unique unsafe vendor weak`)

// IsStandard reports whether an import path is the standard library's.
func IsStandard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	return standardRoots[root]
}

var (
	streamNames = setOf(`Read ReadAt ReadAll ReadFull ReadAtLeast ReadFrom ReadByte ReadBytes ReadLine ReadRune
		ReadSlice ReadString Peek Write WriteAt WriteTo Flush Copy CopyN CopyBuffer Scan Err Decode`)
	sqlNames = setOf(`Exec ExecContext Query QueryContext QueryRow QueryRowContext Ping PingContext
		Prepare PrepareContext Conn Connect Scan Begin BeginTx Commit`)
)

func standardEffects(fn Symbol) Effects {
	name := fn.Base()
	switch fn.Pkg {
	case "time":
		switch RoleOf(fn) {
		case Sleep, After, NewTimer, NewTicker, Tick, ResetTimer:
			return Waits
		}
	case "math/rand", "math/rand/v2", "crypto/rand", "hash/maphash":
		return Random
	case "os/exec":
		if fn.Owner() == "Cmd" {
			return Spawns
		}
	case "net/http":
		if _, ok := SendOf(fn); ok {
			return Remote | Sends
		}
	case "database/sql", "database/sql/driver":
		var effects Effects
		if sqlNames[name] && !strings.HasPrefix(fn.Name, "Null") && fn.Name != "Scanner.Scan" {
			effects = Remote
		}
		if TxCallOf(fn).Action != NoTx {
			effects |= Transacts
		}
		return effects
	case "net", "crypto/tls", "net/rpc", "net/rpc/jsonrpc", "net/smtp", "net/textproto":
		switch {
		case strings.HasPrefix(name, "Dial"):
			return Remote | Dials
		case hasAnyPrefix(name, "Lookup", "Handshake", "Call", "SendMail"), fn.Pkg == "net/smtp" && fn.Owner() == "Client":
			return Remote
		case streamNames[name] && name != "ReadFrom": // which a server calls on its own port
			return Stream
		}
	case "io", "bufio", "io/ioutil", "encoding/json", "encoding/gob", "encoding/binary":
		if streamNames[name] {
			return Stream
		}
	}
	return 0
}

// ReadsInput reports whether a function reads the next line or word, as a prompt does.
func ReadsInput(fn Symbol) bool {
	switch fn.Pkg {
	case "fmt":
		return hasAnyPrefix(fn.Name, "Scan", "Fscan")
	case "bufio":
		return hasAnyPrefix(fn.Name, "Reader.Read", "Scanner.Text", "Scanner.Bytes")
	}
	return false
}

// A Role is the meaning of a function that the analysis evaluates itself.
type Role uint8

// The roles.
const (
	NoRole Role = iota

	Sleep
	After
	NewTimer
	NewTicker
	Tick
	ResetTimer
	Now

	Background
	WithCancel
	WithTimeout
	WithValue
	ContextDone
	ContextErr

	NewError
	Errorf
	JoinErrors
	WrapError
	ErrorIs
	ErrorAs
	ErrorAsType
	UnwrapError
	ErrorText

	Sprintf
	SameText
	TextContains
	ListContains

	NewRequest
	CloneRequest
	RequestContext
	SetEntry
	GetEntry
	MemoryReader
	WrapReader
	Rewind
	Close

	AtomicLoad
	AtomicAdd
	AtomicStore
	Exit
)

var roles = map[string]map[string]Role{
	"time": {
		"Sleep": Sleep, "After": After, "NewTimer": NewTimer, "NewTicker": NewTicker, "Tick": Tick,
		"Timer.Reset": ResetTimer, "Ticker.Reset": ResetTimer, "Now": Now, "Since": Now, "Until": Now,
	},
	"context": {
		"Background": Background, "TODO": Background, "WithoutCancel": Background,
		"WithCancel": WithCancel, "WithCancelCause": WithCancel, "WithValue": WithValue,
		"WithTimeout": WithTimeout, "WithTimeoutCause": WithTimeout, "WithDeadline": WithTimeout, "WithDeadlineCause": WithTimeout,
		"Context.Done": ContextDone, "Context.Err": ContextErr, "Cause": ContextErr,
	},
	"errors": {
		"New": NewError, "Join": JoinErrors, "Is": ErrorIs, "As": ErrorAs, "AsType": ErrorAsType, "Unwrap": UnwrapError,
	},
	"github.com/pkg/errors": {
		"New": NewError, "Errorf": Errorf, "Is": ErrorIs, "As": ErrorAs, "Cause": UnwrapError, "Unwrap": UnwrapError,
		"Wrap": WrapError, "Wrapf": WrapError, "WithStack": WrapError, "WithMessage": WrapError, "WithMessagef": WrapError,
	},
	"golang.org/x/xerrors": {"New": NewError, "Errorf": Errorf, "Is": ErrorIs, "As": ErrorAs},
	"":                     {"error.Error": ErrorText},
	"fmt":                  {"Errorf": Errorf, "Sprintf": Sprintf},
	"strings": {
		"ToLower": SameText, "ToUpper": SameText, "TrimSpace": SameText, "NewReader": MemoryReader,
		"Contains": TextContains, "HasPrefix": TextContains, "HasSuffix": TextContains,
	},
	"slices": {"Contains": ListContains},
	"bytes": {
		"NewReader": MemoryReader, "NewBuffer": MemoryReader, "NewBufferString": MemoryReader,
	},
	"io":        {"NopCloser": WrapReader, "LimitReader": WrapReader, "TeeReader": WrapReader, "Closer.Close": Close},
	"io/ioutil": {"NopCloser": WrapReader},
	"net/http": {
		"NewRequest": NewRequest, "NewRequestWithContext": NewRequest,
		"Request.Clone": CloneRequest, "Request.WithContext": CloneRequest, "Request.Context": RequestContext,
		"Header.Set": SetEntry, "Header.Add": SetEntry, "Header.Get": GetEntry, "Header.Values": GetEntry,
	},
	"net/url": {"Values.Set": SetEntry, "Values.Add": SetEntry},
	"os":      {"Exit": Exit},
	"runtime": {"Goexit": Exit},
}

// RoleOf returns the role of a function.
func RoleOf(fn Symbol) Role {
	if role, ok := roles[fn.Pkg][fn.Name]; ok {
		return role
	}
	name := fn.Base()
	switch {
	case fn.Pkg == "sync/atomic" && strings.HasPrefix(name, "Load"):
		return AtomicLoad
	case fn.Pkg == "sync/atomic" && strings.HasPrefix(name, "Add"):
		return AtomicAdd
	case fn.Pkg == "sync/atomic" && strings.HasPrefix(name, "Store"):
		return AtomicStore
	case name == "Seek", name == "Reset" && (fn.Pkg == "bytes" || fn.Pkg == "strings"):
		return Rewind
	case hasAnyPrefix(name, "Fatal", "Panic"), name == "FailNow":
		// Every logging and testing API gives these names this meaning.
		return Exit
	}
	return NoRole
}
