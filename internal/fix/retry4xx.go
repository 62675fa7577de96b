package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

const stopTitle = "Stop retrying on a permanent HTTP status, such as 404"

// stopOnStatus leaves a loop that has the response in hand.
//
//	if backoff.PermanentStatus(resp.StatusCode) {
//		return nil, backoff.CheckResponse(resp)
//	}
//	time.Sleep(d)
func stopOnStatus(d *draft) string {
	r := d.round()
	if !d.retriesPermanentStatus() || r == nil || d.callsHelper(r.repeated(), "PermanentStatus") {
		return ""
	}
	hopeless := slices.DeleteFunc(r.failures(d.site.Hopeless.Rounds), func(o outcome) bool { return !d.plainlyHopeless().Has(o.status) })
	if len(hopeless) == 0 || len(successes(hopeless)) != 1 {
		return ""
	}
	call := hopeless[0].call
	resp := r.resultOf(call, isResponse)
	if !r.isSend(call) && !some(direct[ast.Expr](r.repeated()), func(e ast.Expr) bool { return r.responseOf(e) == resp }) {
		return "" // it is the callee that looks at the status
	}
	anyOutcome := r.follow(query{}, outcome{call: call}, outcome{call: call, status: succeeded}, hopeless[0])
	ok := d.stop(r, hopeless, stopper{
		resp: resp,
		knows: func(p point, paths states, hoist bool) bool {
			return r.canName(p, resp, hoist) && paths.all(func(st state) bool { return st.vars[resp].exact }) &&
				r.avoidsRemedies(p, call, d.contested())
		},
		test: func(p point, _ states) string {
			name := d.name(p, resp)
			cond := d.isPermanent(p, name+".StatusCode", func(status int) bool {
				return r.follow(query{}, outcome{call: call, status: status}).reached[p] != nil
			})
			if anyOutcome.early[p] != nil || !anyOutcome.reached[p].all(func(st state) bool { return st.vars[resp].notNil }) {
				cond = name + " != nil && " + cond
			}
			return cond
		},
	})
	if !ok {
		return ""
	}
	return stopTitle
}

// retriesPermanentStatus reports whether the site retries such statuses, and
// never because of something else in the response.
func (d *draft) retriesPermanentStatus() bool {
	fault := d.site.Hopeless
	return fault != nil && d.plainlyHopeless() != 0 && !slices.ContainsFunc(d.site.Rounds, func(p *walk.Path) bool {
		return p.Statuses&^p.Singled&fault.Statuses != 0 && !slices.Contains(fault.Rounds, p)
	})
}

// contested returns the hopeless statuses that another branch names and does
// something about, such as a 401 when there is a way to refresh the token.
func (d *draft) contested() (statuses known.Statuses) {
	for _, p := range d.site.Rounds {
		if !slices.Contains(d.site.Hopeless.Rounds, p) {
			statuses |= p.Statuses
		}
	}
	return statuses & d.site.Hopeless.Statuses
}

func (d *draft) plainlyHopeless() known.Statuses { return d.site.Hopeless.Statuses &^ d.contested() }

// avoidsRemedies reports whether no branch that names one of the statuses leads to a point.
func (r *round) avoidsRemedies(p point, call *ast.CallExpr, statuses known.Statuses) bool {
	for status := range statuses.All() {
		named := false
		for e := range direct[ast.Expr](r.repeated()) {
			if n, ok := r.integer(e); !ok || n != int64(status) || !r.isComparand(e) {
				continue
			}
			branch := r.branchOn(e)
			if branch == nil || branch == p.owner ||
				r.follow(query{watched: point{branch, 0}}, outcome{call: call, status: status}).reached[p].any(func(st state) bool { return st.passed }) {
				return false
			}
			named = true
		}
		if !named {
			return false
		}
	}
	return true
}

// branchOn returns the block or clause that is entered when a comparand matches, or nil.
func (s *source) branchOn(comparand ast.Expr) ast.Node {
	for n := range s.outwards(s.parent(comparand)) {
		switch n := n.(type) {
		case *ast.CaseClause:
			return n
		case *ast.IfStmt:
			return n.Body
		case *ast.BinaryExpr:
			if n.Op == token.NEQ {
				return nil
			}
		case *ast.ParenExpr:
		default:
			return nil
		}
	}
	return nil
}

// isPermanentStatus is the helper's PermanentStatus, in a module that this one
// cannot import.
func isPermanentStatus(code int) bool {
	return code == 501 || code == 505 || code/100 == 4 && !slices.Contains([]int{408, 409, 412, 421, 423, 425, 429}, code)
}

// deliberate returns the permanent statuses that the site names, and may be
// retrying on purpose.
func (d *draft) deliberate() []int {
	named := map[int]bool{}
	for _, p := range d.site.Rounds {
		for status := range (p.Singled & p.Statuses).All() {
			named[status] = true
		}
	}
	// Package walk follows only the common statuses.
	for e := range all[ast.Expr](d.site.Syntax) {
		if n, ok := d.integer(e); ok && d.isComparand(e) && !known.AllStatuses.Has(int(n)) && http.StatusText(int(n)) != "" {
			named[int(n)] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(named)), func(status int) bool {
		return !isPermanentStatus(status) || d.site.Hopeless.Statuses.Has(status)
	})
}

