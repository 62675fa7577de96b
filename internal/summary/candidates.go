package summary

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// findCandidates marks the constructs of a unit that are worth a walk. It errs
// on the side of marking: the walk decides what they are.
func (sc *scanner) findCandidates(u *unit) {
	if !(u.effects | u.spawned).Has(known.Fallible | known.Waits | known.Callback) {
		return
	}
	mark := func(n ast.Node) {
		sc.candidates[n] = true
		u.candidate = true
		u.effects |= known.Repeats
	}
	if u.cycle != nil && sc.mayRecurseOnFailure(u.syntax) {
		mark(u.syntax)
	}
	for _, n := range u.repeating {
		switch n := n.(type) {
		case *ast.ForStmt:
			body := sc.survey(n)
			if body.mayRetry() {
				mark(n)
			}
			if body.all.Has(known.Stream|known.Opaque) && n.Init == nil && n.Post == nil {
				u.effects |= known.Consumes
			}
		case *ast.RangeStmt:
			if sc.mayCountAttempts(n) && sc.survey(n).mayRetry() {
				mark(n)
			}
		case *ast.BranchStmt:
			if label := sc.info.Uses[n.Label]; label.Pos() < n.Pos() && !sc.candidates[u.syntax] && sc.survey(u.syntax).mayRetry() {
				mark(n)
			}
		case *ast.AssignStmt:
			if lit := n.Rhs[0]; sc.callsItself(lit, n.Lhs[0]) && sc.mayRecurseOnFailure(lit) {
				mark(lit)
			}
		}
	}
}

// mayRecurseOnFailure rules out the many recursive functions that pass every
// error straight up. The failure may be seen in a partner, so a function that
// waits, or that talks to a remote peer, always qualifies.
func (sc *scanner) mayRecurseOnFailure(fn ast.Node) bool {
	body := sc.survey(fn)
	return body.all.Has(known.Waits|known.Remote) || body.handled.Has(known.Opaque) && body.testsError
}

func (sc *scanner) callsItself(lit, variable ast.Expr) bool {
	id, ok := variable.(*ast.Ident)
	if !ok || sc.info.Uses[id] == nil {
		return false
	}
	for n := range ast.Preorder(lit) {
		if call, ok := n.(*ast.CallExpr); ok && sc.callee(call) == sc.info.Uses[id] {
			return true
		}
	}
	return false
}

// mayCountAttempts reports whether the rounds of a range statement may be
// attempts, not items: it ranges over a count, delays, ticks, an iterator, or a
// queue that its body adds to.
func (sc *scanner) mayCountAttempts(loop *ast.RangeStmt) bool {
	var elem types.Type
	switch t := deref(sc.info.TypeOf(loop.X)).Underlying().(type) {
	case *types.Basic:
		return classifyBasic(t) == ir.Int
	case *types.Signature:
		return true
	case *types.Chan:
		return classify(t) == ir.TimeChan || sendsOn(loop.Body, types.ExprString(loop.X))
	case *types.Slice:
		elem = t.Elem()
	case *types.Array:
		elem = t.Elem()
	default:
		return false
	}
	return classify(elem).Numeric()
}

func sendsOn(body ast.Node, channel string) bool {
	for n := range ast.Preorder(body) {
		if send, ok := n.(*ast.SendStmt); ok && types.ExprString(send.Chan) == channel {
			return true
		}
	}
	return false
}

// A survey is what the syntax of a loop or function shows of its calls.
type survey struct {
	all known.Effects
	// handled leaves out the calls whose error is returned at once.
	handled    known.Effects
	ownWait    bool
	testsError bool
}

func (s survey) mayRetry() bool {
	return s.ownWait || s.all.Has(known.Sends) || s.handled.Has(known.Remote|known.Opaque) ||
		s.all.Has(known.Waits) && s.handled.Has(known.Fallible|known.Callback)
}

func (sc *scanner) survey(root ast.Node) survey {
	var s survey
	passedUp := map[ast.Expr]bool{}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			return false
		case *ast.BlockStmt:
			sc.findPassedUp(n.List, passedUp)
		case *ast.CaseClause:
			sc.findPassedUp(n.Body, passedUp)
		case *ast.CommClause:
			sc.findPassedUp(n.Body, passedUp)
		case *ast.FuncLit:
			// Its returns do not leave the loop.
			inner := sc.survey(n.Body)
			s.all |= inner.all
			s.handled |= inner.all
			return n == root
		case *ast.BinaryExpr:
			s.testsError = s.testsError || n.Op == token.EQL && classify(sc.info.TypeOf(n.X)) == ir.Error
		case *ast.UnaryExpr:
			s.ownWait = s.ownWait || n.Op == token.ARROW && classify(sc.info.TypeOf(n.X)) == ir.TimeChan
		case *ast.RangeStmt:
			s.ownWait = s.ownWait || classify(sc.info.TypeOf(n.X)) == ir.TimeChan
		case *ast.CallExpr:
			effects := sc.valueCallEffects(n)
			if callee := sc.callee(n); isDeclared(callee) {
				effects |= sc.effectsOf(origin(callee))
			}
			s.all |= effects
			s.ownWait = s.ownWait || effects.Has(known.Waits) && !effects.Has(known.Fallible)
			s.testsError = s.testsError || len(n.Args) > 0 && sc.isErrorTest(n)
			if !passedUp[n] {
				s.handled |= effects
			}
		}
		return true
	})
	return s
}

func (sc *scanner) isErrorTest(call *ast.CallExpr) bool {
	result := sc.info.TypeOf(call)
	return result != nil && classify(result) == ir.Bool && classify(sc.info.TypeOf(call.Args[0])) == ir.Error
}

func isDeclared(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Func:
		return true
	case *types.Var:
		return obj.Kind() == types.PackageVar
	}
	return false
}

func origin(obj types.Object) types.Object {
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin()
	}
	return obj
}

// findPassedUp records the calls among the statements whose only result is an
// error that is returned at once, or whose other results go unused or are
// certain to be no verdict:
//
//	if err := f(); err != nil { return err }
//	x, err := f()
//	if err != nil { return nil, err }
func (sc *scanner) findPassedUp(stmts []ast.Stmt, passedUp map[ast.Expr]bool) {
	for i, stmt := range stmts {
		test, ok := stmt.(*ast.IfStmt)
		if !ok || !sc.returnsOnError(test) {
			continue
		}
		source := test.Init
		if source == nil && i > 0 {
			source = stmts[i-1]
		}
		if assign, ok := source.(*ast.AssignStmt); ok {
			passedUp[assign.Rhs[0]] = true
		}
	}
}

func (sc *scanner) returnsOnError(test *ast.IfStmt) bool {
	cond, ok := test.Cond.(*ast.BinaryExpr)
	if !ok || cond.Op != token.NEQ || !sc.info.Types[cond.Y].IsNil() || classify(sc.info.TypeOf(cond.X)) != ir.Error {
		return false
	}
	if len(test.Body.List) != 1 {
		return false
	}
	ret, ok := test.Body.List[0].(*ast.ReturnStmt)
	if !ok {
		return false
	}
	// "return f(attempt+1)" hands the failure to another attempt.
	for _, result := range ret.Results {
		if call, ok := result.(*ast.CallExpr); ok {
			if callee := sc.callee(call); !isDeclared(callee) || sc.effectsOf(origin(callee)).Has(known.Fallible) {
				return false
			}
		}
	}
	return true
}
