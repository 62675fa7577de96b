package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

// addDelay adds a wait to the failures that are repeated at once.
//
// A retry backs off from 100 ms. A long-lived loop has no count of failures in a
// row, and one that never started again would soon wait 30 s after any failure,
// so it waits about a second each time.
func addDelay(d *draft) string {
	r := d.round()
	if d.site.Immediate == nil || r == nil || slices.ContainsFunc(d.site.Rounds, func(p *walk.Path) bool { return p.Tx != nil }) {
		return "" // a wait in a transaction would hold its locks
	}
	c := d.counterOf(r.loop)
	backsOff := d.site.Kind == site.Retry
	if backsOff && c != nil && c.limit != nil && len(r.waits) == 0 {
		// The next round opens with the wait, which serves every failure and never follows the last.
		at := r.first
		guard := d.count(c, at, 0) + " > " + strconv.FormatInt(c.first, 10)
		d.put(at, preparing, ifThen(guard, d.sleep(r, at, d.growingDelay(at, d.count(c, at, -c.first-1)))))
		return "Back off with jitter between attempts"
	}

	points := r.unpausedFailures(d.site.Immediate.Rounds, d.onlyFailuresRepeat())
	if len(points) == 0 {
		return ""
	}
	var failures string
	if backsOff && c == nil && r.head != nil {
		failures = d.newName(r.head, "failures")
		d.declare(r.head, preparing, failures+" := 0")
	}
	for _, p := range points {
		var lines []string
		switch {
		case failures != "":
			lines = []string{d.sleep(r, p, d.growingDelay(p, failures)), failures + "++"}
		case backsOff && c != nil:
			lines = []string{d.sleep(r, p, d.growingDelay(p, d.count(c, p, -c.first)))}
		default:
			lines = []string{d.sleep(r, p, d.backoff(p.pos(), "Jitter")+"("+d.std(p.pos(), "time", "Second")+")")}
		}
		if c != nil && c.limit != nil {
			lines = []string{ifThen(d.notLast(c, p), lines...)}
		}
		d.put(p, preparing, lines...)
	}
	return "Wait with jitter after a failure"
}

// onlyFailuresRepeat reports whether a count of rounds is a count of failures in a row.
func (d *draft) onlyFailuresRepeat() bool {
	return !slices.ContainsFunc(d.site.Paths, func(p *walk.Path) bool { return p.Again && !slices.Contains(d.site.Rounds, p) })
}

func (d *draft) growingDelay(at point, exponent string) string {
	return d.backoff(at.pos(), "Exponential") + "(100*" + d.std(at.pos(), "time", "Millisecond") + ", " + exponent + ")"
}

// unpausedFailures returns the points at which a wait would delay the given
// failures, and no path that succeeds or has another wait.
func (r *round) unpausedFailures(rounds []*walk.Path, onlyFailuresRepeat bool) []point {
	failures := r.failures(rounds)
	if len(failures) == 0 {
		return nil
	}
	var q query
	for _, pos := range r.waits {
		q.stops = append(q.stops, r.before(r.nodeAt(pos)))
	}
	success, others := r.follow(query{}, successes(failures)...), r.follow(query{}, failures...)
	return r.cover(q, failures, func(p point, _ states) bool {
		if !unwaited(others.reached[p]) || !unwaited(success.reached[p]) {
			return false
		}
		if onlyFailuresRepeat && r.isPause(p) && len(r.waits) == 0 {
			return true
		}
		return success.reached[p] == nil && success.early[p] == nil && r.nothingFollows(p, failures)
	})
}

// nothingFollows reports whether the failures that pass a point go round with no
// wait or return after it.
func (r *round) nothingFollows(p point, failures []outcome) bool {
	t := r.follow(query{watched: p}, failures...)
	for _, paths := range t.edges {
		if paths.any(func(st state) bool { return st.passed && st.waited }) {
			return false
		}
	}
	for ret, paths := range t.returns {
		if paths.any(func(st state) bool { return st.passed }) && !r.isOnCancel(ret) {
			return false
		}
	}
	return true
}

// isOnCancel reports whether a statement runs only when a channel is ready.
func (r *round) isOnCancel(stmt ast.Stmt) bool {
	clause, ok := r.parent(stmt).(*ast.CommClause)
	return ok && clause.Comm != nil
}

