package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return t != nil && types.Identical(t, errorType) }

func isNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == pkg
}

func isPointerTo(t types.Type, pkg, name string) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && isNamed(pointer.Elem(), pkg, name)
}

func isDuration(t types.Type) bool { return isNamed(t, "time", "Duration") }
func isContext(t types.Type) bool  { return isNamed(t, "context", "Context") }
func isRequest(t types.Type) bool  { return isPointerTo(t, "net/http", "Request") }
func isResponse(t types.Type) bool { return isPointerTo(t, "net/http", "Response") }
func isBool(t types.Type) bool     { return t != nil && types.Identical(t, types.Typ[types.Bool]) }
func isInt(t types.Type) bool      { return t != nil && types.Identical(t, types.Typ[types.Int]) }

// callee returns the function or method that a call names, or nil.
func (s *source) callee(call *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(s.info, call).(*types.Func)
	return fn
}

// callTo returns e if it calls one of the functions, which are spelled as by
// types.Func.FullName.
func (s *source) callTo(e ast.Expr, names ...string) *ast.CallExpr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && s.callee(call) != nil && slices.Contains(names, s.callee(call).FullName()) {
		return call
	}
	return nil
}

// callsHelper reports whether n holds a call of one of the helper's functions.
func (s *source) callsHelper(n ast.Node, name string) bool {
	return some(all[*ast.CallExpr](n), func(call *ast.CallExpr) bool { return s.callTo(call, s.helper.Path+"."+name) != nil })
}

// calledName returns the last name of the function that a call is of.
func calledName(call *ast.CallExpr) string {
	switch fun := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	}
	return ""
}

// variable returns the variable that e is the name of, or nil.
func (s *source) variable(e ast.Expr) *types.Var {
	id, _ := ast.Unparen(e).(*ast.Ident)
	if id == nil || id.Name == "_" {
		return nil
	}
	v, _ := s.info.ObjectOf(id).(*types.Var)
	return v
}

// local is like variable, but for a function's own variables only.
func (s *source) local(e ast.Expr) *types.Var {
	if v := s.variable(e); v != nil && v.Kind() != types.PackageVar && !v.IsField() {
		return v
	}
	return nil
}

// root returns the variable that a chain of selections starts from, or nil.
func (s *source) root(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if s.info.Selections[e] == nil {
			return s.variable(e.Sel)
		}
		return s.root(e.X)
	case *ast.IndexExpr:
		return s.root(e.X)
	case *ast.StarExpr:
		return s.root(e.X)
	}
	return s.variable(e)
}

func (s *source) isNil(e ast.Expr) bool { return s.info.Types[e].IsNil() }

// mentions returns the uses of a variable within n.
func (s *source) mentions(n ast.Node, v *types.Var) []*ast.Ident {
	if v == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.spellings(n, v.Name())), func(id *ast.Ident) bool { return s.info.Uses[id] != v })
}

// A write is a statement or expression that may change a variable or a part of it.
type write struct {
	node   ast.Node
	target ast.Expr
	// value is set for a plain assignment of one value to the target.
	value ast.Expr
}

// writes returns the writes within n. Taking an address counts as one.
func writes(n ast.Node) []write {
	var found []write
	add := func(n ast.Node, targets, values []ast.Expr) {
		for i, target := range targets {
			w := write{node: n, target: target}
			if len(values) == len(targets) {
				w.value = values[i]
			}
			if target != nil {
				found = append(found, w)
			}
		}
	}
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				add(n, n.Lhs, n.Rhs)
			} else {
				add(n, n.Lhs, nil)
			}
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, name := range n.Names {
				names = append(names, name)
			}
			add(n, names, n.Values)
		case *ast.IncDecStmt:
			add(n, []ast.Expr{n.X}, nil)
		case *ast.RangeStmt:
			add(n, []ast.Expr{n.Key, n.Value}, nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				add(n, []ast.Expr{n.X}, nil)
			}
		}
	}
	return found
}

// writesTo returns the writes within n to a variable or a part of it.
func (s *source) writesTo(n ast.Node, v *types.Var) []write {
	return slices.DeleteFunc(writes(n), func(w write) bool { return v == nil || s.root(w.target) != v })
}

