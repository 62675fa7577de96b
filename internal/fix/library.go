package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

// A libraryDraft is the fix of a call that runs a library's retry or builds its
// client. It changes the library's own options.
type libraryDraft struct {
	*draft
	call   *ast.CallExpr
	policy *walk.Policy
	// pkg is the package of the function that is called.
	pkg *types.Package
}

// byLibrary returns a fixer that leaves a site with some fault to its library's.
func byLibrary(hasFault func(*site.Site) bool, fixers map[string]func(libraryDraft) string) fixer {
	return func(d *draft) string {
		s := d.site
		if s.Form < site.Library || !hasFault(s) || s.Repeater.Policy == nil || fixers[s.Repeater.Policy.Library] == nil {
			return ""
		}
		call := s.Syntax.(*ast.CallExpr)
		// In f(g()) the arguments cannot be told apart.
		if d.callee(call) == nil || len(call.Args) == 1 && isTuple(d.info.TypeOf(call.Args[0])) {
			return ""
		}
		title := fixers[s.Repeater.Policy.Library](libraryDraft{d, call, s.Repeater.Policy, d.callee(call).Pkg()})
		d.spoiled = d.spoiled || d.orphansSomething(d.topLevel(call))
		return title
	}
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// lib spells a symbol of the library. The file must import the library already,
// and the version in use must have the symbol.
func (d libraryDraft) lib(at ast.Node, symbol string) string {
	for _, spec := range d.file.Imports {
		if name := d.info.PkgNameOf(spec); name != nil && name.Imported() == d.pkg && d.isVisible(name, at.Pos()) && d.has(symbol) {
			return name.Name() + "." + symbol
		}
	}
	d.spoiled = true
	return ""
}

func (d libraryDraft) has(symbol string) bool { return d.pkg.Scope().Lookup(symbol) != nil }

// amount returns a setting's value, if that is a constant.
func (d libraryDraft) amount(s known.Setting) (time.Duration, bool) {
	return time.Duration(d.policy.Settings[s].Value), d.policy.Settings[s].Constant
}

// isGiven reports whether the program, not the site's own callee, gives a setting.
func (d libraryDraft) isGiven(s known.Setting) bool {
	return d.policy.Given[s].IsValid() && d.policy.Given[s] != d.call.Lparen
}

// giver returns the call, literal, field of a literal or assignment that gave a
// setting, or nil if that is not in this file.
func (d libraryDraft) giver(s known.Setting) ast.Node {
	if !holds(d.file, d.policy.Given[s]) {
		return nil
	}
	n := d.nodeAt(d.policy.Given[s])
	id, ok := n.(*ast.Ident)
	if !ok {
		return n
	}
	if field, ok := d.parent(id).(*ast.SelectorExpr); ok {
		return d.parent(field)
	}
	// A literal may be built in the variable that it initialises.
	for _, w := range writes(d.parent(id)) {
		if lit, ok := w.value.(*ast.CompositeLit); ok && w.target == id {
			return lit
		}
	}
	return nil
}

// option returns the call that gave a setting, if it is of one of the functions.
func (d libraryDraft) option(s known.Setting, names ...string) *ast.CallExpr {
	if call, ok := d.giver(s).(*ast.CallExpr); ok && d.callee(call) != nil && slices.Contains(names, d.callee(call).Name()) &&
		(len(call.Args) != 1 || !isTuple(d.info.TypeOf(call.Args[0]))) {
		return call
	}
	return nil
}

// give makes a setting something else where it was given, or adds its field to
// the literal that lacks it.
func (d libraryDraft) give(s known.Setting, field string, value func(at ast.Node) string) bool {
	var old ast.Expr
	switch n := d.giver(s).(type) {
	case *ast.KeyValueExpr:
		old = n.Value
	case *ast.AssignStmt:
		for _, w := range writes(n) {
			if holds(w.target, d.policy.Given[s]) {
				old = w.value
			}
		}
	case *ast.CallExpr:
		if len(n.Args) == 1 {
			old = n.Args[0]
		}
	case *ast.CompositeLit:
		return d.addField(n, field, value(n))
	}
	// A name may stand for what a caller passes, and that for more than this.
	if old == nil || d.info.Types[old].Value == nil && !d.isLibraryName(old) {
		return false
	}
	d.replace(old.Pos(), old.End(), value(old))
	return true
}

func (d libraryDraft) isLibraryName(e ast.Expr) bool {
	name, ok := e.(*ast.SelectorExpr)
	return ok && d.info.Selections[name] == nil && d.info.Uses[name.Sel].Pkg() == d.pkg
}

func (d *draft) addField(lit *ast.CompositeLit, name, value string) bool {
	if len(lit.Elts) == 0 {
		return false
	}
	last, keyed := lit.Elts[len(lit.Elts)-1].(*ast.KeyValueExpr)
	if keyed {
		d.addAfter(last, name+": "+value)
	}
	return keyed
}

// addAfter adds an element to a list, on a line of its own if the one before it
// ends its line.
func (d *draft) addAfter(element ast.Expr, text string) {
	end := d.lineEnd(element.End())
	if rest, _, _ := strings.Cut(d.between(element.End(), end), "//"); strings.TrimSpace(rest) == "," {
		d.insert(end, "\n"+d.indent(element.Pos())+text+",")
	} else {
		d.insert(element.End(), ", "+text)
	}
}

// addOption passes one more option to the site's call, after all the others.
func (d libraryDraft) addOption(text string) bool {
	d.addAfter(d.call.Args[len(d.call.Args)-1], text)
	return !d.call.Ellipsis.IsValid()
}

// surroundOutside is surround for a second layer. It takes in a byte on either side, so
// that its edits lie outside those of another fix in every driver's order.
func (d *draft) surroundOutside(arg ast.Expr, before, after string) {
	d.replace(arg.Pos()-1, arg.Pos(), d.between(arg.Pos()-1, arg.Pos())+before)
	d.replace(arg.End(), arg.End()+1, after+d.between(arg.End(), arg.End()+1))
}

// rename makes a call one of another function or method of the same package.
func (d *draft) rename(call *ast.CallExpr, name string) {
	fun := call.Fun
	if generic, ok := fun.(*ast.IndexExpr); ok {
		fun = generic.X
	}
	if qualified, ok := fun.(*ast.SelectorExpr); ok {
		d.replace(qualified.Sel.Pos(), qualified.Sel.End(), name)
	} else {
		d.spoiled = true
	}
}

// duration spells a duration in the largest unit that divides it.
func (d *draft) duration(at token.Pos, value time.Duration) string {
	unit, name := time.Nanosecond, "Nanosecond"
	for larger, itsName := range map[time.Duration]string{
		time.Microsecond: "Microsecond", time.Millisecond: "Millisecond", time.Second: "Second", time.Minute: "Minute",
	} {
		if larger > unit && value%larger == 0 {
			unit, name = larger, itsName
		}
	}
	if value == unit {
		return d.std(at, "time", name)
	}
	return strconv.FormatInt(int64(value/unit), 10) + "*" + d.std(at, "time", name)
}

// isOwnSetting reports whether a setting is given in the function that holds the
// site, so that changing it changes no other retry.
func (d libraryDraft) isOwnSetting(n ast.Node) bool {
	return n != nil && d.functionOf(n).node != nil && d.functionOf(n) == d.functionOf(d.call)
}

// reportsFailure reports whether the site's error is returned, or ends the work
// in hand. Where it is not, giving up would look like success.
func (d libraryDraft) reportsFailure() bool {
	switch stmt := d.parent(d.call).(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.AssignStmt:
		err := d.variable(stmt.Lhs[len(stmt.Lhs)-1])
		if err == nil || !isError(err.Type()) {
			return false
		}
		next := d.after(stmt).next()
		if test, ok := d.parent(stmt).(*ast.IfStmt); ok {
			next = test
		}
		switch next := next.(type) {
		case *ast.ReturnStmt:
			return len(d.mentions(next, err)) > 0
		case *ast.IfStmt:
			cond, ok := next.Cond.(*ast.BinaryExpr)
			return ok && cond.Op == token.NEQ && d.variable(cond.X) == err && d.isNil(cond.Y) &&
				endsInJump(next.Body.List) && len(d.mentions(next.Body, err)) > 0
		}
	}
	return false
}

// neededContext spells the context that a new wait must heed, or returns "" if
// there is none or the library has it already.
func (d libraryDraft) neededContext() string {
	if d.site.Form != site.Library || !d.policy.LacksContext() || d.statementOf(d.call) == nil {
		return ""
	}
	r := d.bodyRound(d.functionOf(d.call))
	r.span = d.call
	ctx := r.contextAt(d.before(d.call))
	heeds := func(p *walk.Path) bool { return p.Operation.Context.Has(walk.FromStop) }
	d.spoiled = d.spoiled || ctx == "" && (d.site.HasContext || slices.ContainsFunc(d.site.Rounds, heeds))
	return ctx
}
