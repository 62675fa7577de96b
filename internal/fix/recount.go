package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// countEveryRound mends a cap that some failures slip past.
func countEveryRound(d *draft) string {
	r, fault := d.round(), d.site.Unbounded
	if fault == nil || fault.Lack != site.Uncounted || r == nil || r.loop == nil || !d.onlyFailuresRepeat() {
		return ""
	}
	loop, ok := r.loop.(*ast.ForStmt)
	if !ok {
		return ""
	}
	gate := d.nodeAt(fault.Gate.Trail.Start())
	if loop.Cond != nil && (gate == nil || holds(loop.Cond, gate.Pos())) {
		ok = d.countInHeader(r, loop)
	} else {
		ok = gate != nil && d.repeatGate(r, enclosing[*ast.IfStmt](d.source, gate))
	}
	if !ok {
		return ""
	}
	return "Count every failed attempt towards the cap"
}

// risingCount returns n for the conditions n < x, n <= x, n > x and n >= x.
func (s *source) risingCount(cond ast.Expr, ops ...token.Token) *types.Var {
	if e, ok := cond.(*ast.BinaryExpr); ok && slices.Contains(ops, e.Op) && s.isPure(e.Y) {
		return s.local(e.X)
	}
	return nil
}

// countInHeader leaves the counting to the loop's post statement.
//
//	for n < max { ... if !throttled { n++ } }  =>  for ; n < max; n++ { ... }
func (d *draft) countInHeader(r *round, loop *ast.ForStmt) bool {
	v := d.risingCount(loop.Cond, token.LSS, token.LEQ)
	if v == nil || !r.reportsExhaustion(r.failures(d.site.Rounds)) {
		return false
	}
	undone := token.INC
	if post, ok := loop.Post.(*ast.IncDecStmt); ok && post.Tok == token.INC && d.local(post.X) == v {
		undone = token.DEC
	} else if loop.Post != nil {
		return false
	}
	steps := d.writesTo(loop.Body, v)
	for _, w := range steps {
		step, ok := w.node.(*ast.IncDecStmt)
		if !ok || step.Tok != undone || d.statementOf(step) != step || len(d.comments(step.End(), d.lineEnd(step.End()))) > 0 ||
			undone == token.INC && r.isReadAfter(step, v) {
			return false
		}
		stmt := d.withEmptiedGuard(step)
		if stmt == nil {
			return false
		}
		d.remove(stmt)
	}
	switch {
	case undone == token.DEC:
	case loop.Init == nil:
		d.surround(loop.Cond, "; ", "; "+v.Name()+"++")
	default:
		d.insert(loop.Body.Lbrace, v.Name()+"++ ")
	}
	return len(steps) > 0 && !d.orphansSomething(r.fn.node)
}

// withEmptiedGuard returns what to remove with a statement: the statement, or the
// if that holds nothing else. It returns nil if an empty branch would be left.
func (s *source) withEmptiedGuard(stmt ast.Stmt) ast.Stmt {
	owner := s.parent(stmt)
	if len(statements(owner)) > 1 {
		return stmt
	}
	guard, ok := s.parent(owner).(*ast.IfStmt)
	if !ok || guard.Init != nil || guard.Else != nil || s.statementOf(guard) != guard || !s.isPure(guard.Cond) {
		return nil
	}
	return s.withEmptiedGuard(guard)
}

func (s *source) isAssigned(id *ast.Ident) bool {
	assign, ok := s.parent(id).(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, ast.Expr(id))
}

// isReadAfter reports whether the rest of a round may see the count that a step left.
func (r *round) isReadAfter(step ast.Stmt, v *types.Var) bool {
	end := r.loop.End()
	list := statements(r.parent(step))
	if jump, ok := list[len(list)-1].(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE {
		end = jump.End()
	}
	return slices.ContainsFunc(r.mentions(r.loop, v), func(use *ast.Ident) bool {
		_, steps := r.parent(use).(*ast.IncDecStmt)
		return !steps && step.End() <= use.Pos() && use.Pos() < end
	})
}

// reportsExhaustion reports whether the function returns an error when any of
// the failures is the last. One that used not to count may have saved none.
func (r *round) reportsExhaustion(failures []outcome) bool {
	if len(failures) == 0 || !r.exhaustionFails() {
		return false
	}
	results := r.exhaustion().(*ast.ReturnStmt).Results
	t := r.follow(query{}, failures...)
	for _, paths := range t.edges {
		if !paths.all(func(st state) bool { return r.eval(results[len(results)-1], st).notNil }) {
			return false
		}
	}
	return !t.lost
}

// repeatGate gives the failures that bypass "n++; if n > max" the same count and test.
func (d *draft) repeatGate(r *round, gate *ast.IfStmt) bool {
	if gate == nil || gate.Init != nil && !isIncrement(gate.Init) || !holds(r.loop, gate.Pos()) {
		return false
	}
	v := d.risingCount(gate.Cond, token.GTR, token.GEQ)
	steps := d.writesTo(r.loop, v)
	if v == nil || len(steps) != 1 || !isIncrement(steps[0].node) || d.parent(steps[0].node) == r.loop {
		return false
	}
	step := steps[0].node
	quits := r.quitPoints(r.failures(d.site.Unbounded.Rounds), d.before(step))
	for _, q := range quits {
		if !d.canMove(gate.Cond, q.at) || r.alsoCounts(q.at, d.before(step), r.failures(d.site.Rounds)) {
			return false
		}
		if step.Pos() < gate.Cond.Pos() {
			d.put(q.at, leaving, v.Name()+"++", ifThen(d.text(gate.Cond), d.giveUp(q, v.Name())...))
		} else {
			d.put(q.at, leaving, ifThen(d.text(gate.Cond), d.giveUp(q, v.Name()+"+1")...), v.Name()+"++")
		}
	}
	return len(quits) > 0
}

// alsoCounts reports whether some failure passes both points, and would be counted twice.
func (r *round) alsoCounts(p, step point, failures []outcome) bool {
	passed := func(st state) bool { return st.passed }
	return r.follow(query{watched: p}, failures...).reached[step].any(passed) || r.follow(query{watched: step}, failures...).reached[p].any(passed)
}

func isIncrement(n ast.Node) bool {
	step, ok := n.(*ast.IncDecStmt)
	return ok && step.Tok == token.INC
}
