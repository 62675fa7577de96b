// Package ir is the form in which function bodies cross package boundaries.
//
// It is go/ssa cut down to what a retry depends on. It refers to no types.Type
// and no syntax, so it can be serialised as a fact, and the SSA it came from
// can be freed at once.
package ir

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// A Func is the body of a function or function literal.
type Func struct {
	Symbol known.Symbol // a literal is named after its parent: "Client.Do$1"
	// Parent is the name of the function that a literal stands in.
	Parent string
	// Params and Free count the leading instructions that stand for the
	// parameters (receiver first) and then the captured variables.
	Params, Free int
	Results      []Type
	Effects      known.Effects
	Exported     bool
	InTest       bool
	// Recursive is set when the function may call itself after an operation.
	Recursive bool
	// Iterator is set for the body of a loop over an iterator function.
	Iterator *Iterator

	Instrs  []Instr
	Blocks  []Block // in reverse postorder, the blocks of each loop together
	Loops   []Loop
	Consts  []Const
	Details []Detail

	Span Span
}

// An Iterator describes the function that a range statement iterates over.
type Iterator struct {
	Candidate bool
	Effects   known.Effects
	Unseen    bool // a func value
}

// A Span is where a statement or function stands. It is valid only in the
// package that holds it, and is not serialised.
type Span struct{ pos, headerEnd, end token.Pos }

// NewSpan returns the span from pos to end whose header stops at headerEnd.
func NewSpan(pos, headerEnd, end token.Pos) Span { return Span{pos, headerEnd, end} }

// Pos returns the start of the span.
func (s Span) Pos() token.Pos { return s.pos }

// HeaderEnd returns the end of the loop header or function name.
func (s Span) HeaderEnd() token.Pos { return s.headerEnd }

// End returns the end of the span.
func (s Span) End() token.Pos { return s.end }

// GobEncode encodes nothing: positions mean nothing in another process.
func (Span) GobEncode() ([]byte, error) { return nil, nil }

// GobDecode is the inverse of GobEncode.
func (*Span) GobDecode([]byte) error { return nil }

// A Block is a run of instructions that ends in a branch.
type Block struct {
	Start, End   Ref
	Succs, Preds []int32 // a predecessor that cannot be reached is -1
	Idom         int32
	Loop         int32 // the innermost loop that holds the block, or NoLoop
}

// NoLoop is the index of no loop.
const NoLoop = -1

// A Loop is a natural loop of the control-flow graph.
type Loop struct {
	Header, Last int32 // its first and last blocks
	Parent       int32
	Goto         bool
	// Candidate is set when the loop may be a retry, or look like one.
	Candidate bool
	// Endless is set for a for statement with no condition.
	Endless bool
	Span    Span
}

// Contains reports whether a block lies in a loop or in one of its inner loops.
func (f *Func) Contains(loop, block int32) bool {
	for l := f.Blocks[block].Loop; l != NoLoop; l = f.Loops[l].Parent {
		if l == loop {
			return true
		}
	}
	return false
}

// A Ref is an operand: the index of an instruction, or if negative the
// complement of the index of a constant.
type Ref int32

// An Instr computes a value or has an effect.
type Instr struct {
	Op    Op
	Type  Type
	Token uint8 // the token.Token of a Binary
	Flags Flags
	Block int32
	// LastUse is the last block in which the value is still needed.
	LastUse int32
	// Index is the component of an Extract, and otherwise indexes Details.
	Index int32
	Args  []Ref

	pos token.Pos
}

// Pos returns the position of the instruction, which is valid only in the
// package that holds it.
func (in *Instr) Pos() token.Pos { return in.pos }

// SetPos sets the position of the instruction.
func (in *Instr) SetPos(pos token.Pos) { in.pos = pos }

// IsCall reports whether the instruction calls a function that may have a body.
func (in *Instr) IsCall() bool { return in.Op == Call || in.Op == CallValue || in.Op == Invoke }

// FuncOperand returns the function that an operand certainly is, if any.
func (f *Func) FuncOperand(r Ref) (known.Symbol, bool) {
	for r >= 0 && f.Instrs[r].Op == Convert {
		r = f.Instrs[r].Args[0]
	}
	if r < 0 {
		return f.Consts[^r].Symbol, f.Consts[^r].Kind == Function
	}
	if in := &f.Instrs[r]; in.Op == Closure {
		return f.Detail(in).Symbol, true
	}
	return known.Symbol{}, false
}

