package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// canReturn reports whether a failure can be reported by returning at a point.
func (r *round) canReturn(p point) bool { return r.returnsError(r.fn) && !r.skipsCleanup(p, r.fn.body) }

// returnError spells a return of an error, with zero for the other results.
func (d *draft) returnError(p point, err string) string {
	results := d.functionOf(p.owner).results()
	var values []string
	for _, result := range results[:len(results)-1] {
		values = append(values, d.zero(result, p))
	}
	return "return " + strings.Join(append(values, err), ", ")
}

func (d *draft) zero(typ ast.Expr, at point) string {
	t := d.info.TypeOf(typ)
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		d.spoiled = d.spoiled || !d.canMove(typ, at) || d.lookup(at, "new") != types.Universe.Lookup("new")
		return "*new(" + d.text(typ) + ")"
	}
	switch t := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		d.spoiled = d.spoiled || !d.canMove(typ, at)
		return d.text(ast.Unparen(typ)) + "{}"
	case *types.Basic:
		switch {
		case t.Info()&types.IsBoolean != 0:
			return "false"
		case t.Info()&types.IsString != 0:
			return `""`
		case t.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}

// skipsCleanup reports whether a jump from a point to the end of a node might
// skip something that the program owes: an unlock, a close, a reply on a channel.
// What is deferred, or was done on the way to the point, is not owed.
func (r *round) skipsCleanup(p point, skipped ast.Node) bool {
	var done []string
	for at := p; holds(r.span, at.pos()); at = r.before(at.owner) {
		for _, stmt := range statements(at.owner)[:at.index] {
			for n := range direct[ast.Node](stmt) {
				if _, is := r.cleanup(n); is && r.statementOf(n) == stmt {
					done = append(done, r.text(n))
				}
			}
		}
		if at.owner == r.first.owner {
			break
		}
	}
	return some(direct[ast.Node](skipped), func(n ast.Node) bool {
		v, is := r.cleanup(n)
		if !is || n.Pos() < r.span.Pos() || slices.Contains(done, r.text(n)) {
			return false
		}
		if v == nil || !holds(r.fn.body, v.Pos()) {
			return true
		}
		if holds(r.span, v.Pos()) {
			// What one round made is owed only if the rest of that round releases it.
			return v.Pos() < p.pos() && n.Pos() > p.pos() && r.sees(p, v) && !isResponse(v.Type()) && !r.isOnWayOut(n)
		}
		return v.Pos() < p.pos() && !r.isSetInRound(v) && !r.isDeferred(n)
	})
}

var cleanupNames = []string{"Close", "Unlock", "RUnlock", "Rollback", "Release", "Stop", "Done", "End", "Put"}

// cleanup reports whether n releases something at once, and returns the
// variable that it is reached from.
func (s *source) cleanup(n ast.Node) (*types.Var, bool) {
	switch n := n.(type) {
	case *ast.SendStmt:
		return s.root(n.Chan), true
	case *ast.CallExpr:
		if _, deferred := s.parent(n).(*ast.DeferStmt); deferred {
			return nil, false
		}
		if method, ok := n.Fun.(*ast.SelectorExpr); ok && slices.Contains(cleanupNames, method.Sel.Name) {
			// A context's Done releases nothing, and a timer that is left to run out does no harm.
			t := s.info.TypeOf(method.X)
			return s.root(method.X), !isContext(t) && !isPointerTo(t, "time", "Timer")
		}
		if s.info.Types[n.Fun].IsBuiltin() && calledName(n) == "close" {
			return s.root(n.Args[0]), true
		}
		return s.variable(n.Fun), isNamed(s.info.TypeOf(n.Fun), "context", "CancelFunc")
	}
	return nil, false
}

// isOnWayOut reports whether n is in a block that ends by leaving the round.
func (r *round) isOnWayOut(n ast.Node) bool { return endsInJump(statements(r.before(n).owner)) }

// isSetInRound reports whether the round gives v its value, as the operation does
// to the connection or response that is closed after a success.
func (r *round) isSetInRound(v *types.Var) bool {
	return slices.ContainsFunc(r.writesTo(r.repeated(), v), func(w write) bool { return r.local(w.target) == v && holds(r.span, w.node.Pos()) })
}

// isDeferred reports whether the function also defers the same call.
func (r *round) isDeferred(call ast.Node) bool {
	return some(direct[*ast.DeferStmt](r.fn.body), func(stmt *ast.DeferStmt) bool { return strings.Contains(r.text(stmt), r.text(call)) })
}

// exhaustion returns the statement that follows the loop's last round, or nil.
func (r *round) exhaustion() ast.Stmt {
	if r.isEndless() {
		return nil
	}
	return r.after(r.loop).next()
}

// exhaustionFails reports whether the loop is followed by a return of nothing
// but an error.
func (r *round) exhaustionFails() bool {
	return r.returnsOnlyError(r.exhaustion())
}

func (r *round) returnsOnlyError(stmt ast.Stmt) bool {
	last, ok := stmt.(*ast.ReturnStmt)
	if !ok || len(last.Results) == 0 || !r.returnsError(r.fn) {
		return false
	}
	n := len(last.Results) - 1
	return !r.isNil(last.Results[n]) && !slices.ContainsFunc(last.Results[:n], func(e ast.Expr) bool { return !r.isZero(e) })
}