// definition returns the only write to a local variable, if that gives it a value.
func (s *source) definition(v *types.Var) (write, bool) {
	if v == nil || v.Kind() != types.LocalVar || !holds(s.file, v.Pos()) {
		return write{}, false
	}
	found := s.writesTo(s.topLevel(s.nodeAt(v.Pos())), v)
	if len(found) != 1 || found[0].value == nil {
		return write{}, false
	}
	return found[0], true
}

// integer returns the value of an integer constant, or of a local variable that
// is one in all but name.
func (s *source) integer(e ast.Expr) (int64, bool) {
	if value := s.info.Types[e].Value; value != nil {
		return constant.Int64Val(constant.ToInt(value))
	}
	if def, ok := s.definition(s.local(e)); ok && s.info.Types[def.value].Value != nil {
		return s.integer(def.value)
	}
	return 0, false
}

// stringOf returns the value of a string constant, or "".
func (s *source) stringOf(e ast.Expr) string {
	if value := s.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// isPure reports whether evaluating e changes nothing.
func (s *source) isPure(e ast.Expr) bool {
	return !some(all[*ast.UnaryExpr](e), func(u *ast.UnaryExpr) bool { return u.Op == token.ARROW }) &&
		!some(all[*ast.CallExpr](e), func(call *ast.CallExpr) bool {
			fun := s.info.Types[call.Fun]
			return !fun.IsType() && (!fun.IsBuiltin() || !slices.Contains([]string{"len", "min", "max"}, calledName(call)))
		})
}

// isSteady reports whether no variable in e is declared or written within n.
func (s *source) isSteady(e ast.Expr, n ast.Node) bool {
	return !some(all[*ast.Ident](e), func(id *ast.Ident) bool {
		v := s.variable(id)
		return v != nil && !v.IsField() && slices.ContainsFunc(s.writesTo(n, v), func(w write) bool {
			// A write to one field leaves the others as they were.
			return strings.Contains(types.ExprString(e), types.ExprString(w.target))
		})
	})
}

// results returns the types of a function's results, as it spells them.
func (f function) results() []ast.Expr {
	var found []ast.Expr
	if f.typ.Results != nil {
		for _, field := range f.typ.Results.List {
			found = append(found, slices.Repeat([]ast.Expr{field.Type}, max(1, len(field.Names)))...)
		}
	}
	return found
}

func (s *source) returnsError(f function) bool {
	results := f.results()
	return len(results) > 0 && isError(s.info.TypeOf(results[len(results)-1]))
}

// isNewError reports whether e makes an error whose type nobody can test for.
func (s *source) isNewError(e ast.Expr) bool {
	return s.callTo(e, "errors.New", "fmt.Errorf", "github.com/pkg/errors.New", "github.com/pkg/errors.Errorf") != nil
}

// isSentinel reports whether e names a package-level error.
func (s *source) isSentinel(e ast.Expr) bool {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	v := s.variable(e)
	return v != nil && v.Kind() == types.PackageVar && isError(v.Type())
}

// isLog reports whether a statement does nothing but write to a log.
func (s *source) isLog(stmt ast.Stmt) bool {
	expr, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expr.X.(*ast.CallExpr)
	if !ok {
		return false
	}
	name := strings.TrimSuffix(strings.ToLower(calledName(call)), "context")
	for _, verb := range []string{"print", "fprint", "log", "msg", "trace", "debug", "info", "warn", "warning", "error"} {
		if suffix, ok := strings.CutPrefix(name, verb); ok && slices.Contains([]string{"", "f", "ln", "w"}, suffix) {
			return !s.answersClient(call)
		}
	}
	return false
}

// answersClient reports whether a call writes to an HTTP response.
func (s *source) answersClient(call *ast.CallExpr) bool {
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isNamed(s.info.TypeOf(arg), "net/http", "ResponseWriter") })
}

// literals returns the text of the string literals in n, in lower case.
func (s *source) literals(n ast.Node) string {
	var text strings.Builder
	for lit := range all[*ast.BasicLit](n) {
		text.WriteString(strings.ToLower(s.stringOf(lit)) + "\n")
	}
	return text.String()
}