// sleep spells a wait that ends with the context, if one is in scope.
func (d *draft) sleep(r *round, at point, delay string) string {
	ctx := r.contextAt(at)
	if ctx == "" {
		d.spoiled = d.spoiled || d.site.HasContext
		return d.std(at.pos(), "time", "Sleep") + "(" + delay + ")"
	}
	call := d.backoff(at.pos(), "Sleep") + "(" + ctx + ", " + delay + ")"
	switch own, err := r.returnOnCancel(ctx, at); {
	case own != nil && err != nil:
		return ifThen(err.Name()+" := "+call+"; "+err.Name()+" != nil", d.text(own))
	case own != nil:
		return ifThen(call+" != nil", d.text(own))
	case r.endsWith(ctx):
		return "_ = " + call + " // the loop's condition tests the context"
	case r.canReturn(at):
		return ifThen("err := "+call+"; err != nil", d.returnError(at, "err"))
	case r.canBreak(at):
		return ifThen(call+" != nil", "break")
	case r.fn.typ.Results == nil && r.endsFunction() && !r.skipsCleanup(at):
		return ifThen(call+" != nil", "return")
	}
	d.spoiled = true // a loop that went on after its context had ended would spin
	return ""
}

// returnOnCancel returns the statement by which the round already leaves when a
// context has ended, if it could stand at a point, and its name for ctx.Err().
func (r *round) returnOnCancel(ctx string, at point) (*ast.ReturnStmt, *types.Var) {
	for ret := range direct[*ast.ReturnStmt](r.repeated()) {
		owner := r.parent(ret)
		if len(statements(owner)) != 1 || !holds(r.span, ret.Pos()) || len(ret.Results) != len(r.fn.results()) || r.skipsCleanup(at) {
			continue
		}
		if clause, ok := owner.(*ast.CommClause); ok && clause.Comm != nil && r.text(clause.Comm) == "<-"+ctx+".Done()" && r.canMove(ret, at) {
			return ret, nil
		}
		check, ok := r.parent(owner).(*ast.IfStmt)
		if !ok || check.Body != owner || check.Else != nil || !r.canMove(check, at) {
			continue
		}
		if check.Init == nil && r.text(check.Cond) == ctx+".Err() != nil" {
			return ret, nil
		}
		if err, _, ok := r.nilTest(check.Cond); ok && check.Init != nil && r.text(check.Init) == err.Name()+" := "+ctx+".Err()" {
			return ret, err
		}
	}
	return nil, nil
}

// endsWith recognises "for ctx.Err() == nil".
func (r *round) endsWith(ctx string) bool {
	loop, ok := r.loop.(*ast.ForStmt)
	return ok && loop.Cond != nil && r.text(loop.Cond) == ctx+".Err() == nil"
}

// endsFunction reports whether nothing in the function follows the round.
func (r *round) endsFunction() bool {
	return r.loop == nil || r.after(r.loop) == point{r.fn.body, len(r.fn.body.List)}
}

// contextAt spells the context that outlasts a round, or returns "".
func (r *round) contextAt(at point) string {
	var best *types.Var
	for scope := r.scopeOf(at); scope != r.info.Scopes[r.file]; scope = scope.Parent() {
		for _, name := range scope.Names() {
			v, ok := scope.Lookup(name).(*types.Var)
			if ok && isContext(v.Type()) && r.outlastsRound(v) && r.sees(at, v) && (best == nil || v.Pos() > best.Pos()) {
				best = v
			}
		}
	}
	if best != nil {
		return best.Name()
	}
	// One that the round gets from a field or a request.
	for e := range direct[ast.Expr](r.repeated()) {
		if !isContext(r.info.TypeOf(e)) || !r.info.Types[e].IsValue() || !holds(r.span, e.Pos()) {
			continue
		}
		from := e
		if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 0 {
			from = call.Fun
		}
		if v := r.root(from); v != nil && r.variable(e) == nil && r.outlastsRound(v) && r.canMove(e, at) {
			return r.text(e)
		}
	}
	return ""
}

// outlastsRound reports whether v is set before the first round, and only then.
// A context that the function cancels by hand may be over by the time of the wait.
func (r *round) outlastsRound(v *types.Var) bool {
	if holds(r.span, v.Pos()) || r.isSetInRound(v) {
		return false
	}
	assign, ok := r.parent(r.nodeAt(v.Pos())).(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 2 {
		return true
	}
	return !slices.ContainsFunc(r.mentions(r.fn.body, r.local(assign.Lhs[1])), func(cancel *ast.Ident) bool {
		return cancel.Pos() < r.span.End() && enclosing[*ast.DeferStmt](r.source, cancel) == nil
	})
}
