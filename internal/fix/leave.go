package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// canReturn reports whether a failure can be reported by returning at a point.
func (r *round) canReturn(p point) bool { return r.returnsError(r.fn) && !r.skipsCleanup(p) }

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
	if r.isEndless() || r.innermostTarget(p.owner, token.BREAK) != r.loop || r.cleansUpAfter(p) || r.singlesOutLastRound() {
		return false
	}
	rest := extent{r.loop.End(), r.fn.body.End()}
	return !slices.ContainsFunc(writes(r.loop), func(w write) bool {
		v := r.root(w.target)
		skipped := w.node.Pos() >= p.pos() && p != r.first || w.node.Pos() < bodyOf(r.loop).Pos()
		if !skipped || v == nil || holds(r.loop, v.Pos()) {
			return false
		}
		return v.Kind() == types.ResultVar ||
			slices.ContainsFunc(r.mentions(r.fn.body, v), func(use *ast.Ident) bool { return holds(rest, use.Pos()) })
	})
}

// singlesOutLastRound reports whether a test of the count does more than decide
// whether to wait, log or break. The code after such a loop may take it for
// granted that the attempts did not run out.
func (r *round) singlesOutLastRound() bool {
	isCount := func(id *ast.Ident) bool {
		return slices.ContainsFunc(r.writesTo(r.loop, r.local(id)), func(w write) bool {
			_, steps := w.node.(*ast.IncDecStmt)
			return steps || w.node == r.loop && w.target == r.loop.(*ast.RangeStmt).Key
		})
	}
	return some(direct[*ast.Ident](bodyOf(r.loop)), func(id *ast.Ident) bool {
		if !isCount(id) {
			return false
		}
		switch stmt := r.statementOf(id).(type) {
		case *ast.IfStmt:
			inInit := stmt.Init != nil && holds(stmt.Init, id.Pos())
			return !inInit && !r.isWait(stmt) && (stmt.Else != nil || !r.onlyPaces(stmt.Body.List))
		case *ast.SwitchStmt:
			return true
		case *ast.AssignStmt:
			return slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return isBool(r.info.TypeOf(e)) })
		}
		return false
	})
}

func (r *round) onlyPaces(list []ast.Stmt) bool {
	return !slices.ContainsFunc(list, func(stmt ast.Stmt) bool {
		switch stmt := stmt.(type) {
		case *ast.BranchStmt:
			return stmt.Tok != token.BREAK
		case *ast.AssignStmt:
			return stmt.Tok != token.DEFINE
		}
		return !r.isLog(stmt) && !r.isWait(stmt)
	})
}

// failsInLastRound reports whether the round returns an error when its count runs out.
func (r *round) failsInLastRound() bool {
	return some(direct[*ast.IfStmt](r.repeated()), func(gate *ast.IfStmt) bool {
		if !r.testsCap(gate.Cond) || len(gate.Body.List) == 0 {
			return false
		}
		last := gate.Body.List[len(gate.Body.List)-1]
		if jump, ok := last.(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE {
			last = r.after(gate).next()
		}
		return r.returnsOnlyError(last)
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
	case r.canReturn(p) && (r.isEndless() || r.exhaustionFails() || r.failsInLastRound()):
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
