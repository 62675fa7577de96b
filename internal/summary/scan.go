package summary

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A unit is a function declaration or the initialiser of package-level
// variables, with the function literals inside it.
type unit struct {
	syntax  ast.Node
	objects []types.Object
	init    *types.Initializer
	size    int // in identifiers

	// effects is what a caller sees; spawned is what happens in goroutines.
	effects, spawned known.Effects
	uses, users      []*unit
	// configures is set when the unit mentions a field that a retry may read.
	configures bool
	// repeating holds its loops, gotos and variables bound to function literals.
	repeating []ast.Node
	// candidate is set when the unit itself holds something that may be a retry.
	candidate bool
	// cycle identifies the recursive cycle that the unit is in, if any.
	cycle *unit
}

// A scanner finds the effects of every function in one pass over the typed
// syntax, which is far cheaper than building SSA.
type scanner struct {
	pkg  *types.Package
	info *types.Info
	// foreign gives the effects of another package's function or variable.
	foreign func(known.Symbol) known.Effects

	units    []*unit
	byObject map[types.Object]*unit
	cache    map[types.Object]known.Effects
	literals map[ast.Node]known.Effects
	// candidates holds the loops, gotos and recursive functions worth a walk.
	candidates map[ast.Node]bool
}

func (sc *scanner) scan(files []*ast.File) {
	sc.byObject = map[types.Object]*unit{}
	sc.cache = map[types.Object]known.Effects{}
	sc.literals = map[ast.Node]known.Effects{}
	sc.candidates = map[ast.Node]bool{}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && !isCgoStub(decl) {
				sc.add(&unit{syntax: decl, objects: []types.Object{sc.info.Defs[decl.Name]}})
			}
		}
	}
	for _, init := range sc.info.InitOrder {
		u := &unit{syntax: init.Rhs, init: init}
		for _, v := range init.Lhs {
			u.objects = append(u.objects, v)
		}
		sc.add(u)
	}
	for _, u := range sc.units {
		sc.visit(u, u.syntax, &u.effects)
		sc.dropStateMachine(u)
	}
	sc.propagate()
	sc.findCycles()
	for _, u := range sc.units {
		sc.findCandidates(u)
	}
	sc.propagate()
}

// isCgoStub reports whether cgo wrote the function to call one in C. C sets its
// results, so its body, which seems to return zeros, would mislead.
func isCgoStub(decl *ast.FuncDecl) bool {
	return decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:cgo_unsafe_args" })
}

func (sc *scanner) add(u *unit) {
	sc.units = append(sc.units, u)
	for _, obj := range u.objects {
		sc.byObject[obj] = u
	}
}

// visit adds the direct effects of the syntax at root to effects.
func (sc *scanner) visit(u *unit, root ast.Node, effects *known.Effects) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			u.size++
			sc.mention(u, sc.info.Uses[n], effects)
		case *ast.CallExpr:
			*effects |= sc.valueCallEffects(n)
		case *ast.GoStmt:
			sc.visit(u, n.Call, &u.spawned)
			return false
		case *ast.ForStmt, *ast.RangeStmt:
			u.repeating = append(u.repeating, n)
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				u.repeating = append(u.repeating, n)
			}
		case *ast.AssignStmt:
			if _, ok := n.Rhs[0].(*ast.FuncLit); ok && n.Tok == token.ASSIGN {
				u.repeating = append(u.repeating, n)
			}
		}
		return true
	})
}

// maxBackwardGotos is the most that a function written by hand has. More make
// a generated state machine, where each would cost a pass over all the rest.
const maxBackwardGotos = 32

func (sc *scanner) dropStateMachine(u *unit) {
	others := slices.DeleteFunc(slices.Clone(u.repeating), func(n ast.Node) bool {
		jump, ok := n.(*ast.BranchStmt)
		return ok && sc.info.Uses[jump.Label].Pos() < jump.Pos()
	})
	if len(u.repeating)-len(others) > maxBackwardGotos {
		u.repeating = others
	}
}

func (sc *scanner) mention(u *unit, obj types.Object, effects *known.Effects) {
	switch o := obj.(type) {
	case *types.Func:
		obj = o.Origin()
	case *types.Var:
		if o.IsField() {
			u.configures = u.configures || followedField(o)
		}
		if o.Kind() != types.PackageVar {
			return
		}
		u.configures = u.configures || followed(o.Type())
	default:
		return
	}
	*effects |= sc.effectsOf(obj)
	// A goroutine's effects are not its starter's.
	if used := sc.byObject[obj]; used != nil && effects != &u.spawned {
		u.uses = append(u.uses, used)
		used.users = append(used.users, u)
	}
}

