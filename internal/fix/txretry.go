package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// rollBackFirst ends an attempt's own transaction before the wait.
//
//	_ = tx.Rollback()
//	time.Sleep(d)
func rollBackFirst(d *draft) string {
	r, fault := d.round(), d.site.InTx
	if fault == nil || !fault.Tx.Own || r == nil {
		return ""
	}
	begin := r.operationAt(fault.Tx.Trail.Start())
	if begin == nil || len(r.resultsOf(begin)) == 0 || r.resultsOf(begin)[0] == nil {
		return ""
	}
	tx := r.resultsOf(begin)[0]
	begun, refused := outcome{call: begin, status: succeeded}, r.follow(query{}, outcome{call: begin})

	// The paths that have ended the transaction need nothing.
	var q query
	for p, paths := range r.follow(query{}, begun).reached {
		if paths.all(func(st state) bool { return st.vars[tx].released && !st.waited }) {
			q.stops = append(q.stops, p)
		}
	}
	points := r.cover(q, []outcome{begun}, func(p point, paths states) bool {
		isBegun := r.resultOf(begin, isError) == nil || refused.reached[p] == nil
		return isBegun && unwaited(paths) && r.sees(p, tx) && !r.usesAfter(p, tx, begun)
	})
	for _, p := range points {
		d.put(p, releasing, d.rollback(r, tx, p))
		for _, late := range statements(p.owner)[p.index:] {
			if d.isRollback(late, tx) {
				d.remove(late)
			}
		}
	}
	if len(points) == 0 {
		return ""
	}
	return "Roll the transaction back before the wait"
}

// usesAfter reports whether some path does more with a transaction after a point
// than roll it back unchecked. A second rollback fails.
func (r *round) usesAfter(p point, tx *types.Var, begun outcome) bool {
	t := r.follow(query{watched: p}, begun)
	return slices.ContainsFunc(r.mentions(r.fn.body, tx), func(use *ast.Ident) bool {
		if r.isRollback(r.statementOf(use), tx) {
			return false
		}
		if use.Pos() >= r.span.End() {
			return true
		}
		for outer := range r.outwards(use) {
			if stmt, ok := outer.(ast.Stmt); ok && r.statementOf(stmt) == stmt && t.reached[r.before(stmt)] != nil {
				// A path is marked as it leaves the watched point.
				return r.before(stmt) == p || t.reached[r.before(stmt)].any(func(st state) bool { return st.passed })
			}
		}
		return false
	})
}

// rollback spells the call as the transaction's library wants it.
func (d *draft) rollback(r *round, tx *types.Var, at point) string {
	method, _, _ := types.LookupFieldOrMethod(tx.Type(), true, d.pass.Pkg, "Rollback")
	fn, ok := method.(*types.Func)
	if !ok {
		d.spoiled = true
		return ""
	}
	var args []string
	for param := range fn.Signature().Params().Variables() {
		ctx := r.contextAt(at)
		if ctx == "" {
			ctx = d.std(at.pos(), "context", "Background") + "()"
		}
		args, d.spoiled = append(args, ctx), d.spoiled || !isContext(param.Type())
	}
	call := tx.Name() + ".Rollback(" + strings.Join(args, ", ") + ")"
	if results := fn.Signature().Results(); results.Len() == 1 && isError(results.At(0).Type()) {
		return "_ = " + call
	}
	return call
}
