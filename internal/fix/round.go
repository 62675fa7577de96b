package fix

import (
	"cmp"
	"go/ast"
	"go/token"
	"iter"
	"maps"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

// A round is the syntax that a site repeats.
type round struct {
	*source
	fn function
	// head is the loop, or the statement that a goto returns to. For a recursion,
	// or the body of a function that is merely followed, it is nil.
	head, loop ast.Stmt
	// span holds all of the round, and first is where it begins.
	span  ast.Node
	first point

	// caps holds the tests of the count.
	waits, caps, recursions []token.Pos
}

// round returns the round of the draft's site, or nil if the site is a call.
func (d *draft) round() *round {
	var r *round
	switch d.site.Form {
	case site.Loop:
		r = d.loopRound(d.site.Syntax.(ast.Stmt))
	case site.Goto:
		r = d.gotoRound(d.functionOf(d.site.Syntax))
	case site.Recursion:
		r = d.bodyRound(d.functionOf(d.site.Syntax))
		r.recursions = d.site.Recursions
	}
	if r != nil {
		r.locate(d.site.Paths, 0)
	}
	return r
}

// locate finds the paths' waits and caps in a round at the given depth of calls.
func (r *round) locate(paths []*walk.Path, depth int) {
	add := func(list *[]token.Pos, trail walk.Trail) {
		if depth < len(trail) && !slices.Contains(*list, trail[depth]) {
			*list = append(*list, trail[depth])
		}
	}
	for _, p := range paths {
		for _, w := range p.Waits {
			if !w.Incidental {
				add(&r.waits, w.Trail)
			}
		}
		for _, g := range p.Gates {
			if g.Counts && g.Advances {
				add(&r.caps, g.Trail)
			}
		}
	}
}

func (s *source) loopRound(loop ast.Stmt) *round {
	return &round{source: s, fn: s.functionOf(loop), head: loop, loop: loop, span: loop, first: point{bodyOf(loop), 0}}
}

func (s *source) bodyRound(f function) *round {
	return &round{source: s, fn: f, span: f.body, first: point{f.body, 0}}
}

// gotoRound returns nil unless all backward jumps are to one label.
func (s *source) gotoRound(f function) *round {
	r := &round{source: s, fn: f}
	for jump := range direct[*ast.BranchStmt](f.body) {
		if target := s.targetOf(jump); jump.Tok == token.GOTO && target.Pos() < jump.Pos() {
			if r.head != nil && r.head != target {
				return nil
			}
			r.head, r.first = target, s.before(target)
		}
	}
	if r.head == nil {
		return nil
	}
	r.span = extent{r.first.next().Pos(), r.first.owner.End()}
	return r
}

// An extent is a range of source that is no single node.
type extent struct{ pos, end token.Pos }

func (e extent) Pos() token.Pos { return e.pos }
func (e extent) End() token.Pos { return e.end }

// repeated returns a node that holds the round. For a goto it holds more.
func (r *round) repeated() ast.Node {
	if r.loop != nil {
		return r.loop
	}
	return r.first.owner
}

// bodyOf returns the body of a loop.
func bodyOf(loop ast.Node) *ast.BlockStmt {
	if loop, ok := loop.(*ast.RangeStmt); ok {
		return loop.Body
	}
	return loop.(*ast.ForStmt).Body
}

// isEndless reports whether only a jump or a return can end the round's repeating.
func (r *round) isEndless() bool {
	loop, ok := r.loop.(*ast.ForStmt)
	return r.loop == nil || ok && loop.Cond == nil
}

func (r *round) recurses(n ast.Node) bool {
	return slices.ContainsFunc(r.recursions, func(pos token.Pos) bool { return holds(n, pos) })
}

// operationAt returns the call at pos, if it is in the round's own function.
func (r *round) operationAt(pos token.Pos) *ast.CallExpr {
	if call := r.callAt(pos); call != nil && holds(r.span, pos) && r.functionOf(call).node == r.fn.node {
		return call
	}
	return nil
}

// failures returns the outcomes that take the paths, or nil if the source does
// not spell one of them out.
func (r *round) failures(paths []*walk.Path) (found []outcome) {
	add := func(o outcome) {
		if !slices.Contains(found, o) {
			found = append(found, o)
		}
	}
	for _, p := range paths {
		op := p.Operation
		if p.Statuses != 0 && p.Responder != nil {
			op = p.Responder
		}
		call := r.operationAt(op.Trail.Start())
		if call == nil {
			return nil
		}
		responds := p.Statuses != 0 && r.resultOf(call, isResponse) != nil
		if responds {
			for status := range p.Statuses.All() {
				add(outcome{call: call, status: status})
			}
		}
		// A callee may have made an error of the status.
		if !responds || p.Refused && !r.isSend(call) {
			add(outcome{call: call})
		}
	}
	return found
}

// successes returns the outcomes in which the same operations succeed.
func successes(failures []outcome) (found []outcome) {
	for _, o := range failures {
		if o.status = succeeded; !slices.Contains(found, o) {
			found = append(found, o)
		}
	}
	return found
}

// cover returns points, each accepted by a test, through which every path from
// the outcomes to the next round passes. Paths that end at one of q's stops need
// none. It returns nil if there is no such set.
//
// It prefers few points and late ones: by then the program has closed, logged
// and recorded what it wanted to.
func (r *round) cover(q query, outcomes []outcome, accepts func(point, states) bool) (chosen []point) {
	for {
		t := r.follow(q, outcomes...)
		if t.lost || len(t.edges) == 0 {
			if t.lost {
				return nil
			}
			return inOrder(slices.Values(chosen))
		}
		edge := inOrder(maps.Keys(t.edges))[0]
		candidates := slices.DeleteFunc(inOrder(maps.Keys(t.reached)), func(p point) bool {
			return slices.Contains(q.stops, p) || !accepts(p, t.reached[p]) ||
				!r.follow(query{q.start, q.stops, p}, outcomes...).edges[edge].any(func(st state) bool { return st.passed })
		})
		if len(candidates) == 0 {
			return nil
		}
		best := candidates[len(candidates)-1]
		for _, p := range candidates {
			if r.follow(query{start: q.start, stops: append(slices.Clip(q.stops), p)}, outcomes...).edges[edge] == nil {
				best = p
			}
		}
		chosen, q.stops = append(chosen, best), append(slices.Clip(q.stops), best)
	}
}

func inOrder(points iter.Seq[point]) []point {
	return slices.SortedFunc(points, func(a, b point) int { return cmp.Compare(a.pos(), b.pos()) })
}

func unwaited(ss states) bool { return !ss.any(func(st state) bool { return st.waited }) }

// isPause reports whether a point is just before a wait, or is one from which
// the next round is certain to follow.
func (r *round) isPause(p point) bool {
	switch next := p.next().(type) {
	case nil:
		return p.owner == r.first.owner && r.loop != nil && r.isEndless()
	case *ast.BranchStmt:
		return next.Tok != token.BREAK && r.targetOf(next) == r.head && r.isEndless()
	case *ast.ReturnStmt:
		return r.recurses(next)
	default:
		return r.isWait(next)
	}
}

func (r *round) isWait(stmt ast.Stmt) bool {
	return slices.ContainsFunc(r.waits, func(pos token.Pos) bool { return r.waitStatement(pos) == stmt })
}

// waitStatement returns the statement that does nothing but wait at pos, and
// perhaps leave if the wait is cut short. It returns nil if there is none.
func (s *source) waitStatement(pos token.Pos) ast.Stmt {
	n := s.nodeAt(pos)
	if n == nil {
		return nil
	}
	if clause, ok := s.parent(s.parent(n)).(*ast.CommClause); ok && clause.Comm == s.parent(n) {
		n = s.parent(s.parent(clause))
	}
	if call, ok := n.(*ast.CallExpr); ok && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isError(s.info.TypeOf(arg)) }) {
		return nil // it may also decide whether to retry
	}
	switch stmt := s.statementOf(n).(type) {
	case *ast.ExprStmt:
		if stmt.X == n {
			return stmt
		}
	case *ast.SelectStmt:
		return stmt
	case *ast.IfStmt:
		if stmt.Else == nil && endsInJump(stmt.Body.List) && (stmt.Init != nil && holds(stmt.Init, pos) || s.isNegationOf(stmt.Cond, n)) {
			return stmt
		}
	}
	return nil
}

func (s *source) isNegationOf(cond ast.Expr, n ast.Node) bool {
	not, ok := cond.(*ast.UnaryExpr)
	return ok && not.Op == token.NOT && not.X == n
}

// endsInJump reports whether the last of the statements is a return or a break.
func endsInJump(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok == token.BREAK
	}
	return false
}

var announcement = regexp.MustCompile(`retrying|will retry|again|reconnecting|sleeping|backing off`)

// aboveAnnouncements moves a point up past the logging that announces another
// attempt, which would be untrue of a failure that leaves there.
func (s *source) aboveAnnouncements(p point) point {
	for p.index > 0 {
		above := point{p.owner, p.index - 1}
		if !s.isLog(above.next()) || !announcement.MatchString(s.literals(above.next())) {
			break
		}
		p = above
	}
	return p
}
