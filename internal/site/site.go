// Package site finds the places where a package retries, and describes them.
//
// A site is a table with a row for each outcome of its operation, which package
// walk fills in. From the table follow the site's kind and its faults. A fault
// is held by one site only: the one where it is mended.
package site

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// A Site is a construct that runs an operation again, or looks as if it did.
type Site struct {
	Form Form
	Kind Kind
	// Reason says in a few words what gave the site its kind.
	Reason string
	// Func is the function that holds the site.
	Func *ir.Func
	// Repeater is what goes round: the site itself, or what its call leads to.
	Repeater walk.Repeater
	// Callee names the function that a Call, Library or Client site calls.
	Callee string

	File *ast.File
	// Syntax is the for or range statement, the call, or for a Goto or a
	// Recursion the function's declaration or literal.
	Syntax ast.Node
	// Pos and End delimit the short part of Syntax that stands for it.
	Pos, End token.Pos
	// Recursions holds the calls by which a Recursion goes round.
	Recursions []token.Pos

	// Paths is the whole table, and Rounds its rows in which a failure leads to
	// another attempt.
	Paths, Rounds []*walk.Path
	// Attempts is the cap, or 0 if there is none or it is not a constant.
	Attempts int
	// HasContext is set when a context that can end is in scope.
	HasContext bool
	// Policy is set for a Retry and a Supervise site.
	Policy Policy

	Faults
	Strict StrictFaults
}

// A Form is the syntax by which a site repeats.
type Form uint8

// The forms.
const (
	Loop      Form = iota // a for or range statement
	Goto                  // a jump backwards
	Recursion             // direct or mutual
	Call                  // of the program's own wrapper, sender or retrying client
	Library               // a call of a retry library
	Client                // the call that builds a library's retrying client
)

func (f Form) String() string {
	return [...]string{"loop", "goto", "recursion", "call", "library", "client"}[f]
}

// A Kind says why a site repeats.
type Kind uint8

// The kinds.
const (
	Retry     Kind = iota // failure goes round again, success leaves
	Supervise             // a long-lived loop that starts again after a failure
	Poll                  // waits for a state to arrive
	Periodic              // keeps the same pace whatever happens
	Iterate               // each round has another item
	Local                 // the operation stays on this machine
	Unknown               // too large or too tangled to follow
)

func (k Kind) String() string {
	return [...]string{"retry", "supervise", "poll", "periodic", "iterate", "local", "unknown"}[k]
}

// Faults are the things that are wrong with a site. Each is nil if it is not.
type Faults struct {
	Unjittered *Unjittered
	Immediate  *Immediate
	Unbounded  *Unbounded
	Hopeless   *Hopeless
	InTx       *InTx
	Unkeyed    *Unkeyed
	Drained    *Drained
	Nested     *Nested
}

// Unjittered is a site none of whose waits is random.
type Unjittered struct {
	// Waits are those that the program computes, one for each place in the
	// source. Waits that the server alone dictates are left out.
	Waits []*walk.Wait
}

// Immediate is a site that repeats a failure with no wait.
type Immediate struct{ Rounds []*walk.Path }

// Unbounded is a site that may repeat a failure for ever.
type Unbounded struct {
	Rounds []*walk.Path
	Lack   Lack
	// Gate is the test that was meant to end the retry, unless Lack is NoCap.
	Gate *walk.Gate
}

// A Lack is the way in which a site fails to end.
type Lack uint8

// The lacks.
const (
	NoCap        Lack = iota
	Uncounted         // these rounds skip or reset the count
	RenewedTimer      // the timer that ends the loop is made anew in each round
)

// Hopeless is a site that repeats a failure that can never succeed.
type Hopeless struct {
	Rounds []*walk.Path
	// Statuses are the permanent ones that are retried. If there are none,
	// Failure is the error that is.
	Statuses known.Statuses
	Failure  known.Failure
}

// InTx is a site that retries or waits while a transaction is open.
type InTx struct {
	Rounds []*walk.Path
	Tx     *walk.Transaction
}

// Unkeyed is a site that sends a POST or PATCH again with no stable key.
type Unkeyed struct {
	Rounds  []*walk.Path
	Request *walk.Request
}

// Drained is a site whose later attempts send a body that the first has read.
type Drained struct{ Rounds []*walk.Path }

// Nested is a site whose operation itself retries.
type Nested struct {
	Rounds []*walk.Path
	// Layers are the retries beneath the site, outermost first.
	Layers []Layer
}

// A Layer is a retry beneath a site.
type Layer struct {
	// Name is that of the function or the library that retries.
	Name string
	// Pos is where it stands, if that is in the site's package.
	Pos      token.Pos
	Attempts int // 0 if unknown
}
