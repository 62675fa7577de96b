package site

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/summary"
	"github.com/retrylint/retrylint/internal/walk"
)

// A finder makes the table of each construct once, in any visible package.
type finder struct {
	prog      *summary.Program
	machine   *walk.Machine
	cancelled Cancelled

	// An entry is nil while it is being worked out.
	repeaters map[walk.Repeater]*table
	calls     map[walk.Step][]*table
	open      map[*ir.Func][]*table
	packages  map[string][]*table
	// posted holds the shared senders that are known to get a keyless POST from
	// their own package. Their many other callers can add nothing.
	posted    map[*table]bool
	fannedOut map[*ir.Func]token.Pos
}

func newFinder(prog *summary.Program, cfg *config.Config, cancelled Cancelled) *finder {
	f := &finder{
		prog: prog, cancelled: cancelled, repeaters: map[walk.Repeater]*table{}, calls: map[walk.Step][]*table{},
		open: map[*ir.Func][]*table{}, packages: map[string][]*table{}, posted: map[*table]bool{},
	}
	f.machine = walk.New(prog, cfg, f.mayRetry)
	return f
}

// mayRetry reports whether a repeater is a retry, or may be one for some caller.
func (f *finder) mayRetry(r walk.Repeater) bool {
	t := f.repeater(r)
	return t != nil && (t.kind == Retry || t.awaitsCallback())
}

// repeatersOf lists the constructs of a function that may go round on failure.
func repeatersOf(fn *ir.Func) []walk.Repeater {
	var list []walk.Repeater
	if fn.Recursive || fn.Iterator != nil && fn.Iterator.Candidate {
		list = append(list, walk.Repeater{Func: fn, Loop: ir.NoLoop})
	}
	for i, loop := range fn.Loops {
		if loop.Candidate {
			list = append(list, walk.Repeater{Func: fn, Loop: int32(i)})
		}
	}
	return list
}

// repeater returns the table of a construct, whatever its callers pass.
func (f *finder) repeater(r walk.Repeater) *table {
	t, ok := f.repeaters[r]
	if !ok && !f.cancelled() {
		defer crash.In(r.Func.Symbol.String(), r.Func.Span.Pos())
		f.repeaters[r] = nil
		t = newTable(r, f.machine.Repeater(r))
		f.repeaters[r] = t
	}
	return t
}

// call returns a table for each retry that a call leads to, if what the call
// passes, or the transaction that it is made in, can make a difference.
func (f *finder) call(at walk.Step) []*table {
	tables, ok := f.calls[at]
	if ok || f.cancelled() {
		return tables
	}
	hands := f.handsOver(at) && !f.addsNothing(at)
	if !hands && !f.mayRetryInTx(at) {
		return nil
	}
	defer crash.In(at.Func.Symbol.String(), at.Func.Span.Pos())
	f.calls[at] = nil
	observations := f.machine.Call(at.Func, at.Instr)
	for len(observations) > 0 {
		var same, rest []*walk.Observation
		for _, o := range observations {
			if sameRepeater(o, observations[0]) {
				same = append(same, o)
			} else {
				rest = append(rest, o)
			}
		}
		t := newTable(same[0].Repeater, same)
		t.call, t.onlyTx = at, !hands
		tables, observations = append(tables, t), rest
	}
	f.calls[at] = tables
	for _, t := range tables {
		if sender := f.handedTo(t); sender != t && sender.holder().Symbol.Pkg == at.Func.Symbol.Pkg && !at.Func.InTest {
			f.posted[sender] = f.posted[sender] || hands && t.kind == Retry && t.unkeyed() != nil
		}
	}
	return tables
}

func sameRepeater(a, b *walk.Observation) bool {
	if a.Repeater.Policy != nil && b.Repeater.Policy != nil {
		return a.Calls[len(a.Calls)-1] == b.Calls[len(b.Calls)-1]
	}
	return a.Repeater == b.Repeater
}

// calleeOf returns what a step calls, if it is a plain call.
func calleeOf(at walk.Step) (*ir.Detail, bool) {
	in := &at.Func.Instrs[at.Instr]
	if !in.IsCall() || in.Flags&(ir.Deferred|ir.Spawned) != 0 {
		return nil, false
	}
	return at.Func.Detail(in), true
}

// bodyOf returns the function that a step certainly calls, if it is visible.
func (f *finder) bodyOf(at walk.Step) *ir.Func {
	switch in := &at.Func.Instrs[at.Instr]; in.Op {
	case ir.Call:
		return f.prog.Func(at.Func.Detail(in).Symbol)
	case ir.CallValue:
		if symbol, ok := at.Func.FuncOperand(in.Args[0]); ok {
			return f.prog.Func(symbol)
		}
	}
	return nil
}

