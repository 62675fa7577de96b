package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

const (
	keyTitle   = "Send one idempotency key with every attempt (the server must honour it)"
	keyComment = "// A retry is safe only if the server honours this key."
)

// addKey gives all attempts of a request the same Idempotency-Key header.
func addKey(d *draft) string {
	fault := d.site.Unkeyed
	if fault == nil || fault.Request.Key != walk.NoKey || d.site.Form == site.Client {
		return ""
	}
	start, repeated := d.retryStart()
	sends := d.sendsOf(fault.Rounds)
	if start == nil || len(sends) != 1 {
		return "" // different requests must not share a key
	}
	send, at := sends[0], d.before(start)
	newKey := d.backoff(at.pos(), "NewIdempotencyKey") + "()"
	req := d.requestOf(send)
	switch {
	case req != nil && !d.ownsHeader(req):
		return ""
	case req != nil && !holds(repeated, req.Pos()) && len(d.writesToItself(repeated, req)) == 0:
		d.spoiled = d.spoiled || !d.sees(at, req)
		d.put(at, leaving, keyComment, setKey(req.Name(), newKey))
		return keyTitle
	}

	// Within an inner loop, each send may be of another request.
	if loop := d.innermostTarget(send, token.CONTINUE); loop != nil && loop != start && holds(repeated, loop.Pos()) {
		return ""
	}
	key := d.newName(start, "idempotencyKey")
	d.declare(start, leaving, keyComment, key+" := "+newKey)
	switch {
	case req != nil && d.sees(d.before(send), req):
		d.put(d.before(send), releasing, setKey(req.Name(), key))
	case req != nil || !d.expandPost(send, key):
		return ""
	}
	return keyTitle
}

func setKey(req, key string) string { return req + `.Header.Set("Idempotency-Key", ` + key + ")" }

// retryStart returns the statement that makes the first attempt and a node that
// holds all that is repeated. It returns nil for a recursion, which has no "before".
func (d *draft) retryStart() (start ast.Stmt, repeated ast.Node) {
	if r := d.round(); r != nil {
		if r.head == nil {
			return nil, nil
		}
		return r.head, r.repeated()
	}
	call, ok := d.site.Syntax.(*ast.CallExpr)
	start = d.statementOf(d.site.Syntax)
	if !ok || start == nil || !d.isUnconditional(call) {
		return nil, nil
	}
	return start, call
}

// sendsOf returns the calls within the site that send the rounds' requests, or
// are handed them. It returns nil if one is made and sent elsewhere.
func (d *draft) sendsOf(rounds []*walk.Path) (found []*ast.CallExpr) {
	for _, p := range rounds {
		op := p.Operation
		if p.Statuses != 0 && p.Responder != nil {
			op = p.Responder
		}
		var send *ast.CallExpr
		for _, pos := range op.Trail {
			if holds(d.site.Syntax, pos) {
				send = d.callAt(pos)
			}
		}
		if send == nil || !d.isUnconditional(send) {
			return nil
		}
		if !slices.Contains(found, send) {
			found = append(found, send)
		}
	}
	return found
}

// isUnconditional reports whether a call is made once whenever its statement runs,
// so that code put before the statement may assume what the call does.
func (s *source) isUnconditional(call *ast.CallExpr) bool {
	stmt := s.statementOf(call)
	for n := ast.Node(call); n != stmt; n = s.parent(n) {
		switch parent := s.parent(n).(type) {
		case *ast.IfStmt:
			if n == parent.Else {
				return false
			}
		case *ast.BinaryExpr:
			if n == parent.Y && (parent.Op == token.LAND || parent.Op == token.LOR) {
				return false
			}
		case *ast.ForStmt, *ast.CaseClause, *ast.LabeledStmt:
			return false
		}
	}
	return true
}

// requestOf returns the variable whose request a call is given, or nil.
func (s *source) requestOf(send *ast.CallExpr) *types.Var {
	for _, arg := range send.Args {
		if call := s.callTo(arg, "(*net/http.Request).WithContext"); call != nil {
			arg = call.Fun.(*ast.SelectorExpr).X // the copy shares the header
		}
		if v := s.local(arg); v != nil && isRequest(v.Type()) {
			return v
		}
	}
	return nil
}

// writesToItself is writesTo without the writes to fields and elements.
func (s *source) writesToItself(n ast.Node, v *types.Var) []write {
	return slices.DeleteFunc(s.writesTo(n, v), func(w write) bool { return s.variable(w.target) != v })
}