func (s *source) isComparand(e ast.Expr) bool {
	switch parent := s.parent(e).(type) {
	case *ast.BinaryExpr:
		return parent.Op == token.EQL || parent.Op == token.NEQ
	case *ast.CaseClause:
		return true
	}
	return false
}

// isPermanent spells the test of a status, sparing the deliberate ones that can get there.
func (d *draft) isPermanent(p point, status string, reaches func(int) bool) string {
	cond := d.backoff(p.pos(), "PermanentStatus") + "(" + status + ")"
	for _, spared := range d.deliberate() {
		if reaches(spared) {
			cond += " && " + status + " != " + d.statusName(p, spared)
		}
	}
	return cond
}

func (d *draft) statusName(p point, status int) string {
	if !known.Permanent.Has(status) {
		return strconv.Itoa(status)
	}
	return d.std(p.pos(), "net/http", "Status"+strings.ReplaceAll(http.StatusText(status), " ", ""))
}

// isSend reports whether a call is net/http's own.
func (s *source) isSend(call *ast.CallExpr) bool {
	fn := s.callee(call)
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "net/http"
}

// A stopper recognises the failures that must not be retried.
type stopper struct {
	// knows reports whether the test can be made at a point.
	knows func(p point, paths states, hoist bool) bool
	test  func(p point, paths states) string
	// resp is the variable that holds the failure if it is a response.
	resp *types.Var
}

// stop makes some failures leave a round. It prefers the way in which the last
// attempt leaves, where the caller gets more from that than an error.
func (d *draft) stop(r *round, failures []outcome, s stopper) bool {
	if d.awaitsLastError() {
		return false
	}
	t := r.follow(query{}, failures...)
	if gate := r.lastAttemptExit(t); gate != nil {
		p := r.before(gate)
		if rest := r.follow(query{stops: []point{p}}, failures...); rest.lost || len(rest.edges) > 0 || !unwaited(t.reached[p]) || !s.knows(p, t.reached[p], false) {
			return false
		}
		test := s.test(p, t.reached[p])
		if strings.Contains(test, "&&") {
			test = "(" + test + ")"
		}
		d.insert(gate.Cond.End(), " || "+test)
		return true
	}

	for _, hoist := range []bool{false, true} {
		points := r.cover(query{}, failures, func(p point, _ states) bool {
			paths := t.reached[p]
			return unwaited(paths) && s.knows(p, paths, hoist) && r.exitAt(p) != noExit
		})
		for _, p := range points {
			p = r.aboveAnnouncements(p)
			d.put(p, releasing, ifThen(s.test(p, t.reached[p]), d.leave(r, p, t, s.resp, hoist)...))
		}
		if len(points) > 0 {
			return true
		}
	}
	return false
}

// lastAttemptExit returns the test of the count by which the last attempt leaves
// from within the round, unless it merely returns an error.
func (r *round) lastAttemptExit(t *trace) *ast.IfStmt {
	for _, p := range inOrder(maps.Keys(t.reached)) {
		gate, ok := p.next().(*ast.IfStmt)
		if !ok || gate.Init != nil || gate.Else != nil || !endsInJump(gate.Body.List) || r.recurses(gate) || !r.testsCap(gate.Cond) {
			continue
		}
		last := gate.Body.List[len(gate.Body.List)-1]
		if jump, ok := last.(*ast.BranchStmt); ok && r.targetOf(jump) != r.loop || r.returnsOnlyError(last) {
			continue
		}
		return gate
	}
	return nil
}

// testsCap reports whether a condition holds once the count has reached its limit.
func (r *round) testsCap(cond ast.Expr) bool {
	e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if ok && e.Op == token.LOR {
		return r.testsCap(e.X) || r.testsCap(e.Y)
	}
	return ok && e.Op != token.LAND && slices.ContainsFunc(r.caps, func(pos token.Pos) bool { return holds(e, pos) })
}

// leave spells the statements that close a response and give up.
func (d *draft) leave(r *round, p point, t *trace, resp *types.Var, hoist bool) []string {
	paths := t.reached[p]
	if r.exitAt(p) == byBreak {
		// What the last round leaves open is for the code after the loop to read.
		isOpen := func(paths states) bool { return paths.any(func(st state) bool { return !st.vars[resp].released }) }
		if resp != nil && !holds(r.loop, resp.Pos()) && some(maps.Values(t.edges), isOpen) {
			resp = nil
		}
		return append(d.closeResponse(p, paths, resp), "break")
	}
	var failure string
	if err := r.lastError(p, paths, hoist); err != nil {
		failure = d.name(p, err)
	} else {
		failure = d.backoff(p.pos(), "CheckResponse") + "(" + d.name(p, resp) + ")"
	}
	return append(d.closeResponse(p, paths, resp), d.returnError(p, failure))
}
