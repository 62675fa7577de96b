package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

// markInCallback tells the program's own wrapper not to retry a permanent status,
// in the way that the wrapper understands. One that understands none is taught.
func markInCallback(d *draft) string {
	call, ok := d.site.Syntax.(*ast.CallExpr)
	if !ok || d.site.Form != site.Call || !d.retriesPermanentStatus() {
		return ""
	}
	trail := d.responderTrail()
	entry := slices.IndexFunc(trail, func(pos token.Pos) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { _, ok := arg.(*ast.FuncLit); return ok && holds(arg, pos) })
	})
	if entry < 1 {
		return ""
	}
	refusals := d.refusalsOn(trail[entry:])
	if len(refusals) == 0 {
		return ""
	}
	if fn := d.callee(call); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == d.helper.Path {
		ok = d.mark(refusals, d.helperMark)
	} else if wrapper, invoke := d.wrapperAt(trail, entry-1); wrapper == nil {
		ok = false
	} else if wrapper.resultOf(invoke, isBool) != nil {
		ok = d.reverseVerdict(refusals, wrapper, invoke)
	} else if own := d.ownMark(wrapper, invoke); own != nil && refusals[0].depth == 0 {
		ok = d.mark(refusals, own)
	} else {
		ok = (wrapper.source == d.source || wrapper.callsHelper(wrapper.loop, "IsPermanent")) &&
			d.mark(refusals, d.helperMark) && d.stopOnMark(wrapper, invoke)
	}
	if !ok {
		return ""
	}
	return stopTitle
}

// wrapperAt returns the loop that repeats the site's callback, and its call of it.
func (d *draft) wrapperAt(trail walk.Trail, depth int) (*round, *ast.CallExpr) {
	src := d.sourceAt(trail[depth])
	if depth == 0 || src == nil || src.callAt(trail[depth]) == nil {
		return nil, nil
	}
	invoke := src.callAt(trail[depth])
	loop := src.innermostTarget(invoke, token.CONTINUE)
	if loop == nil || src.functionOf(loop) != src.functionOf(invoke) {
		return nil, nil
	}
	r := src.loopRound(loop)
	r.locate(d.site.Paths, depth)
	return r, invoke
}

// reverseVerdict mends a callback that says with a bool whether to try again.
//
//	return true, err  =>  return !backoff.PermanentStatus(resp.StatusCode), err
func (d *draft) reverseVerdict(refusals []refusal, wrapper *round, invoke *ast.CallExpr) bool {
	index := slices.Index(wrapper.resultsOf(invoke), wrapper.resultOf(invoke, isBool))
	for _, f := range refusals {
		if f.depth > 0 {
			return false
		}
		at, verdict := d.before(f.stmt), f.stmt.Results[index]
		again := d.eval(verdict, state{})
		if !again.exact || !d.sees(at, f.resp) {
			return false
		}
		if t := wrapper.follow(query{}, outcome{call: invoke, verdict: truth(again.number == 0)}); t.lost || len(t.edges) > 0 {
			return false // the bool means something else
		}
		test := d.isPermanent(at, f.resp.Name()+".StatusCode", f.statuses.Has)
		switch {
		case again.number == 0:
		case slices.ContainsFunc(d.deliberate(), f.statuses.Has):
			test = "!(" + test + ")"
		default:
			test = "!" + test
		}
		d.replace(verdict.Pos(), verdict.End(), test)
	}
	return true
}

// ownMark returns the marker of a wrapper that leaves on an error of a type such
// as struct{ error }, or nil.
func (d *draft) ownMark(wrapper *round, invoke *ast.CallExpr) marker {
	err := wrapper.resultOf(invoke, isError)
	for guard := range direct[*ast.IfStmt](wrapper.loop) {
		t := wrapper.testedType(guard, err)
		if t == nil || !endsInJump(guard.Body.List) {
			continue
		}
		prefix := ""
		if pointer, ok := t.(*types.Pointer); ok {
			prefix, t = "&", pointer.Elem()
		}
		if fields, ok := t.Underlying().(*types.Struct); ok && fields.NumFields() == 1 && isError(fields.Field(0).Type()) {
			return func(at point, err string) string { return prefix + d.typeName(t, at) + "{" + err + "}" }
		}
	}
	return nil
}

// testedType returns T for "if errors.As(err, &t)" and "if t, ok := err.(T); ok".
func (s *source) testedType(guard *ast.IfStmt, err *types.Var) types.Type {
	if call := s.callTo(guard.Cond, "errors.As"); call != nil && s.local(call.Args[0]) == err {
		if pointer, ok := s.info.TypeOf(call.Args[1]).(*types.Pointer); ok {
			return pointer.Elem()
		}
	}
	if init, ok := guard.Init.(*ast.AssignStmt); ok && len(init.Lhs) == 2 && s.local(guard.Cond) == s.local(init.Lhs[1]) {
		if assertion, ok := init.Rhs[0].(*ast.TypeAssertExpr); ok && s.local(assertion.X) == err {
			return s.info.TypeOf(assertion.Type)
		}
	}
	return nil
}
