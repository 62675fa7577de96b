package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// A fact is what one path knows of a value. The zero fact knows nothing.
type fact struct {
	isNil, notNil bool
	// number is an integer, a response's status, or 1 for true, if it is exact.
	number int64
	exact  bool
	// fresh is set for an error given in this round, and cause for an
	// error that is the operation's or wraps it.
	fresh, cause bool
	// released is set for a response or a transaction that needs no more closing.
	released bool
}

func exactly(n int64) fact { return fact{number: n, exact: true} }

func truth(holds bool) fact {
	if holds {
		return exactly(1)
	}
	return exactly(0)
}

// A state is what is known on one path. It is never changed in place.
type state struct {
	vars map[*types.Var]fact
	// ran is set once the operation has run, and waited once a wait has followed.
	ran, waited bool
	// passed is set once the path has been through the point that is watched.
	passed bool
}

func (st state) with(v *types.Var, f fact) state {
	if v == nil || st.vars[v] == f {
		return st
	}
	vars := make(map[*types.Var]fact, len(st.vars)+1)
	maps.Copy(vars, st.vars)
	if vars[v] = f; f == (fact{}) {
		delete(vars, v)
	}
	st.vars = vars
	return st
}

func (st state) equal(other state) bool {
	return st.ran == other.ran && st.waited == other.waited && st.passed == other.passed && maps.Equal(st.vars, other.vars)
}

type states []state

func (ss states) plus(more ...state) states {
	ss = slices.Clip(ss)
	for _, st := range more {
		if !slices.ContainsFunc(ss, st.equal) {
			ss = append(ss, st)
		}
	}
	return ss
}

func (ss states) each(change func(state) state) (changed states) {
	for _, st := range ss {
		changed = changed.plus(change(st))
	}
	return changed
}

func (ss states) any(test func(state) bool) bool { return slices.ContainsFunc(ss, test) }

func (ss states) all(test func(state) bool) bool {
	return len(ss) > 0 && !ss.any(func(st state) bool { return !test(st) })
}

func (s *source) eval(e ast.Expr, st state) fact {
	e = ast.Unparen(e)
	switch tv := s.info.Types[e]; {
	case tv.IsNil():
		return fact{isNil: true}
	case tv.Value != nil && tv.Value.Kind() == constant.Bool:
		return truth(constant.BoolVal(tv.Value))
	case s.isSentinel(e):
		return fact{notNil: true}
	}
	if f, ok := st.vars[s.local(e)]; ok {
		return f
	}
	if n, ok := s.integer(e); ok {
		return exactly(n)
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if resp := s.responseOf(e); resp != nil && st.vars[resp].exact {
			return exactly(st.vars[resp].number)
		}
	case *ast.CompositeLit:
		return fact{notNil: true}
	case *ast.CallExpr:
		return s.evalCall(e, st)
	case *ast.UnaryExpr:
		if x := s.eval(e.X, st); e.Op == token.NOT && x.exact {
			return truth(x.number == 0)
		}
		return fact{notNil: e.Op == token.AND}
	case *ast.BinaryExpr:
		return combine(s.eval(e.X, st), e.Op, s.eval(e.Y, st))
	}
	return fact{}
}

// responseOf returns resp for resp.StatusCode, and otherwise nil.
func (s *source) responseOf(e ast.Expr) *types.Var {
	if sel, ok := e.(*ast.SelectorExpr); ok && sel.Sel.Name == "StatusCode" && isResponse(s.info.TypeOf(sel.X)) {
		return s.local(sel.X)
	}
	return nil
}

func (s *source) evalCall(call *ast.CallExpr, st state) fact {
	if len(call.Args) == 1 && s.info.Types[call.Fun].IsType() && (isDuration(s.info.TypeOf(call)) || isInt(s.info.TypeOf(call))) {
		return s.eval(call.Args[0], st)
	}
	if !s.isNewError(call) {
		return fact{}
	}
	wraps := s.callTo(call, "fmt.Errorf") != nil && known.Wraps(s.stringOf(call.Args[0]))
	return fact{notNil: true, cause: wraps && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return s.eval(arg, st).cause })}
}

func combine(x fact, op token.Token, y fact) fact {
	switch op {
	case token.LAND, token.LOR:
		if decisive := truth(op == token.LOR); x.is(decisive) || y.is(decisive) {
			return decisive
		} else if x.exact && y.exact {
			return exactly(x.number)
		}
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		if x.exact && y.exact {
			return truth(constant.Compare(constant.MakeInt64(x.number), op, constant.MakeInt64(y.number)))
		}
		if x.isNil && (y.isNil || y.notNil) || y.isNil && x.notNil {
			return truth((x.isNil == y.isNil) == (op == token.EQL))
		}
	case token.ADD, token.SUB, token.MUL, token.QUO:
		if op == token.QUO {
			op = token.QUO_ASSIGN // go/constant's integer division
		}
		if x.exact && y.exact && (op != token.QUO_ASSIGN || y.number != 0) {
			return fromConstant(constant.BinaryOp(constant.MakeInt64(x.number), op, constant.MakeInt64(y.number)))
		}
	case token.SHL:
		if x.exact && y.exact && 0 <= y.number && y.number < 63 {
			return fromConstant(constant.Shift(constant.MakeInt64(x.number), op, uint(y.number)))
		}
	}
	return fact{}
}

func fromConstant(value constant.Value) fact {
	n, exact := constant.Int64Val(value)
	if !exact {
		return fact{}
	}
	return exactly(n)
}

func (f fact) is(other fact) bool { return f.exact && f.number == other.number }

// split returns the states in which a condition holds and those in which it does not.
func (s *source) split(cond ast.Expr, in states) (yes, no states) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = s.split(e.X, in)
			return yes, no
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			first, no := s.split(e.X, in)
			yes, second := s.split(e.Y, first)
			return yes, no.plus(second...)
		}
		if e.Op == token.LOR {
			yes, first := s.split(e.X, in)
			second, no := s.split(e.Y, first)
			return yes.plus(second...), no
		}
	}
	for _, st := range in {
		v, nilIf, tested := s.nilTest(cond)
		f, value := st.vars[v], s.eval(cond, st)
		isNil, notNil := f, f
		isNil.isNil, notNil.notNil = true, true
		onTrue, onFalse := st, st
		switch {
		case value.exact:
		case tested && nilIf:
			onTrue, onFalse = st.with(v, isNil), st.with(v, notNil)
		case tested:
			onTrue, onFalse = st.with(v, notNil), st.with(v, isNil)
		case v != nil && f.isNil:
			value = truth(false)
		case v != nil:
			onTrue = st.with(v, notNil)
		}
		if !value.is(truth(false)) {
			yes = yes.plus(onTrue)
		}
		if !value.is(truth(true)) {
			no = no.plus(onFalse)
		}
	}
	return yes, no
}

// nilTest recognises v == nil and v != nil of an error or a response. For
// errors.Is(v, ...) and errors.As(v, ...), which a nil v fails, it returns only v.
func (s *source) nilTest(cond ast.Expr) (v *types.Var, nilIf, ok bool) {
	if call := s.callTo(cond, "errors.Is", "errors.As"); call != nil {
		return s.local(call.Args[0]), false, false
	}
	e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok || !s.isNil(e.X) && !s.isNil(e.Y) {
		return nil, false, false
	}
	if v = s.local(e.X); v == nil {
		v = s.local(e.Y)
	}
	if v == nil || !isError(v.Type()) && !isResponse(v.Type()) {
		return nil, false, false
	}
	return v, e.Op == token.EQL, true
}