// newRequestOf returns the one call of http.NewRequest that a local variable's
// requests come from, or nil.
func (s *source) newRequestOf(req *types.Var) (made *ast.CallExpr) {
	if req.Kind() != types.LocalVar {
		return nil
	}
	for _, w := range s.writesToItself(s.topLevel(s.nodeAt(req.Pos())), req) {
		switch n := w.node.(type) {
		case *ast.ValueSpec:
			if n.Values == nil {
				continue
			}
		case *ast.AssignStmt:
			if call := s.callTo(n.Rhs[0], "(*net/http.Request).WithContext"); call != nil && s.root(call.Fun) == req {
				continue
			}
			if call := s.callTo(n.Rhs[0], "net/http.NewRequest", "net/http.NewRequestWithContext"); call != nil && made == nil {
				made = call
				continue
			}
		}
		return nil
	}
	return made
}

// ownsHeader reports whether a request has a header that is its own to change. In
// a map that others share, the key would make their requests look like repeats.
func (s *source) ownsHeader(req *types.Var) bool {
	made := s.newRequestOf(req)
	return made != nil && !slices.ContainsFunc(s.writesTo(s.topLevel(made), req), func(w write) bool {
		field, ok := w.target.(*ast.SelectorExpr)
		_, literal := w.value.(*ast.CompositeLit)
		return ok && field.Sel.Name == "Header" && !literal
	})
}

// hoistKey makes a key once, instead of in each attempt.
func hoistKey(d *draft) string {
	fault := d.site.Unkeyed
	if fault == nil || fault.Request.Key != walk.FreshKey || d.site.Form == site.Client {
		return ""
	}
	start, repeated := d.retryStart()
	if start == nil {
		return ""
	}
	keys := d.keysIn(repeated)
	if len(keys) != 1 {
		return ""
	}
	value, at := keys[0], d.before(start)
	def, named := d.definition(d.local(value))
	if named {
		value = def.value
	}
	if loop := d.innermostTarget(value, token.CONTINUE); loop != nil && loop != start && holds(repeated, loop.Pos()) ||
		!holds(repeated, value.Pos()) || d.isPure(value) || !d.canMove(value, at) || !d.isSteady(value, repeated) {
		return ""
	}

	if v := d.local(keys[0]); named && d.canMoveDefinition(v, def, at) {
		d.remove(def.node.(ast.Stmt))
		d.declare(start, leaving, keyComment, d.text(def.node))
	} else {
		key := d.newName(start, "idempotencyKey")
		d.replace(value.Pos(), value.End(), key)
		d.declare(start, leaving, keyComment, key+" := "+d.text(value))
	}
	return "Make the idempotency key once, before the first attempt (the server must honour it)"
}

// canMoveDefinition reports whether "v := value" can move out to a point without
// taking the name from anything else.
func (s *source) canMoveDefinition(v *types.Var, def write, to point) bool {
	assign, ok := def.node.(*ast.AssignStmt)
	return ok && len(assign.Lhs) == 1 && s.statementOf(assign) == assign && len(statements(s.parent(assign))) > 1 &&
		!some(all[*ast.Ident](s.topLevel(to.owner)), func(id *ast.Ident) bool {
			return id.Name == v.Name() && s.isScoped(id) && s.info.ObjectOf(id) != v
		})
}

// keysIn returns the values that n gives to a header, entry or field named as a key is.
func (s *source) keysIn(n ast.Node) (found []ast.Expr) {
	add := func(name string, value ast.Expr) {
		if value != nil && (known.IsKeyName(name) || slices.ContainsFunc(s.config.KeyHeaders, func(header string) bool { return known.Fold(header) == known.Fold(name) })) {
			found = append(found, value)
		}
	}
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name := calledName(n); len(n.Args) == 2 && (name == "Set" || name == "Add") {
				add(s.stringOf(n.Args[0]), n.Args[1])
			}
		case *ast.KeyValueExpr:
			if _, whole := n.Value.(*ast.CompositeLit); !whole {
				add(strings.Trim(s.text(n.Key), "\"`"), n.Value)
			}
		}
	}
	for _, w := range writes(n) {
		if _, whole := w.value.(*ast.CompositeLit); whole {
			continue // a slice that every attempt would share
		}
		switch target := w.target.(type) {
		case *ast.SelectorExpr:
			add(target.Sel.Name, w.value)
		case *ast.IndexExpr:
			add(s.stringOf(target.Index), w.value)
		}
	}
	return found
}
