package fix

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// expandPost spells out a Post or PostForm, which has no place for a header.
//
//	req, err := http.NewRequest(http.MethodPost, url, body)
//	if err != nil {
//		return nil, err
//	}
//	req.Header.Set("Content-Type", contentType)
//	req.Header.Set("Idempotency-Key", key)
//	resp, err := client.Do(req)
func (d *draft) expandPost(post *ast.CallExpr, key string) bool {
	stmt, at := d.statementOf(post), d.before(post)
	method, ok := post.Fun.(*ast.SelectorExpr)
	if !ok || !d.isSend(post) || !strings.HasPrefix(method.Sel.Name, "Post") || len(post.Args) < 2 || !d.isFirstEvaluated(post, stmt) ||
		!d.isPure(method.X) || len(d.comments(stmt.Pos(), post.End())) > 0 {
		return false
	}
	r := d.round()
	if r == nil {
		r = d.bodyRound(d.functionOf(post))
	}
	if !r.canReturn(at) {
		return false
	}
	client := d.text(method.X)
	if d.callee(post).Signature().Recv() == nil {
		client += ".DefaultClient"
	}
	contentType := `"application/x-www-form-urlencoded"`
	if method.Sel.Name == "PostForm" {
		d.spoiled = d.spoiled || !isNamed(d.info.TypeOf(post.Args[1]), "net/url", "Values") || !isPrimary(post.Args[1])
		d.surround(post.Args[1], d.std(post.Pos(), "strings", "NewReader")+"(", ".Encode())")
	} else {
		d.spoiled = d.spoiled || !d.isPure(post.Args[1])
		contentType = d.text(post.Args[1])
		d.replace(post.Args[0].End(), post.Args[1].End(), "")
	}

	req, err := d.newNameIn(at.owner, "req", "postReq"), d.errorNameBefore(post)
	d.spoiled = d.spoiled || d.isJumpedOver(at)
	d.replace(stmt.Pos(), post.Lparen+1, req+", "+err+" := "+d.std(post.Pos(), "net/http", "NewRequest")+"("+d.std(post.Pos(), "net/http", "MethodPost")+", ")
	d.replace(post.Rparen, post.End(), strings.ReplaceAll(strings.Join([]string{
		")",
		ifThen(err+" != nil", d.returnError(at, err)),
		req + `.Header.Set("Content-Type", ` + contentType + ")",
		setKey(req, key),
		d.between(stmt.Pos(), post.Pos()) + client + ".Do(" + req + ")",
	}, "\n"), "\n", "\n"+d.indent(stmt.Pos())))
	return true
}

func isPrimary(e ast.Expr) bool {
	switch e.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		return false
	}
	return true
}

// isFirstEvaluated reports whether a statement does nothing before a call, and
// always makes it.
func (s *source) isFirstEvaluated(call *ast.CallExpr, stmt ast.Stmt) bool {
	switch parent := s.parent(call).(type) {
	case *ast.ReturnStmt:
		return parent == stmt && len(parent.Results) == 1
	case *ast.AssignStmt:
		guard, _ := stmt.(*ast.IfStmt)
		return (parent == stmt || guard != nil && guard.Init == parent) && !slices.ContainsFunc(parent.Lhs, func(e ast.Expr) bool { return !s.isPure(e) })
	}
	return false
}

// errorNameBefore returns a name for an error that is declared just before a call's
// statement: the call's own, if that statement declares it beside something else.
func (d *draft) errorNameBefore(call *ast.CallExpr) string {
	stmt := d.statementOf(call)
	if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
		resp, err := d.resultOf(call, isResponse), d.resultOf(call, isError)
		if resp != nil && err != nil && holds(assign, resp.Pos()) && !d.spells(call, err.Name()) {
			return err.Name()
		}
	}
	return d.newNameIn(d.parent(stmt), "err", "reqErr")
}
