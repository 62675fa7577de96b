package known

import (
	"slices"
	"strings"
)

// A TxAction is what a call does to a database transaction.
type TxAction uint8

// The actions.
const (
	NoTx        TxAction = iota
	TxBegin              // returns an open transaction, or opens one on its receiver
	TxEnd                // commits or rolls back its receiver
	TxRun                // runs a callback inside a transaction
	TxSavepoint          // sets a savepoint, or returns to one
)

// A TxCall describes a function of a database library.
type TxCall struct {
	Action TxAction
	// Retries is set when a TxRun function runs its callback again by itself.
	Retries bool
}

// A driver is a family of packages whose calls reach a database.
type driver struct {
	roots []string
	// remote holds the prefixes of the names of calls that reach the server.
	remote []string
	// calls is keyed by a function's name, with or without its type.
	calls map[string]TxCall
	// types names the types whose every value is an open transaction.
	types []string
}

var (
	begins    = TxCall{Action: TxBegin}
	ends      = TxCall{Action: TxEnd}
	runs      = TxCall{Action: TxRun}
	reruns    = TxCall{Action: TxRun, Retries: true}
	savepoint = TxCall{Action: TxSavepoint}

	sqlVerbs = []string{"Exec", "Query", "Ping", "Prepare", "Begin", "Commit", "Connect", "Scan"}
)

var drivers = []*driver{
	{
		roots: []string{"database/sql"},
		calls: map[string]TxCall{
			"DB.Begin": begins, "DB.BeginTx": begins, "Conn.BeginTx": begins, "Tx.Commit": ends, "Tx.Rollback": ends,
		},
		types: []string{"Tx"},
	},
	{
		roots:  []string{"github.com/jmoiron/sqlx"},
		remote: append([]string{"Get", "Select", "Named", "Must", "StructScan"}, sqlVerbs...),
		calls:  map[string]TxCall{"Beginx": begins, "BeginTxx": begins, "MustBegin": begins, "MustBeginTx": begins},
		types:  []string{"Tx"},
	},
	{
		roots:  []string{"github.com/jackc/pgx"},
		remote: append([]string{"Acquire", "Copy", "SendBatch", "Collect", "WaitFor"}, sqlVerbs...),
		calls: map[string]TxCall{
			"Begin": begins, "BeginTx": begins, "BeginFunc": runs, "BeginTxFunc": runs, "Commit": ends, "Rollback": ends,
		},
		types: []string{"Tx"},
	},
	{
		roots: []string{"gorm.io/gorm", "github.com/jinzhu/gorm"},
		remote: append([]string{
			"Open", "Create", "Save", "First", "Take", "Last", "Find", "Update", "Delete", "Count", "Pluck", "Row",
			"Transaction", "AutoMigrate",
		}, sqlVerbs...),
		calls: map[string]TxCall{
			"DB.Begin": begins, "DB.Commit": ends, "DB.Rollback": ends, "DB.Transaction": runs,
			"DB.SavePoint": savepoint, "DB.RollbackTo": savepoint,
		},
	},
	{
		roots:  []string{"github.com/uptrace/bun"},
		remote: append([]string{"RunInTx", "Count", "Exists", "Rows"}, sqlVerbs...),
		calls:  map[string]TxCall{"Begin": begins, "BeginTx": begins, "Commit": ends, "Rollback": ends, "RunInTx": runs},
		types:  []string{"Tx"},
	},
	{
		roots: []string{"xorm.io/xorm"},
		remote: append([]string{
			"Insert", "Update", "Delete", "Get", "Find", "Count", "Exist", "Sync", "Transaction",
		}, sqlVerbs...),
		calls: map[string]TxCall{
			"Session.Begin": begins, "Session.BeginTx": begins, "Engine.Transaction": runs,
			"Session.Commit": ends, "Session.Rollback": ends, "Session.Close": ends,
		},
	},
	{
		roots: []string{"go.etcd.io/bbolt", "github.com/boltdb/bolt"},
		calls: map[string]TxCall{
			"DB.Begin": begins, "Tx.Commit": ends, "Tx.Rollback": ends, "DB.Update": runs, "DB.View": runs, "DB.Batch": runs,
		},
		types: []string{"Tx"},
	},
	{
		roots: []string{"go.mongodb.org/mongo-driver/mongo", "go.mongodb.org/mongo-driver/v2/mongo"},
		remote: []string{
			"Connect", "Ping", "Insert", "Update", "Replace", "Delete", "Find", "Count", "Aggregate", "BulkWrite", "Distinct",
			"RunCommand", "Watch", "Decode", "All", "CommitTransaction", "WithTransaction", "Create", "Drop",
		},
		calls: map[string]TxCall{
			"StartTransaction": begins, "CommitTransaction": ends, "AbortTransaction": ends, "EndSession": ends,
			"WithTransaction": reruns,
		},
	},
	{
		roots:  []string{"github.com/cockroachdb/cockroach-go"},
		remote: []string{"Execute"},
		calls:  map[string]TxCall{"ExecuteTx": reruns, "ExecuteInTx": reruns},
	},
	{
		roots:  []string{"cloud.google.com/go/spanner"},
		remote: []string{"Read", "NewReadWrite", "Apply", "Update", "BatchUpdate", "Commit", "Next", "Do", "NewClient"},
		calls: map[string]TxCall{
			"NewReadWriteStmtBasedTransaction": begins, "NewReadWriteStmtBasedTransactionWithOptions": begins,
			"ReadWriteStmtBasedTransaction.Commit": ends, "ReadWriteStmtBasedTransaction.Rollback": ends,
			"ReadWriteStmtBasedTransaction.ResetForRetry": ends,
			"Client.ReadWriteTransaction":                 reruns, "Client.ReadWriteTransactionWithOptions": reruns,
		},
		types: []string{"ReadWriteTransaction"},
	},
	ent,
}

