// Package crash turns a panic in the analysis into an error that names the
// function being analysed.
package crash

import (
	"fmt"
	"go/token"
	"path"
	"runtime"
	"strings"
)

// An Error is a recovered panic.
type Error struct {
	// Func and Pos identify the code under analysis, if In was told of it.
	Func string
	Pos  token.Pos

	cause  string
	origin string // the function of ours that panicked
}

func (e *Error) Error() string {
	where := ""
	if e.Func != "" {
		where = " while analysing " + e.Func
	}
	return fmt.Sprintf("internal error%s: %s (in %s); please report this", where, e.cause, e.origin)
}

// In attributes a panic to the named function, unless a deeper call of In has
// claimed it. It must be deferred.
func In(name string, pos token.Pos) {
	if value := recover(); value != nil {
		err := wrap(value)
		if err.Func == "" {
			err.Func, err.Pos = name, pos
		}
		panic(err)
	}
}

// Catch calls f, and returns its error or, if it panics, an *Error.
func Catch(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = wrap(value)
		}
	}()
	return f()
}

func wrap(value any) *Error {
	if err, ok := value.(*Error); ok {
		return err
	}
	return &Error{cause: fmt.Sprint(value), origin: origin()}
}

// origin names the first frame outside the runtime below the current panic.
func origin() string {
	var pcs [32]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs[:])])
	panicking := false
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s, %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
	return "an unknown function"
}
