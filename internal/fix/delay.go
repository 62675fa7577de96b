package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/walk"
)

// delayOf returns the expression that sets the length of a wait, or nil. A delay
// that a helper such as sleep(ctx, d) merely passes on is taken where it is
// given, so that the helper's other callers are left alone.
func (d *draft) delayOf(wait *walk.Wait) ast.Expr {
	trail := wait.Trail
	if len(wait.Timer) > 0 {
		trail = wait.Timer
	}
	for _, pos := range trail {
		if call := d.callAt(pos); call == nil {
			return nil
		} else if delay := d.onlyDuration(call); delay != nil && d.passesOn(call, trail) && d.couldLast(wait, delay) {
			return delay
		}
	}
	return nil
}

// couldLast reports whether a wait may last as long as an argument says. Another
// package's function may take a timeout or a ceiling instead.
func (s *source) couldLast(wait *walk.Wait, delay ast.Expr) bool {
	n, constant := s.integer(delay)
	return s.info.Types[delay].Value == nil || constant && wait.Constant && int64(wait.Delay) == n
}

// onlyDuration returns a call's argument of type time.Duration, unless it has
// another quantity that a delay could be computed from.
func (s *source) onlyDuration(call *ast.CallExpr) (found ast.Expr) {
	for _, arg := range call.Args {
		t := s.info.TypeOf(arg)
		if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsNumeric != 0 {
			if found != nil || !isDuration(t) {
				return nil
			}
			found = arg
		}
	}
	return found
}

// passesOn reports whether the calls of a trail that follow this one, in whichever
// file, each hand their function's parameter to the next.
func (d *draft) passesOn(call *ast.CallExpr, trail walk.Trail) bool {
	return !slices.ContainsFunc(trail[slices.Index(trail, call.Lparen)+1:], func(pos token.Pos) bool {
		src := d.sourceAt(pos)
		if src == nil || src.callAt(pos) == nil {
			return true
		}
		inner := src.callAt(pos)
		v := src.local(src.onlyDuration(inner))
		return v == nil || v.Kind() != types.ParamVar || len(src.writesTo(src.topLevel(inner), v)) > 0
	})
}

// delaysOf returns the expressions to randomise for a wait, or nil.
func (d *draft) delaysOf(wait *walk.Wait) []ast.Expr {
	delay := d.delayOf(wait)
	switch {
	case delay == nil:
		return nil
	case d.isDictated(wait):
		return d.fallbacks(delay, maxCallDepth)
	}
	if onFailure := d.setOnFailure(d.local(delay), wait); onFailure != nil {
		return onFailure
	}
	// Where the delay is also logged, the log should have the real one.
	v := d.local(delay)
	if def, ok := d.definition(v); ok && isDuration(d.info.TypeOf(def.value)) && d.isOnlyLoggedBesides(v, delay) {
		return []ast.Expr{def.value}
	}
	return []ast.Expr{delay}
}

// setOnFailure returns the values that failures give to a delay which otherwise
// sets a loop's usual pace. That pace may be one that has to be kept, as a lease's is.
func (d *draft) setOnFailure(v *types.Var, wait *walk.Wait) (found []ast.Expr) {
	r := d.round()
	if v == nil || r == nil || !holds(r.fn.body, v.Pos()) || !slices.ContainsFunc(d.site.Paths, func(p *walk.Path) bool {
		return p.Again && !slices.Contains(d.site.Rounds, p) &&
			slices.ContainsFunc(p.Waits, func(usual *walk.Wait) bool { return slices.Equal(usual.Trail, wait.Trail) })
	}) {
		return nil
	}
	failures := r.failures(d.site.Rounds)
	failure, success := r.follow(query{}, failures...), r.follow(query{}, successes(failures)...)
	for _, w := range d.writesTo(r.repeated(), v) {
		if at := d.before(w.node); failure.reached[at] != nil && success.reached[at] == nil {
			if w.value == nil || len(d.mentions(w.value, v)) > 0 {
				return nil // the jitter would build up
			}
			found = append(found, w.value)
		}
	}
	return found
}

