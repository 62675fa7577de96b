package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/site"
)

// rewindRequest gives a request that was made before the retry a fresh body
// before each send.
//
//	if err := backoff.Rewind(req); err != nil {
//		return nil, err
//	}
//	resp, err := client.Do(req)
func rewindRequest(d *draft) string {
	send, r := d.drainingCall()
	if send == nil {
		return ""
	}
	req, at := d.requestOf(send), d.before(send)
	if req == nil || holds(r.span, req.Pos()) || len(d.writesToItself(r.repeated(), req)) > 0 ||
		!d.sees(at, req) || !holds(r.span, at.pos()) || d.callsHelper(r.repeated(), "Rewind") {
		return ""
	}
	rewind := d.backoff(at.pos(), "Rewind") + "(" + req.Name() + ")"
	checked := func() string { return ifThen("err := "+rewind+"; err != nil", d.returnError(at, "err")) }

	switch c := d.counterOf(r.loop); {
	case d.hasBodyInMemory(req) && r.canReturn(at):
		d.put(at, leaving, checked())
	case d.hasBodyInMemory(req):
		d.put(at, leaving, "_ = "+rewind+" // cannot fail for a body in memory")
	case req.Kind() == types.ParamVar && c != nil && r.canReturn(at) && !d.isRoundTrip(r.fn):
		// A body that cannot be read again must still be sent once.
		d.put(at, leaving, ifThen(d.count(c, at, 0)+" > "+strconv.FormatInt(c.first, 10), checked()))
	default:
		return ""
	}
	return "Rewind the request's body for each attempt"
}

// drainingCall returns the one call that reads the body, and the round or the
// callback that it is in.
func (d *draft) drainingCall() (*ast.CallExpr, *round) {
	if d.site.Drained == nil || d.site.Form == site.Recursion || d.site.Form == site.Client {
		return nil, nil
	}
	sends := d.sendsOf(d.site.Drained.Rounds)
	if len(sends) != 1 || sends[0] == d.site.Syntax {
		return nil, nil
	}
	r := d.round()
	if r == nil || r.fn != d.functionOf(sends[0]) {
		r = d.bodyRound(d.functionOf(sends[0]))
	}
	return sends[0], r
}

// isRoundTrip reports whether a function is a transport's, which must leave its
// request as it is.
func (s *source) isRoundTrip(f function) bool {
	decl, ok := f.node.(*ast.FuncDecl)
	return ok && decl.Recv != nil && decl.Name.Name == "RoundTrip"
}

// hasBodyInMemory reports whether http.NewRequest has given a request a GetBody.
func (s *source) hasBodyInMemory(req *types.Var) bool {
	made := s.newRequestOf(req)
	if made == nil || slices.ContainsFunc(s.writesTo(s.topLevel(made), req), func(w write) bool {
		field, ok := w.target.(*ast.SelectorExpr)
		return ok && (field.Sel.Name == "Body" || field.Sel.Name == "GetBody")
	}) {
		return false
	}
	return isInMemory(s.info.TypeOf(made.Args[len(made.Args)-1]))
}

func isInMemory(t types.Type) bool {
	return isPointerTo(t, "bytes", "Buffer") || isPointerTo(t, "bytes", "Reader") || isPointerTo(t, "strings", "Reader")
}

// rebuildReader makes a new reader for each attempt. A stream of unknown length
// has no fix: to buffer it is for its owner to decide.
//
//	http.Post(url, kind, &buf)  =>  http.Post(url, kind, bytes.NewReader(buf.Bytes()))
func rebuildReader(d *draft) string {
	send, r := d.drainingCall()
	if send == nil {
		return ""
	}
	if req := d.requestOf(send); req != nil {
		if send = d.newRequestOf(req); send == nil || !holds(r.span, send.Pos()) {
			return ""
		}
	}
	var body ast.Expr
	for _, arg := range send.Args {
		if isInMemory(d.info.TypeOf(arg)) {
			if body != nil {
				return ""
			}
			body = arg
		}
	}
	named := body
	if address, ok := body.(*ast.UnaryExpr); ok && address.Op == token.AND {
		named = address.X
	}
	v := d.local(named)
	if v == nil || holds(r.span, v.Pos()) || len(d.mentions(r.repeated(), v)) != 1 {
		return ""
	}

	switch def, ok := d.definition(v); {
	case ok && d.canRemake(v, def, r, d.before(send)):
		d.remove(def.node.(ast.Stmt))
		d.replace(body.Pos(), body.End(), d.text(def.value))
	case isPointerTo(d.info.TypeOf(body), "bytes", "Buffer") && d.takesReader(send, body) && d.isUsedOnce(v):
		d.replace(body.Pos(), body.End(), d.std(body.Pos(), "bytes", "NewReader")+"("+v.Name()+".Bytes())")
	default:
		return ""
	}
	return "Make a new reader of the body for each attempt"
}

// canRemake reports whether the only use of "v := bytes.NewReader(data)" can be
// replaced by that call.
func (d *draft) canRemake(v *types.Var, def write, r *round, at point) bool {
	call := d.callTo(def.value, "bytes.NewReader", "bytes.NewBuffer", "bytes.NewBufferString", "strings.NewReader")
	assign, ok := def.node.(*ast.AssignStmt)
	if call == nil || !ok || len(assign.Lhs) != 1 || d.statementOf(assign) != assign || len(d.mentions(d.topLevel(call), v)) != 1 {
		return false
	}
	for _, w := range writes(d.topLevel(call)) {
		if root := d.root(w.target); w.node.Pos() > call.End() && len(d.mentions(call, root)) > 0 {
			return false
		}
	}
	return d.isPure(call.Args[0]) && d.canMove(call, at) && d.isSteady(call, r.repeated())
}

// isUsedOnce reports whether a buffer is made for this retry alone. One that is
// filled again may count on having been drained.
func (d *draft) isUsedOnce(buffer *types.Var) bool {
	start, repeated := d.retryStart()
	decl := d.nodeAt(buffer.Pos())
	if start == nil || buffer.Kind() != types.LocalVar || d.functionOf(decl) != d.functionOf(start) ||
		d.innermostTarget(decl, token.CONTINUE) != d.innermostTarget(d.parent(start), token.CONTINUE) ||
		len(d.mentions(extent{repeated.End(), d.topLevel(start).End()}, buffer)) > 0 {
		return false
	}
	return !slices.ContainsFunc(d.writesToItself(d.topLevel(start), buffer), func(w write) bool {
		switch value := w.value.(type) {
		case nil:
			_, assigned := w.node.(*ast.AssignStmt)
			return assigned
		case *ast.CallExpr:
			return !d.info.Types[value.Fun].IsBuiltin() && d.callTo(value, "bytes.NewBuffer", "bytes.NewBufferString") == nil
		}
		return !has(all[*ast.CompositeLit](w.value))
	})
}

// takesReader reports whether an argument's parameter is an io.Reader.
func (s *source) takesReader(call *ast.CallExpr, arg ast.Expr) bool {
	signature, ok := s.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	i := slices.Index(call.Args, arg)
	return ok && i < signature.Params().Len() && isNamed(signature.Params().At(i).Type(), "io", "Reader")
}
