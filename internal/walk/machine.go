// Package walk follows what a program does after each outcome of an operation.
//
// It is an abstract interpreter over IR. It runs a function up to a loop, a
// recursion or a call; lets each operation in one round succeed, fail, and
// answer with each status; and follows every outcome, through calls, until it
// leaves or reaches the same operation again. It judges nothing.
//
// Paths that differ in what happened to the operation are kept apart; the others
// are merged. Every walk has a budget of steps, and one that runs out observes
// nothing.
package walk

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/summary"
)

// A Machine walks the code that is visible from one package.
type Machine struct {
	prog *summary.Program
	cfg  *config.Config
	// retries reports whether a loop or recursion in a callee may be a retry.
	retries func(Repeater) bool

	waits, jitter map[string]bool
	keyNames      map[string]bool
	places        []*place
	globals       map[known.Symbol]*place
	consts        map[*ir.Func][]*value
	initialised   map[string]*state
	fields        map[known.Symbol]*value
	// made gives the call that made a request or a library's settings.
	made map[*place]spot
	// tangled holds the functions that have cost some walk its budget.
	tangled map[*ir.Func]bool
}

// New returns a machine that asks retries about the loops it meets in callees.
func New(prog *summary.Program, cfg *config.Config, retries func(Repeater) bool) *Machine {
	m := &Machine{
		prog: prog, cfg: cfg, retries: retries,
		waits: symbolSet(cfg.Waits), jitter: symbolSet(cfg.Jitter), keyNames: map[string]bool{},
		globals: map[known.Symbol]*place{}, consts: map[*ir.Func][]*value{},
		initialised: map[string]*state{}, fields: map[known.Symbol]*value{}, made: map[*place]spot{},
		tangled: map[*ir.Func]bool{},
	}
	for _, header := range cfg.KeyHeaders {
		m.keyNames[known.Fold(header)] = true
	}
	return m
}

// symbolSet respells "(*p.T).M" as a Symbol prints it.
func symbolSet(fullNames []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range fullNames {
		set[strings.NewReplacer("(", "", "*", "", ")", "").Replace(name)] = true
	}
	return set
}

func (m *Machine) isKeyName(name string) bool {
	// The shortest is "dedup".
	return len(name) > 4 && known.IsKeyName(name) || len(m.keyNames) > 0 && m.keyNames[known.Fold(name)]
}

// Repeater walks a loop, a recursive function or an iterator's body, whatever
// its callers pass.
func (m *Machine) Repeater(r Repeater) []*Observation {
	return m.walk(goal{fn: r.Func, loop: r.Loop, call: noCall})
}

// Call walks the retries that a call leads to, with what the call passes.
func (m *Machine) Call(fn *ir.Func, call ir.Ref) []*Observation {
	return m.walk(goal{fn: fn, loop: ir.NoLoop, call: call})
}

// A goal is what a walk is to observe: a loop, a call, or with neither the
// function as a whole.
type goal struct {
	fn   *ir.Func
	loop int32
	call ir.Ref
}

const noCall ir.Ref = -1

// The budgets of one walk, in instructions. Code that neither waits nor is seen
// to talk to another machine gets little: if it is large, it is a parser or an
// encoder, and no retry.
const (
	maxSteps     = 100_000
	maxHotSteps  = 30_000 // with no wait
	maxIdleSteps = 6_000  // with no remote call either

	maxCalleeSteps = 10_000
)

func (g goal) budget() int {
	switch effects := g.fn.Effects; {
	case effects.Has(known.Waits | known.Configures):
		return maxSteps
	case effects.Has(known.Remote):
		return maxHotSteps
	}
	return maxIdleSteps
}

func (m *Machine) walk(g goal) []*Observation {
	// What is too large to follow all the way is followed without its costliest
	// callees, and then less deeply.
	budget := g.budget()
	for _, depth := range []int{summary.MaxDepth, 4, 1} {
		w := m.newWalker(g, depth, budget)
		w.start(m.routeTo(g.fn))
		if !w.reached && !w.spent() && len(w.route) > 1 {
			w = m.newWalker(g, depth, budget)
			w.start([]*ir.Func{g.fn})
		}
		if !w.spent() {
			return w.observations
		}
		for _, fn := range w.costly {
			m.tangled[fn] = true
		}
	}
	return nil
}

