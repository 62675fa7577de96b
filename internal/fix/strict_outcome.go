package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/walk"
)

// capStoppable gives a cap to a retry that only its caller can end.
func capStoppable(d *draft) string {
	if len(d.site.Strict.StopOnly) == 0 {
		return ""
	}
	return capRounds(d)
}

// awaitsCap reports whether another fix may add a cap. What belongs between that
// and the wait is left for the next run.
func (d *draft) awaitsCap(r *round) bool {
	return r.returnsError(r.fn) && (d.site.Unbounded != nil && d.config.Enabled(rule.Unbounded) ||
		len(d.site.Strict.StopOnly) > 0 && d.config.Enabled(rule.CtxOnly))
}

// awaitsLastError reports whether the code after the loop is yet to be made to
// report a failure, so that no other fix should break to it.
func (d *draft) awaitsLastError() bool {
	return len(d.site.Strict.Masked) > 0 && d.config.Enabled(rule.LastError)
}

// closeFailedResponse closes a response once nothing can read its body.
//
//	resp.Body.Close()
//	time.Sleep(d)
func closeFailedResponse(d *draft) string {
	r := d.round()
	if len(d.site.Strict.Leaking) == 0 || r == nil || d.awaitsCap(r) {
		return ""
	}
	open := slices.DeleteFunc(r.failures(d.site.Strict.Leaking), func(o outcome) bool { return o.status == 0 })
	if len(open) == 0 || len(successes(open)) != 1 {
		return ""
	}
	call := open[0].call
	resp := r.resultOf(call, isResponse)
	if r.outlivesRound(resp) {
		return ""
	}
	success, failure := r.follow(query{}, successes(open)...), r.follow(query{}, append(r.failures(d.site.Rounds), outcome{call: call})...)
	points := r.cover(query{}, open, func(p point, paths states) bool {
		return r.sees(p, resp) && unwaited(paths) && success.reached[p] == nil && failure.early[p] == nil && !r.isBodyReadAfter(p, resp, call)
	})
	for _, p := range points {
		closing := resp.Name() + ".Body.Close()"
		if !failure.reached[p].all(func(st state) bool { return st.vars[resp].notNil }) {
			closing = ifThen(resp.Name()+" != nil", closing)
		}
		d.put(p, leaving, closing)
	}
	if len(points) == 0 {
		return ""
	}
	return "Close the failed attempt's response"
}

// needsBody reports whether n may read or hand on the body of a response.
func (s *source) needsBody(n ast.Node, resp *types.Var, from token.Pos) bool {
	return slices.ContainsFunc(s.mentions(n, resp), func(use *ast.Ident) bool {
		switch outer := s.parent(use).(type) {
		case *ast.SelectorExpr:
			method, _ := s.parent(outer).(*ast.SelectorExpr)
			return use.Pos() >= from && outer.Sel.Name == "Body" && (method == nil || method.Sel.Name != "Close")
		case *ast.BinaryExpr:
			return false
		}
		return use.Pos() >= from && !s.isAssigned(use)
	})
}

// outlivesRound reports whether the body of the last attempt's response may be
// needed once the attempts have run out.
func (r *round) outlivesRound(resp *types.Var) bool {
	if resp.Kind() != types.LocalVar || some(all[*ast.FuncLit](r.fn.body), func(lit *ast.FuncLit) bool { return r.needsBody(lit, resp, 0) }) {
		return true
	}
	// What the round has stored elsewhere may be read from there.
	stored := slices.ContainsFunc(writes(r.repeated()), func(w write) bool {
		return w.value != nil && (r.local(w.value) == resp || isNamed(r.info.TypeOf(w.value), "io", "ReadCloser"))
	})
	return stored || !r.isEndless() && r.needsBody(r.topLevel(r.fn.node), resp, r.span.End())
}

// isBodyReadAfter reports whether any response that passes a point may be read later
// in the round.
func (r *round) isBodyReadAfter(p point, resp *types.Var, call *ast.CallExpr) bool {
	for status := range known.AllStatuses.All() {
		for at, paths := range r.follow(query{watched: p}, outcome{call: call, status: status}).reached {
			if next := at.next(); next != nil && (at == p || paths.any(func(st state) bool { return st.passed })) {
				if jump, ok := next.(*ast.BranchStmt); ok && r.targetOf(jump) != r.head || ok && jump.Tok == token.BREAK || r.needsBody(next, resp, 0) {
					return true
				}
			}
		}
	}
	return false
}

