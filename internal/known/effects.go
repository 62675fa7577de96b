// Package known holds what retrylint knows about other people's code, as
// tables: the standard library, database drivers, retry libraries, HTTP
// statuses and the names of idempotency keys.
//
// Functions are keyed by Symbol, so supporting a library takes rows and a test.
package known

import (
	"path"
	"strings"
)

// HelperModule is the module of retrylint's own backoff package. It needs no
// table: its code is read as if it were the program's.
const HelperModule = "github.com/retrylint/retrylint/backoff"

// A Symbol names a package-level function, variable or type, or a method or
// field of a named type: "time.Sleep", "net/http.Client.Do".
type Symbol struct {
	Pkg  string // import path
	Name string // "Sleep", "Client.Do"
}

func (s Symbol) String() string { return s.Pkg + "." + s.Name }

// Short returns the symbol as source code spells it: "http.Get".
func (s Symbol) Short() string {
	dir, pkg := path.Split(s.Pkg)
	if version, ok := strings.CutPrefix(pkg, "v"); ok && dir != "" && strings.Trim(version, "0123456789") == "" {
		pkg = path.Base(dir)
	}
	return strings.TrimSuffix(strings.TrimPrefix(pkg, "go-"), "-go") + "." + s.Name
}

// Member returns the symbol of a method or field of the type s.
func (s Symbol) Member(name string) Symbol { return Symbol{s.Pkg, s.Name + "." + name} }

// Base returns the name without its type: "Do" for "Client.Do".
func (s Symbol) Base() string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }

// Owner returns the name of the type that s is a member of, if any.
func (s Symbol) Owner() string {
	owner, _, isMember := strings.Cut(s.Name, ".")
	if !isMember {
		return ""
	}
	return owner
}

// Effects is the set of things that a function may do, itself or by its callees.
type Effects uint16

// The effects.
const (
	Remote     Effects = 1 << iota // talks to another machine
	Opaque                         // makes a fallible call that cannot be seen into
	Stream                         // reads or writes a stream that may be remote
	Sends                          // sends an HTTP request
	Dials                          // opens a connection
	Waits                          // sleeps, or starts a timer
	Random                         // draws a random value
	Transacts                      // begins or ends a database transaction
	Spawns                         // starts a child process
	Callback                       // calls a func value
	Repeats                        // holds something that may be a retry
	Consumes                       // reads a stream until it breaks
	Configures                     // builds the settings of a retry library

	// Fallible is the effects that make a call an operation worth retrying.
	Fallible = Remote | Opaque | Stream
)

// Has reports whether e holds any of the given effects.
func (e Effects) Has(some Effects) bool { return e&some != 0 }

// EffectsOf returns the effects of a function that the tables describe, and
// whether they do. They describe all of the standard library.
func EffectsOf(fn Symbol) (effects Effects, ok bool) {
	if IsStandard(fn.Pkg) {
		return standardEffects(fn), true
	}
	if driver := driverOf(fn.Pkg); driver != nil {
		return driver.effects(fn), true
	}
	if library := LibraryOf(fn.Pkg); library != nil {
		return library.effects(fn), true
	}
	if matchesAny(fn.Pkg, randomPackages) {
		return Random, true
	}
	return 0, false
}

// RunsSession reports whether a function that cannot be seen into, and returns
// only an error, is one that clients name so because it lasts until it breaks.
func RunsSession(fn Symbol, effects Effects) bool {
	name := fn.Base()
	return hasAnyPrefix(name, "Subscribe", "Consume", "Listen", "Watch", "Stream", "Receive") ||
		effects.Has(Dials) && hasAnyPrefix(name, "Start", "Run", "Serve")
}

// TakesLock reports whether a function has one of the names for taking a lock.
func TakesLock(fn Symbol) bool {
	name := fn.Base()
	return name == "Lock" || hasAnyPrefix(name, "LockContext", "TryLock", "AcquireLock", "TryAcquire")
}

// randomPackages make identifiers or numbers that differ on every call.
var randomPackages = []string{
	"github.com/google/uuid", "github.com/gofrs/uuid", "github.com/satori/go.uuid", "github.com/pborman/uuid",
	"github.com/oklog/ulid", "github.com/rs/xid", "github.com/segmentio/ksuid", "github.com/matoous/go-nanoid",
	"github.com/valyala/fastrand", "golang.org/x/exp/rand",
}

// matchesAny reports whether path is one of the roots or lies below one.
func matchesAny(path string, roots []string) bool {
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(path, root); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
