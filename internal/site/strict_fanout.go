package site

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// maxFanOutDepth is how many calls may lie between a goroutine and its retry.
const maxFanOutDepth = 3

// unbudgeted returns where a loop starts a goroutine for each item that runs
// the site, unless something that they share may refuse a retry.
func (f *finder) unbudgeted(t *table) token.Pos {
	fn := t.holder()
	start := f.fanOuts()[fn]
	if !start.IsValid() || t.wraps() || t.form() == Client || t.isWithinLoop() || t.rounds.all(refreshesCredentials) {
		return token.NoPos
	}
	// Goroutines that each keep a connection of their own have no peer in common.
	if t.paths.any(func(p *walk.Path) bool { return p.Marks.Has(walk.Dialed) }) {
		return token.NoPos
	}
	// An inner retry is where the attempts are made, and has its own finding.
	if len(t.ownRounds()) == 0 || t.rounds.any(func(p *walk.Path) bool { return gatedBy(p, walk.FromForeign|walk.FromChoice|walk.FromBlur) }) ||
		f.consultsShared(fn, 1) || t.repeater.Func != nil && f.consultsShared(t.repeater.Func, 1) {
		return token.NoPos
	}
	return start
}

// isWithinLoop reports whether another loop of its function runs the site, as a
// pool's worker does.
func (t *table) isWithinLoop() bool {
	if t.isCall() {
		return isInLoop(t.call)
	}
	return t.repeater.Loop != ir.NoLoop && t.repeater.Func.Loops[t.repeater.Loop].Parent != ir.NoLoop
}

func loopOf(at walk.Step) int32 { return at.Func.Blocks[at.Func.Instrs[at.Instr].Block].Loop }

func isInLoop(at walk.Step) bool { return loopOf(at) != ir.NoLoop }

// fanOuts maps each function of the package that runs once in a goroutine for
// each item to the place where those are started.
func (f *finder) fanOuts() map[*ir.Func]token.Pos {
	if f.fannedOut != nil {
		return f.fannedOut
	}
	f.fannedOut = map[*ir.Func]token.Pos{}
	for _, fn := range f.prog.Package(f.prog.Path).Funcs {
		for i := range fn.Instrs {
			at := walk.Step{Func: fn, Instr: ir.Ref(i)}
			// An endless loop serves what arrives, and has no batch to budget for.
			if !fn.InTest && fn.Instrs[i].IsCall() && isInLoop(at) && !fn.Loops[loopOf(at)].Endless {
				f.fanOut(f.spawnedBy(at), fn.Instrs[i].Pos(), maxFanOutDepth)
			}
		}
	}
	return f.fannedOut
}

// spawnedBy returns the function that a go statement runs, or the Go method of
// an errgroup, a WaitGroup or a pool.
func (f *finder) spawnedBy(at walk.Step) *ir.Func {
	in := &at.Func.Instrs[at.Instr]
	if in.Flags&ir.Spawned != 0 {
		return f.bodyOf(at)
	}
	if at.Func.Detail(in).Symbol.Base() == "Go" && len(in.Args) > 0 {
		if symbol, ok := at.Func.FuncOperand(in.Args[len(in.Args)-1]); ok {
			return f.prog.Func(symbol)
		}
	}
	return nil
}

func (f *finder) fanOut(fn *ir.Func, start token.Pos, depth int) {
	if fn == nil || fn.Symbol.Pkg != f.prog.Path {
		return
	}
	if !f.fannedOut[fn].IsValid() {
		f.fannedOut[fn] = start
	}
	for i := range fn.Instrs {
		at := walk.Step{Func: fn, Instr: ir.Ref(i)}
		if _, ok := calleeOf(at); ok && depth > 0 && !isInLoop(at) && !f.isHandedOperation(at) {
			f.fanOut(f.bodyOf(at), start, depth-1)
		}
	}
}

// isHandedOperation reports whether a call is a site itself, and so stands for
// the retry that it leads to.
func (f *finder) isHandedOperation(at walk.Step) bool {
	return slices.ContainsFunc(f.call(at), func(t *table) bool { return !t.onlyTx && f.handedTo(t) == t })
}

// consultsShared reports whether a function may ask a rate limiter, an atomic
// count, a channel of tokens or something under a lock for leave to go on.
func (f *finder) consultsShared(fn *ir.Func, depth int) bool {
	for i := range fn.Instrs {
		in, at := &fn.Instrs[i], walk.Step{Func: fn, Instr: ir.Ref(i)}
		if in.Op == ir.Select && in.Flags&ir.Blocking == 0 && depth == 0 {
			return true
		}
		callee, ok := calleeOf(at)
		if !ok {
			continue
		}
		switch pkg := callee.Symbol.Pkg; {
		case pkg == "golang.org/x/time/rate", pkg == "sync/atomic" && isUsed(fn, at.Instr):
			return true
		case depth == 0:
			if pkg == "sync" {
				return true
			}
		case slices.Contains(callee.Types, ir.Bool) || slices.Equal(callee.Types, []ir.Type{ir.Error}):
			if body := f.bodyOf(at); body != nil && !body.Effects.Has(known.Remote|known.Opaque) && f.consultsShared(body, 0) {
				return true
			}
		}
	}
	return false
}

func isUsed(fn *ir.Func, ref ir.Ref) bool {
	return slices.ContainsFunc(fn.Instrs, func(in ir.Instr) bool { return slices.Contains(in.Args, ref) })
}