// unshadowError makes an attempt assign to the error that the function returns.
//
//	v, err := op()  =>  var v T
//	                    v, err = op()
func unshadowError(d *draft) string {
	r, masked := d.round(), d.site.Strict.Masked
	if len(masked) == 0 || r == nil || r.loop == nil || slices.ContainsFunc(masked, func(p *walk.Path) bool { return p.Statuses != 0 }) {
		return ""
	}
	failures := r.failures(masked)
	if len(failures) != 1 {
		return ""
	}
	assign, ok := d.parent(failures[0].call).(*ast.AssignStmt)
	inner := r.resultOf(failures[0].call, isError)
	if !ok || assign.Tok != token.DEFINE || inner == nil || len(d.writesTo(r.loop, inner)) != 1 {
		return ""
	}
	at := d.before(assign)
	outer, _ := d.lookup(at, inner.Name()).(*types.Var)
	if outer == nil || holds(r.loop, outer.Pos()) || !holds(r.fn.node, outer.Pos()) || !r.reports(r.exhaustion(), outer) {
		return ""
	}

	var declarations []string
	for _, target := range assign.Lhs {
		v := d.local(target)
		if v == nil {
			continue
		}
		if some(all[*ast.FuncLit](r.loop), func(lit *ast.FuncLit) bool { return len(d.mentions(lit, v)) > 0 }) {
			return "" // each round's closure has a variable of its own
		}
		hidden, _ := d.lookup(at, v.Name()).(*types.Var)
		switch {
		case hidden == v:
		case hidden != nil && holds(r.fn.node, hidden.Pos()) && hidden.Kind() != types.ParamVar && types.Identical(hidden.Type(), v.Type()):
		case hidden == nil && at.next() == assign:
			typ := v.Type().String()
			if strings.Contains(typ, ".") {
				typ = d.typeName(v.Type(), at)
			}
			declarations = append(declarations, "var "+v.Name()+" "+typ)
		default:
			return ""
		}
	}
	if len(declarations) > 0 {
		d.declare(assign, leaving, declarations...)
	}
	d.replace(assign.TokPos, assign.TokPos+1, "")
	return "Assign to the outer " + outer.Name() + ", so that the last error is returned"
}

// reports reports whether a statement returns an error variable, or leaves if it is set.
func (r *round) reports(stmt ast.Stmt, err *types.Var) bool {
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		if n := len(stmt.Results); n > 0 {
			return r.local(stmt.Results[n-1]) == err
		}
		return err.Kind() == types.ResultVar
	case *ast.IfStmt:
		tested, nilIf, ok := r.nilTest(stmt.Cond)
		return ok && !nilIf && tested == err && stmt.Init == nil && endsInJump(stmt.Body.List) && r.returnsOnlyError(stmt.Body.List[len(stmt.Body.List)-1])
	}
	return false
}

// keepLastError returns the last failure where the function returned nil.
//
//	var lastErr error
//	for ... { ...; lastErr = err }
//	return lastErr
func keepLastError(d *draft) string {
	r := d.round()
	if len(d.site.Strict.Masked) == 0 || r == nil || r.isEndless() || !d.onlyFailuresRepeat() {
		return ""
	}
	// A success that broke out would be given an earlier attempt's error.
	if some(direct[*ast.BranchStmt](r.loop), func(jump *ast.BranchStmt) bool {
		return jump.Tok == token.GOTO || jump.Tok == token.BREAK && r.targetOf(jump) == r.loop
	}) {
		return ""
	}
	end := r.after(r.loop)
	for end.next() != nil && r.isLog(end.next()) {
		end.index++
	}
	last, ok := end.next().(*ast.ReturnStmt)
	if !ok || len(last.Results) == 0 || !r.isNil(last.Results[len(last.Results)-1]) {
		return ""
	}
	quits := r.quitPoints(r.failures(d.site.Rounds))
	if len(quits) == 0 {
		return ""
	}
	name := d.newName(r.head, "lastErr", "lastFailure")
	d.declare(r.head, leaving, "var "+name+" error")
	for _, q := range quits {
		var lines []string
		if q.err != nil {
			lines = append(lines, name+" = "+d.name(q.at, q.err))
		}
		if !q.paths.all(func(st state) bool { return st.vars[q.err].notNil }) {
			status := name + " = " + d.std(q.at.pos(), "fmt", "Errorf") + `("HTTP %s", ` + d.name(q.at, q.resp) + ".Status)"
			if q.err != nil {
				status = ifThen(q.err.Name()+" == nil", status)
			}
			lines = append(lines, status)
		}
		d.put(q.at, leaving, lines...)
	}
	result := last.Results[len(last.Results)-1]
	d.replace(result.Pos(), result.End(), name)
	return "Return the last error when the attempts run out"
}