// libraryPart returns the part that the callee of a step plays in a library.
func libraryPart(at walk.Step) known.Does {
	callee, ok := calleeOf(at)
	if !ok {
		return known.Sets
	}
	if library := known.LibraryOf(callee.Symbol.Pkg); library != nil && callee.Symbol.Pkg != at.Func.Symbol.Pkg {
		row, _ := library.RowOf(callee.Symbol)
		return row.Does
	}
	return known.Sets
}

func isSend(at walk.Step) bool {
	callee, ok := calleeOf(at)
	if ok {
		_, ok = known.SendOf(callee.Symbol)
	}
	return ok
}

// handsOver reports whether a call may hand an operation to something that
// retries it.
func (f *finder) handsOver(at walk.Step) bool {
	if _, ok := calleeOf(at); !ok {
		return false
	}
	switch libraryPart(at) {
	case known.Runs, known.Requests, known.Builds:
		return true
	}
	if isSend(at) {
		return f.prog.HasTransports()
	}
	body := f.bodyOf(at)
	return body != nil && f.isOpen(body)
}

// addsNothing reports whether a call of a shared sender can show no new fault:
// it has no body to drain, and either only reads or is not the first to post.
func (f *finder) addsNothing(at walk.Step) bool {
	body, args := f.bodyOf(at), at.Func.Instrs[at.Instr].Args
	if body == nil || takesFunc(body) || len(f.open[body]) == 0 {
		return false
	}
	reads := false
	for _, arg := range args {
		if arg < 0 {
			reads = reads || at.Func.Consts[^arg].Text == http.MethodGet
		} else if at.Func.TypeOf(arg) == ir.Reader {
			return false
		}
	}
	return reads || !slices.ContainsFunc(f.open[body], func(t *table) bool { return !f.posted[f.handedTo(t)] })
}

// isOpen reports whether a function retries something that its caller chooses:
// a callback, or a request of any method.
func (f *finder) isOpen(fn *ir.Func) bool {
	sends := fn.Effects.Has(known.Sends)
	mayRepeat := fn.Effects.Has(known.Repeats) || sends && f.prog.HasTransports()
	if !mayRepeat || !sends && !takesFunc(fn) {
		return false
	}
	open, ok := f.open[fn]
	if !ok {
		f.open[fn] = nil
		open = slices.DeleteFunc(f.tablesOf(fn), func(t *table) bool { return !t.isOpen() })
		f.open[fn] = open
	}
	return len(open) > 0
}

// mayRetryInTx reports whether a call may lead to a retry with a transaction open.
func (f *finder) mayRetryInTx(at walk.Step) bool {
	if _, ok := calleeOf(at); !ok {
		return false
	}
	body := f.bodyOf(at)
	if body == nil || !body.Effects.Has(known.Repeats) {
		return false
	}
	for fn := at.Func; fn != nil; fn = f.prog.Func(known.Symbol{Pkg: fn.Symbol.Pkg, Name: fn.Parent}) {
		isTx := func(in ir.Instr) bool { return in.Type == ir.Tx }
		if fn.Effects.Has(known.Transacts) || slices.ContainsFunc(fn.Instrs[:fn.Params], isTx) {
			return true
		}
	}
	return false
}

// tablesOf returns the tables of a function's own constructs and of its calls.
func (f *finder) tablesOf(fn *ir.Func) []*table {
	var tables []*table
	for _, r := range repeatersOf(fn) {
		if t := f.repeater(r); t != nil {
			tables = append(tables, t)
		}
	}
	for i := range fn.Instrs {
		if fn.Instrs[i].IsCall() {
			tables = append(tables, f.call(walk.Step{Func: fn, Instr: ir.Ref(i)})...)
		}
	}
	return tables
}

// tablesIn returns the tables of a package.
func (f *finder) tablesIn(path string) []*table {
	tables, ok := f.packages[path]
	if !ok {
		for _, fn := range f.prog.Package(path).Funcs {
			tables = append(tables, f.tablesOf(fn)...)
		}
		f.packages[path] = tables
	}
	return tables
}

// nameOf names a function as source code in the package under analysis does.
func (f *finder) nameOf(fn known.Symbol) string {
	fn.Name, _, _ = strings.Cut(fn.Name, "$")
	switch {
	case fn.Pkg == "net/http":
		return fn.Short()
	case fn.Pkg == f.prog.Path, fn.Owner() != "":
		return fn.Base()
	}
	return fn.Short()
}