// followed reports whether the walk looks up what a field or variable of this
// type was set to.
func followed(t types.Type) bool {
	switch classify(t) {
	case ir.Signature, ir.Duration, ir.Float, ir.Client, ir.TimeChan:
		return true
	}
	if options, ok := t.(*types.Slice); ok {
		t = options.Elem()
	}
	return known.LibraryOf(typeSymbol(t).Pkg) != nil
}

// followedField is followed for a field, which may also be a library's setting.
func followedField(field *types.Var) bool {
	return followed(field.Type()) || field.Pkg() != nil && known.LibraryOf(field.Pkg().Path()) != nil
}

// effectsOf returns the effects of a function, or of a variable's initialiser.
// For this package's own, the answer is complete only after propagation.
func (sc *scanner) effectsOf(obj types.Object) known.Effects {
	effects, ok := sc.cache[obj]
	if !ok {
		effects = sc.declaredEffects(obj)
		sc.cache[obj] = effects
	}
	if u := sc.byObject[obj]; u != nil {
		effects |= u.effects
	}
	return effects
}

func (sc *scanner) declaredEffects(obj types.Object) known.Effects {
	symbol := symbolOf(obj)
	effects, described := known.EffectsOf(describedAs(symbol, obj))
	if described || obj.Pkg() == nil {
		return effects
	}
	if fn, ok := obj.(*types.Func); ok {
		if recv := fn.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			return dynamicEffects(fn.Name(), fn.Signature())
		}
	}
	return sc.foreign(symbol)
}

// callee returns the declared function that a call names, if it names one.
func (sc *scanner) callee(call *ast.CallExpr) types.Object {
	fun := ast.Unparen(call.Fun)
	switch index := fun.(type) {
	case *ast.IndexExpr:
		fun = index.X
	case *ast.IndexListExpr:
		fun = index.X
	}
	switch fun := fun.(type) {
	case *ast.Ident:
		return sc.info.Uses[fun]
	case *ast.SelectorExpr:
		return sc.info.Uses[fun.Sel]
	}
	return nil
}

// valueCallEffects returns the effects of a call if it is of a func value.
func (sc *scanner) valueCallEffects(call *ast.CallExpr) known.Effects {
	switch callee := sc.callee(call).(type) {
	case *types.Func, *types.Builtin, *types.TypeName:
		return 0
	case *types.Var:
		if callee.Name() == "GetBody" && callee.Pkg().Path() == "net/http" {
			return 0
		}
	}
	if _, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		return 0
	}
	if tv := sc.info.Types[call.Fun]; tv.IsValue() {
		if sig, ok := tv.Type.Underlying().(*types.Signature); ok {
			return dynamicEffects("", sig)
		}
	}
	return 0
}

// propagate gives each unit the effects of those it uses.
func (sc *scanner) propagate() {
	queue := append([]*unit(nil), sc.units...)
	for len(queue) > 0 {
		u := queue[0]
		queue = queue[1:]
		for _, user := range u.users {
			if u.effects&^user.effects != 0 {
				user.effects |= u.effects
				queue = append(queue, user)
			}
		}
	}
}

// maxCycle is the most functions that a retry is taken to recurse through.
// Larger cycles are interpreters and tree walks, or clients that fetch a token
// through themselves.
const maxCycle = 6

// recursesDirectly reports whether a remote operation calls itself, or calls a
// function that calls it back.
func (u *unit) recursesDirectly() bool {
	return u.effects.Has(known.Remote) && slices.ContainsFunc(u.uses, func(used *unit) bool {
		return used == u || len(used.uses) <= smallUnit && slices.Contains(used.uses, u)
	})
}

// findCycles marks the small recursive cycles among fallible functions, by
// Tarjan's algorithm.
func (sc *scanner) findCycles() {
	const done = -1
	order := map[*unit]int{}
	var stack []*unit
	var visit func(u *unit) int
	visit = func(u *unit) int {
		own, base := len(order)+1, len(stack)
		low, selfCall := own, false
		order[u] = own
		stack = append(stack, u)
		for _, used := range u.uses {
			selfCall = selfCall || used == u
			switch seen := order[used]; {
			case seen == 0 && used.effects.Has(known.Remote|known.Opaque):
				low = min(low, visit(used))
			case seen > 0:
				low = min(low, seen)
			}
		}
		if low == own {
			members := stack[base:]
			for _, member := range members {
				order[member] = done
				if len(members) <= maxCycle && (len(members) > 1 || selfCall) || member.recursesDirectly() {
					member.cycle = u
				}
			}
			stack = stack[:base]
		}
		return low
	}
	for _, u := range sc.units {
		if order[u] == 0 && u.effects.Has(known.Remote|known.Opaque) {
			visit(u)
		}
	}
}