func (s *source) isZero(e ast.Expr) bool {
	if lit, ok := e.(*ast.CompositeLit); ok {
		return len(lit.Elts) == 0
	}
	return s.isNil(e) || slices.Contains([]string{"0", `""`, "false"}, s.text(e)) || s.isUnwritten(s.local(e))
}

// isUnwritten reports whether v is a variable that keeps its zero value.
func (s *source) isUnwritten(v *types.Var) bool {
	if v == nil || v.Kind() != types.LocalVar {
		return false
	}
	found := s.writesTo(s.topLevel(s.nodeAt(v.Pos())), v)
	if len(found) != 1 {
		return false
	}
	spec, ok := found[0].node.(*ast.ValueSpec)
	return ok && spec.Values == nil
}

// canBreak reports whether a break at a point would leave the loop in the state
// that its last round does.
func (r *round) canBreak(p point) bool {
	if r.isEndless() || r.innermostTarget(p.owner, token.BREAK) != r.loop || r.skipsCleanup(p, r.loop) {
		return false
	}
	rest := extent{r.loop.End(), r.fn.body.End()}
	return !slices.ContainsFunc(writes(r.loop), func(w write) bool {
		v := r.root(w.target)
		skipped := w.node.Pos() >= p.pos() && p.index > 0 || w.node.Pos() < bodyOf(r.loop).Pos()
		if !skipped || v == nil || holds(r.loop, v.Pos()) {
			return false
		}
		return v.Kind() == types.ResultVar ||
			slices.ContainsFunc(r.mentions(r.fn.body, v), func(use *ast.Ident) bool { return holds(rest, use.Pos()) })
	})
}

// An exit is a way to give up before the attempts run out.
type exit uint8

const (
	noExit exit = iota
	byReturn
	byBreak // the code after the loop deals with it, as with exhaustion
)

func (r *round) exitAt(p point) exit {
	switch {
	case r.canReturn(p) && (r.isEndless() || r.exhaustionFails()):
		return byReturn
	case r.canBreak(p):
		return byBreak
	}
	return noExit
}

// lastError returns a variable that holds this round's error on every path to a
// point, or nil. One that keeps the operation's error is preferred, then the
// one declared first, which is the one that the program saves for its caller.
func (r *round) lastError(p point, paths states, hoist bool) (best *types.Var) {
	rank := func(v *types.Var) (n int) {
		if paths.all(func(st state) bool { return st.vars[v].cause }) {
			n = 1
		}
		return n
	}
	for v := range paths[0].vars {
		if !isError(v.Type()) || !r.canName(p, v, hoist) ||
			!paths.all(func(st state) bool { return st.vars[v].notNil && st.vars[v].fresh }) {
			continue
		}
		if best == nil || rank(v) > rank(best) || rank(v) == rank(best) && v.Pos() < best.Pos() {
			best = v
		}
	}
	return best
}

// canName reports whether v is in scope at a point or, with hoist, could be.
func (s *source) canName(p point, v *types.Var, hoist bool) bool {
	return s.sees(p, v) || hoist && v != nil && s.hoistable(p, v) != nil
}

// hoistable returns the if statement whose header declares v, provided that v
// would be in scope at the point if the declaration stood before it.
func (s *source) hoistable(p point, v *types.Var) *ast.IfStmt {
	stmt, ok := s.statementOf(s.nodeAt(v.Pos())).(*ast.IfStmt)
	if !ok || stmt.Init == nil || !holds(stmt.Init, v.Pos()) || len(s.comments(stmt.Pos(), stmt.Cond.Pos())) > 0 {
		return nil
	}
	at := s.before(stmt)
	if p.pos() < stmt.End() || p.pos() > at.owner.End() {
		return nil
	}
	for _, name := range s.info.Scopes[stmt].Names() {
		for _, later := range statements(at.owner)[at.index+1:] {
			if s.spells(later, name) {
				return nil
			}
		}
		if s.scopeOf(at).Lookup(name) != nil {
			return nil
		}
		// A bare return does not compile where a result is hidden.
		if hidden, ok := s.lookup(at, name).(*types.Var); ok && hidden.Kind() == types.ResultVar {
			return nil
		}
	}
	return stmt
}

// name returns the name of v for use at a point, and hoists it if need be.
func (d *draft) name(p point, v *types.Var) string {
	if d.sees(p, v) {
		return v.Name()
	}
	stmt := d.hoistable(p, v)
	if stmt == nil {
		d.spoiled = true
		return v.Name()
	}
	// if err := op(); err == nil {
	// ---           --
	d.replace(stmt.Pos(), stmt.Init.Pos(), "")
	d.replace(stmt.Init.End(), stmt.Cond.Pos(), "\n"+d.indent(stmt.Pos())+"if ")
	return v.Name()
}

// closeResponse spells what closes a response that some path has left open.
func (d *draft) closeResponse(p point, paths states, resp *types.Var) []string {
	if resp == nil || !paths.any(func(st state) bool { return st.vars[resp].notNil && !st.vars[resp].released }) {
		return nil
	}
	closing := d.name(p, resp) + ".Body.Close()"
	if !paths.all(func(st state) bool { return st.vars[resp].notNil }) {
		closing = ifThen(resp.Name()+" != nil", closing)
	}
	return []string{closing}
}