// ent's transactions are generated in the user's own package, whatever its path.
var ent = &driver{
	roots:  []string{"entgo.io/ent/generated"},
	remote: []string{"Tx", "BeginTx", "Commit"},
	calls:  map[string]TxCall{"Client.Tx": begins, "Client.BeginTx": begins, "Tx.Commit": ends, "Tx.Rollback": ends},
	types:  []string{"Tx"},
}

// Generated returns the symbol under which the tables describe a name that a
// generator wrote, or else the name itself. It asks what its package declares.
func Generated(name Symbol, declares func(string) bool) Symbol {
	if _, isCall := ent.calls[name.Name]; (isCall || slices.Contains(ent.types, name.Name)) && declares("CommitHook") && declares("Rollbacker") {
		name.Pkg = ent.roots[0]
	}
	return name
}

func driverOf(pkg string) *driver {
	for _, d := range drivers {
		if matchesAny(pkg, d.roots) {
			return d
		}
	}
	return nil
}

func (d *driver) call(fn Symbol) TxCall {
	if call, ok := d.calls[fn.Name]; ok {
		return call
	}
	return d.calls[fn.Base()]
}

func (d *driver) effects(fn Symbol) Effects {
	var effects Effects
	if hasAnyPrefix(fn.Base(), d.remote...) {
		effects |= Remote
	}
	if d.call(fn).Action != NoTx {
		effects |= Transacts
	}
	return effects
}

// TxCallOf describes what a function does to a transaction.
func TxCallOf(fn Symbol) TxCall {
	if d := driverOf(fn.Pkg); d != nil {
		return d.call(fn)
	}
	return TxCall{}
}

// IsDatabase reports whether a package's remote calls are database statements.
func IsDatabase(pkg string) bool { return driverOf(pkg) != nil }

// IsTxType reports whether every value of a type is an open transaction.
func IsTxType(typ Symbol) bool {
	d := driverOf(typ.Pkg)
	return d != nil && typ.Pkg != "database/sql/driver" && slices.Contains(d.types, typ.Name)
}

// IsSavepoint reports whether an SQL statement sets or returns to a savepoint.
func IsSavepoint(statement string) bool {
	return containsAny(strings.ToUpper(statement), "SAVEPOINT", "ROLLBACK TO", "SAVE TRAN")
}

// IsSelect reports whether an SQL statement only reads.
func IsSelect(statement string) bool {
	return hasAnyPrefix(strings.ToUpper(strings.TrimSpace(statement)), "SELECT ", "SELECT\n", "SHOW ")
}