// isOnlyLoggedBesides reports whether v is set in the same round as it is waited
// for, and has other uses, all of them in logging.
func (s *source) isOnlyLoggedBesides(v *types.Var, delay ast.Expr) bool {
	uses := s.mentions(s.topLevel(delay), v)
	return len(uses) > 1 && s.innermostTarget(s.nodeAt(v.Pos()), token.CONTINUE) == s.innermostTarget(delay, token.CONTINUE) &&
		!slices.ContainsFunc(uses, func(use *ast.Ident) bool { return use != delay && !s.isLog(s.statementOf(use)) })
}

// maxCallDepth bounds the calls that a fixer looks into.
const maxCallDepth = 3

// fallbacks returns the values that a delay has when the server names none.
//
//	wait := time.Second     <- this one
//	if hint, ok := retryAfter(resp); ok {
//		wait = hint
//	}
func (s *source) fallbacks(delay ast.Expr, depth int) (found []ast.Expr) {
	if depth == 0 {
		return nil
	}
	if !s.isFromServer(delay, nil) {
		if n, constant := s.integer(delay); constant && n == 0 || !isDuration(s.info.TypeOf(delay)) {
			return nil
		}
		return []ast.Expr{delay}
	}
	if call, ok := ast.Unparen(delay).(*ast.CallExpr); ok {
		if s.info.Types[call.Fun].IsBuiltin() && calledName(call) == "max" {
			for _, arg := range call.Args {
				found = append(found, s.fallbacks(arg, depth-1)...)
			}
		} else if decl := s.declOf(s.callee(call)); decl != nil && decl.Type.Results.NumFields() == 1 {
			for ret := range direct[*ast.ReturnStmt](decl) {
				if len(ret.Results) == 1 && !s.isCeiling(ret, ret.Results[0]) {
					found = append(found, s.fallbacks(ret.Results[0], depth-1)...)
				}
			}
		}
		return found
	}
	v := s.local(delay)
	// In a variable that outlives the round, the jitter would build up.
	if v == nil || v.Kind() != types.LocalVar || s.innermostTarget(s.nodeAt(v.Pos()), token.CONTINUE) != s.innermostTarget(delay, token.CONTINUE) {
		return nil
	}
	for _, w := range s.writesTo(s.topLevel(delay), v) {
		if w.value != nil && len(s.mentions(w.value, v)) == 0 && !s.isCeiling(w.node, w.value) {
			found = append(found, s.fallbacks(w.value, depth-1)...)
		}
	}
	return found
}

// isCeiling reports whether a value is given because another was compared with it.
func (s *source) isCeiling(stmt ast.Node, value ast.Expr) bool {
	guard, ok := s.parent(s.parent(stmt)).(*ast.IfStmt)
	return ok && some(all[*ast.BinaryExpr](guard.Cond), func(e *ast.BinaryExpr) bool {
		return (e.Op == token.GTR || e.Op == token.GEQ) && s.text(e.Y) == s.text(value)
	})
}

// isFromServer reports whether e may depend on a response, its headers or an error.
func (s *source) isFromServer(e ast.Node, seen []*types.Var) bool {
	return some(all[*ast.Ident](e), func(id *ast.Ident) bool {
		v := s.local(id)
		if v == nil || slices.Contains(seen, v) {
			return false
		}
		t := v.Type()
		if isResponse(t) || isNamed(t, "net/http", "Header") || types.Implements(t, errorType.Underlying().(*types.Interface)) {
			return true
		}
		return slices.ContainsFunc(s.writesTo(s.topLevel(e), v), func(w write) bool {
			// Of a call with several results, any may be what the server said.
			assign, ok := w.node.(*ast.AssignStmt)
			return ok && len(assign.Lhs) != len(assign.Rhs) || s.isFromServer(w.node, append(seen, v)) && !isLoop(w.node)
		})
	})
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}