// Passes reports whether a call is of a function, or is handed it.
func (f *Func) Passes(call *Instr, fn known.Symbol) bool {
	return call.Op == Call && f.Detail(call).Symbol == fn || slices.ContainsFunc(call.Args, func(r Ref) bool {
		symbol, ok := f.FuncOperand(r)
		return ok && symbol == fn
	})
}

// An Op is the kind of an instruction.
type Op uint8

// The kinds of instruction, with their operands.
const (
	Other     Op = iota // a value derived from the operands in some way
	Param               // a parameter or captured variable
	Phi                 // one operand for each predecessor
	Alloc               // a new variable, map or slice
	Load                // address
	Store               // address, value
	FieldAddr           // struct address
	Field               // struct
	IndexAddr           // list, index
	Lookup              // map, key
	MapUpdate           // map, key, value
	List                // elements
	Binary              // x, y
	Not                 // x
	Convert             // x
	Box                 // x: makes an interface value
	Assert              // interface value
	Extract             // tuple
	Closure             // captured variables
	Call                // arguments, receiver first
	CallValue           // function, arguments
	Invoke              // interface value, arguments
	Builtin             // arguments
	RunDefers           //
	Next                // map or string
	Receive             // channel
	Send                // channel, value
	Select              // channel and sent value of each case
	If                  // condition
	Jump                //
	Return              // results
	Panic               //
)

// Flags qualify an instruction.
type Flags uint16

// The flags.
const (
	// CommaOK marks an Assert, Lookup or Receive that yields a tuple.
	CommaOK Flags = 1 << iota
	// Deferred and Spawned mark the call of a defer or go statement.
	Deferred
	Spawned
	// Blocking marks a Select with no default case.
	Blocking
	// Reassigned marks an Alloc that is written more than once.
	Reassigned
	// Discarded marks a call whose result is only checked and closed.
	Discarded
	// Unchecked marks a call whose results are not used at all.
	Unchecked
	// Keyed marks a Box of a struct type with a field for an idempotency key.
	Keyed
	// Unwrapping marks an Assert that searches an error's chain.
	Unwrapping
)

// A Detail names what an instruction refers to: its callee, field or type.
type Detail struct {
	Symbol  known.Symbol
	Effects known.Effects
	// Method is set when the first operand of a call or closure is a receiver.
	Method bool
	// Followed is set for a field whose assignments the package has indexed.
	Followed bool
	// IsError is set for a boxed type that implements error.
	IsError bool
	// Types holds a call's results, or the type that an Alloc or Assert is of.
	// For a Select it holds each case's element, or Void if that goes unused.
	Types []Type
	// Names holds the methods of an error type or an interface, the JSON names
	// of another boxed struct, or the JSON name of a field.
	Names []string
}

// Detail returns what an instruction refers to.
func (f *Func) Detail(in *Instr) *Detail { return &f.Details[in.Index] }

// TypeOf returns the type of an operand.
func (f *Func) TypeOf(r Ref) Type {
	if r < 0 {
		return f.Consts[^r].Type
	}
	return f.Instrs[r].Type
}

// A Const is an operand that no instruction computes.
type Const struct {
	Kind ConstKind
	Type Type
	Num  float64 // a number, or 1 for true
	Text string
	// Symbol is the function, the variable, or the constant's named type.
	Symbol  known.Symbol
	Effects known.Effects
	// IsError is set for a literal whose type implements error.
	IsError bool
}

// A ConstKind is the kind of a Const.
type ConstKind uint8

// The kinds of constant.
const (
	Zero     ConstKind = iota // the zero value of the type
	Literal                   // a boolean, number or string
	Function                  // a function value
	Global                    // the address of a package-level variable
)

// A Type is as much of a Go type as a retry depends on.
type Type uint8

// The types.
const (
	Void Type = iota
	Bool
	Int
	Float
	Duration
	String
	Struct
	Time
	// The remaining types can be nil.
	Error
	Context
	Signature
	Chan
	TimeChan
	Slice
	Map
	Pointer
	Interface
	Reader
	Request
	Response
	Client
	Tx
)

// Numeric reports whether t is a number.
func (t Type) Numeric() bool { return t == Int || t == Float || t == Duration }

// Scalar reports whether t is a boolean, a number or a string.
func (t Type) Scalar() bool { return t >= Bool && t <= String }
