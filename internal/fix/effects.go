package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func afterWait(st state) state {
	st.waited = st.ran
	return st
}

// step applies a simple statement or an expression, which may be absent.
func (f *flow) step(n ast.Node, in states) states {
	if n == nil {
		return in
	}
	operates := holds(n, f.outcome.call.Lparen)
	// A wait within the operation's own call is not known to follow the failure.
	waits := slices.ContainsFunc(f.waits, func(pos token.Pos) bool { return holds(n, pos) && pos != f.outcome.call.Lparen })
	return in.each(func(before state) state {
		st := f.forget(n, f.dereference(n, before))
		st.ran = st.ran || operates
		for _, w := range writes(n) {
			if v := f.local(w.target); w.node == n && v != nil {
				st = st.with(v, f.written(w, before))
			}
		}
		if operates {
			st = f.bind(st)
		}
		if waits {
			st = afterWait(st)
		}
		return f.release(n, st)
	})
}

// dereference notes the responses that n would panic on if they were nil.
func (f *flow) dereference(n ast.Node, st state) state {
	if has(all[*ast.FuncLit](n)) || some(all[*ast.BinaryExpr](n), func(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }) {
		return st // it may be evaluated only in part
	}
	for field := range all[*ast.SelectorExpr](n) {
		if v := f.local(field.X); v != nil && isResponse(v.Type()) && !st.vars[v].isNil {
			known := st.vars[v]
			known.notNil = true
			st = st.with(v, known)
		}
	}
	return st
}

// written returns what is known of the value that a write gives.
func (f *flow) written(w write, before state) (value fact) {
	if w.value != nil {
		value = f.eval(w.value, before)
	}
	value.fresh = isError(f.info.TypeOf(w.target))
	return value
}

// forget drops what is known of the variables that n may write to.
func (f *flow) forget(n ast.Node, st state) state {
	for _, w := range writes(n) {
		st = st.with(f.local(w.target), fact{})
	}
	return st
}

// bind gives the operation's results the values of the outcome.
func (f *flow) bind(st state) state {
	failed := f.outcome.status == 0
	for _, v := range f.resultsOf(f.outcome.call) {
		switch {
		case v == nil:
		case isError(v.Type()):
			st = st.with(v, fact{isNil: !failed, notNil: failed, cause: failed, fresh: true})
		case isBool(v.Type()):
			st = st.with(v, f.outcome.verdict)
		case isResponse(v.Type()):
			st = st.with(v, fact{isNil: failed, notNil: !failed, number: int64(f.outcome.status), exact: !failed})
		}
	}
	return st
}

// release notes the responses that n closes, at once or by defer, and the
// transactions that it ends at once.
func (f *flow) release(n ast.Node, st state) state {
	_, deferred := n.(*ast.DeferStmt)
	for call := range all[*ast.CallExpr](n) {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		v, name := f.root(method.X), method.Sel.Name
		if v != nil && (name == "Close" && isResponse(v.Type()) || (name == "Rollback" || name == "Commit") && !deferred) {
			known := st.vars[v]
			known.released = true
			st = st.with(v, known)
		}
	}
	return st
}

// resultsOf returns the variables that a call's results are assigned to, with
// nil for each other target.
func (s *source) resultsOf(call *ast.CallExpr) []*types.Var {
	var vars []*types.Var
	if assign, ok := s.parent(call).(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
		for _, target := range assign.Lhs {
			vars = append(vars, s.local(target))
		}
	}
	return vars
}

// resultOf returns the first of those variables whose type passes a test, or nil.
func (s *source) resultOf(call *ast.CallExpr, test func(types.Type) bool) *types.Var {
	for _, v := range s.resultsOf(call) {
		if v != nil && test(v.Type()) {
			return v
		}
	}
	return nil
}
