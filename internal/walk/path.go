package walk

import (
	"cmp"
	"go/token"
	"net/http"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// An Observation is what a walk saw of one repeating construct.
type Observation struct {
	// Repeater is what goes round: the site itself, or what a call leads to.
	Repeater Repeater
	// Calls leads from the site's function down to the repeater.
	Calls []Step
	Paths []*Path
	// Spawns is set when the function has started a child process.
	Spawns bool
	// Recursions holds the calls by which a recursive function goes round.
	Recursions []token.Pos
	// HasContext is set when a context that can end is in scope.
	HasContext bool
}

// A Repeater is a loop, a recursive function or a retry library.
type Repeater struct {
	Func *ir.Func
	Loop int32 // ir.NoLoop for a recursion or an iterator's body
	// Policy is set for a library, whose Func is nil.
	Policy *Policy
}

// A Trail leads to something through calls. It holds the positions that lie in
// the package under analysis, starting in the site's own function.
type Trail []token.Pos

// Start returns the position in the site's own function, if there is one.
func (t Trail) Start() token.Pos {
	if len(t) == 0 {
		return token.NoPos
	}
	return t[0]
}

// End returns the last position in the package, if there is one.
func (t Trail) End() token.Pos {
	if len(t) == 0 {
		return token.NoPos
	}
	return t[len(t)-1]
}

// A Path is what happens after one outcome of an operation: a row of the
// site's table.
type Path struct {
	// Operation is the one that failed, or else the attempt's first.
	Operation *Operation
	// Failed is set when the operation returned an error, or a response whose
	// status cannot be 200.
	Failed bool
	// Statuses holds the statuses that take this path, and Singled those that
	// the code tested for by name.
	Statuses, Singled known.Statuses
	// Responder is the operation whose statuses they are.
	Responder *Operation
	// Named is the error that the code tested for to get here, if any.
	Named known.Failure
	// Excluded lists the errors that the code tested for without a match.
	Excluded []string
	// Refused is set when the program made an error of its own on the way.
	Refused bool
	// Cancelled is set when a context ended on the way.
	Cancelled bool

	// Again is set when the path reaches the next attempt, and Requeued when
	// it does so by putting the item back on its queue.
	Again, Requeued bool
	// Input is where the operation's arguments come from.
	Input Origins
	// NewInput is set when they depend on a variable that the path changes.
	NewInput bool
	// Request is the HTTP request that the operation sends, if it sends one.
	Request *Request
	// Drained is set when the next attempt is given a reader that this one read.
	Drained bool
	Marks   Marks

	Waits []*Wait
	// Gates are the tests on the way to the next attempt that could have left.
	Gates []*Gate
	// Tested is where the conditions of all the branches on the way come from.
	Tested Origins
	// Steps is set when the path steps a counter, and Resets when it sets one
	// back to a constant.
	Steps, Resets bool
	// Inner is a retry that has already repeated this failure.
	Inner *Layer
	// Tx is a transaction that is open across the wait or the next attempt.
	Tx *Transaction
	// Exit is the gate through which a failure left, and ReturnsNil is set when
	// the function then reports success.
	Exit       *Gate
	ReturnsNil bool

	returnsError   bool
	decisions      bitset
	stepped, reset varSet
}

// Marks is a set of things that may have happened on a path.
type Marks uint16

// The marks.
const (
	Changed        Marks = 1 << iota // another operation ran after the failure
	MayWait                          // something may have waited or blocked
	Rewound                          // a reader may have been rewound or replaced
	Dialed                           // a connection was opened
	Consumed                         // a stream was read until it broke
	Savepoint                        // a savepoint was set or returned to
	ReadRetryAfter                   // the Retry-After header was read
	ClosedBody                       // the response may have been closed
	AppError                         // a result was found to hold an error code
	NotYet                           // a callee answered the failure with false and no error
	Signalled                        // the site took a message from another goroutine
	clamped                          // a dictated delay was found to be too long
	endedTx                          // a transaction that a caller began was ended
)

// Has reports whether m holds any of the given marks.
func (m Marks) Has(some Marks) bool { return m&some != 0 }

// A Class is a kind of operation.
type Class uint8

// The classes of operation.
const (
	Opaque   Class = iota // an interface method or a func value
	Supplied              // a func value that the site's caller supplies
	Remote                // a function that talks to another machine
	Dial
	HTTP
	Database
	Read // of a stream
	Write
)

// An Operation is a call that may fail for a reason on another machine.
type Operation struct {
	Class Class
	Trail Trail
	// Name is how a message names it: the function that the site calls.
	Name string
	// Handed is set when it runs inside a function that the site's call passes.
	Handed bool
	// Probe is set when it only reads, and all but its verdict is thrown away.
	Probe bool
	// Queries is set when it only reads, and Silent when the site's callee then
	// returns nothing but a verdict.
	Queries, Silent bool
	// Pings is set for a function that only asks whether its peer is there.
	Pings bool
	// Locks is set for a function that takes a lock, and fails while it is held.
	Locks bool
	// Loopback is set when it names this machine as its peer.
	Loopback bool
	// Context holds FromStop, FromClock and FromRenewed as they apply to the
	// context that it is given.
	Context Origins
	// InInnerLoop is set when one round of the site may run it many times.
	InInnerLoop bool
	// Iterates is set for a method that takes nothing and returns the next thing.
	Iterates bool

	at spot
	// standard is set when its errors are certainly the standard library's.
	standard bool
}

// A Request is an HTTP request, as far as its constant parts show it.
type Request struct {
	Method string // empty if the caller decides
	URL    string // with {} for each part that is not constant
	Made   Trail
	Key    KeyState
	// Harmless is set for a POST that is plainly safe to repeat.
	Harmless bool
	// Untimed is set when the client certainly does not limit its time.
	Untimed bool
}

// Reads reports whether the request is a GET or a HEAD.
func (r *Request) Reads() bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// A KeyState says whether a request carries an idempotency key.
type KeyState uint8

// The states of a key, from worst to best.
const (
	NoKey    KeyState = iota
	FreshKey          // made anew in each attempt
	MaybeKey          // headers that cannot be seen are added
	StableKey
)

// An attempt is what an operation was given on one path.
type attempt struct {
	op      *Operation
	origins Origins
	vars    varSet
	request *Request
	body    *place
}

func (a *attempt) join(b *attempt) *attempt {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	j := *a
	j.origins |= b.origins
	j.vars |= b.vars
	if a.request != nil && b.request != nil && (b.request.Key > a.request.Key || b.request.Harmless) {
		j.request = b.request
	}
	j.body = cmp.Or(a.body, b.body)
	return &j
}

// A Wait is a pause between two attempts.
type Wait struct {
	Trail Trail
	// Timer leads to the call that gave a timer or ticker its delay.
	Timer Trail
	// Delay is the duration if it is Constant.
	Delay    time.Duration
	Constant bool
	Origins  Origins
	// Varies is set when the delay depends on the attempts before, and Grows
	// when it does so exponentially.
	Varies, Grows bool
	// Compounds is set when the delay is certainly multiplied in each round.
	Compounds bool
	// Ceiling is set when a growing delay is compared with a limit.
	Ceiling bool
	// Overflows is set when a power of the count is taken before that limit.
	Overflows bool
	// CountBound is the least limit that a count behind the delay is compared
	// with: 0 if there is none, and 1 if it is not a constant.
	CountBound int
	Ticker     bool
	// Interruptible is set when a context or a signal can cut the wait short.
	Interruptible bool
	// Incidental is set for a wait that belongs to the operation, not to the
	// retry: an inner retry's, or a pause before every call.
	Incidental bool

	at    spot
	delay *value
}

// SameAs reports whether two waits last as long.
func (w *Wait) SameAs(other *Wait) bool {
	if w.Constant || other.Constant {
		return w.Constant == other.Constant && w.Delay == other.Delay
	}
	return w.delay == other.delay || w.at == other.at && w.delay.vars == other.delay.vars && w.Origins == other.Origins
}

// A Gate is a test that can end the retry.
type Gate struct {
	Trail   Trail
	Origins Origins
	// Counts is set when it tests a variable that the loop carries, and
	// Advances when the path changes that variable for good.
	Counts, Advances bool
	// Counter is set when the variable is a number that some path steps.
	Counter bool
	// Ordered is set when the test is by size.
	Ordered bool
	// Attempts is how many attempts it allows in all, or 0 if that is unknown.
	Attempts int
}

// A Layer is a retry inside the operation of another.
type Layer struct {
	Repeater Repeater
	Trail    Trail
	// Calls leads from the inner site out to the outer one.
	Calls []Step

	frame *frame
}

// A Step is a call in a function.
type Step struct {
	Func  *ir.Func
	Instr ir.Ref
}

// A Transaction is an open database transaction.
type Transaction struct {
	// Trail leads to where it was begun, or where it arrived.
	Trail Trail
	// Own is set when the attempt itself began it.
	Own bool
	// Arrived is set when it was begun by a caller.
	Arrived bool
	// nested is set for a transaction within one, which is a savepoint.
	nested  bool
	context *value
}