// routeTo lists the functions that enclose a literal, outermost first, and the
// literal itself. They give meaning to the variables that it captures.
func (m *Machine) routeTo(fn *ir.Func) []*ir.Func {
	route := []*ir.Func{fn}
	for fn.Parent != "" && fn.Parent != initName {
		fn = m.prog.Func(known.Symbol{Pkg: fn.Symbol.Pkg, Name: fn.Parent})
		route = append(route, fn)
	}
	slices.Reverse(route)
	return route
}

// A walker is the state of one walk.
type walker struct {
	*Machine
	goal          goal
	route         []*ir.Func
	maxDepth      int
	steps, budget int

	// costly lists the innermost callees that took more than maxCalleeSteps.
	costly []*ir.Func

	reached bool
	// home is the frame of the goal's function.
	home       *frame
	spawns     bool
	recursions []token.Pos
	// built is the client that the goal's call has made.
	built *value
	// handed holds the functions that the goal's call passes.
	handed       map[known.Symbol]bool
	allocations  map[allocation]*place
	transactions map[allocation]*Transaction
	// watch is the observation in progress.
	watch        *watch
	observations []*Observation
	// stored is told of each store on the way, if it is set.
	stored func(at spot, v *value)
}

func (m *Machine) newWalker(g goal, maxDepth, budget int) *walker {
	return &walker{
		Machine: m, goal: g, maxDepth: maxDepth, budget: budget,
		allocations: map[allocation]*place{}, transactions: map[allocation]*Transaction{},
	}
}

func (w *walker) spent() bool { return w.steps > w.budget }

// A frame is a function, as reached by one chain of calls.
type frame struct {
	fn     *ir.Func
	caller spot
	depth  int // from the site, or on the way there from the start
	consts []*value
	// stop is the last block that can lead to the goal, on the way there.
	stop int32
	// beneath is set below the goal's call.
	beneath bool
	callees map[calleeKey]*frame
}

type calleeKey struct {
	call ir.Ref
	fn   *ir.Func
}

// A spot is an instruction in a frame.
type spot struct {
	frame *frame
	instr ir.Ref
}

func (at spot) instruction() *ir.Instr { return &at.frame.fn.Instrs[at.instr] }

// within returns the instruction of a frame that is or leads to the spot.
func (at spot) within(f *frame) (ir.Ref, bool) {
	for ; at.frame != nil; at = at.frame.caller {
		if at.frame == f {
			return at.instr, true
		}
	}
	return 0, false
}

// inCalleeOf returns the spot that leads to this one from a callee of a frame.
func (at spot) inCalleeOf(f *frame) spot {
	for at.frame != f && at.frame.caller.frame != f && at.frame.caller.frame != nil {
		at = at.frame.caller
	}
	return at
}

// inLoop reports whether the spot is reached from inside a loop of a frame.
func (at spot) inLoop(f *frame, loop int32) bool {
	instr, ok := at.within(f)
	return ok && (loop == ir.NoLoop || f.fn.Contains(loop, f.fn.Instrs[instr].Block))
}

const noStop = -1

func (w *walker) frameOf(caller spot, fn *ir.Func) *frame {
	parent, key := caller.frame, calleeKey{caller.instr, fn}
	if parent != nil && parent.callees[key] != nil {
		return parent.callees[key]
	}
	if w.consts[fn] == nil {
		w.consts[fn] = make([]*value, len(fn.Consts))
	}
	f := &frame{fn: fn, caller: caller, consts: w.consts[fn], stop: noStop}
	if parent != nil {
		f.depth = parent.depth + 1
		f.beneath = parent.beneath || w.isGoal(caller)
		if parent.callees == nil {
			parent.callees = map[calleeKey]*frame{}
		}
		parent.callees[key] = f
	}
	return f
}

func (w *walker) isGoal(at spot) bool { return at.frame == w.home && at.instr == w.goal.call }

// trail returns the positions that lead to a spot from the goal's function.
func (w *walker) trail(at spot) Trail {
	var trail Trail
	for ; at.frame != nil; at = at.frame.caller {
		if pos := w.position(at); pos.IsValid() {
			trail = append(trail, pos)
		}
		if at.frame == w.home {
			break
		}
	}
	slices.Reverse(trail)
	return trail
}

func (w *walker) position(at spot) token.Pos {
	fn := at.frame.fn
	if fn.Symbol.Pkg != w.prog.Path {
		return token.NoPos
	}
	in := at.instruction()
	if in.Op == ir.If && in.Args[0] >= 0 {
		in = &fn.Instrs[in.Args[0]] // a branch has no position, but its condition does
	}
	return in.Pos()
}
