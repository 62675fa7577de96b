package walk

import (
	"go/token"
	"math"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

func (w *walker) binary(at spot, s *state, x, y *value) (*value, []result) {
	in := at.instruction()
	op := token.Token(in.Token)
	x, y = w.asStatus(s, x, y), w.asStatus(s, y, x)
	switch {
	case x.kind == status && y.kind == number:
		return nil, w.byStatus(s, x, func(x *value) *value { return w.arithmetic(s, op, in.Type, x, y) })
	case y.kind == status && x.kind == number:
		return nil, w.byStatus(s, y, func(y *value) *value { return w.arithmetic(s, op, in.Type, x, y) })
	case op == token.EQL || op == token.NEQ:
		results := w.equals(s, x, y)
		for i := range results {
			if op == token.NEQ {
				results[i].value = not(results[i].value)
			}
		}
		return nil, results
	}
	return w.arithmetic(s, op, in.Type, x, y), nil
}

// asStatus recognises the HTTP status in an error of a callee that could not be
// seen into, by its name and by what it is compared with.
func (w *walker) asStatus(s *state, v, other *value) *value {
	if v.kind != unknown || !v.origins.Has(FromFailure) || !s.failed() || other.kind != number || other.num < 400 || other.num > 600 {
		return v
	}
	if !strings.Contains(v.text, "Status") && !strings.Contains(v.text, "status") && !known.HoldsStatus(v.name) {
		return v
	}
	if s.statuses == 0 {
		s.statuses = known.Failures
	}
	return &value{kind: status, op: s.subject}
}

// maxFactor tells the factor by which a delay grows from a unit of time.
const maxFactor = 10

func (w *walker) arithmetic(s *state, op token.Token, t ir.Type, x, y *value) *value {
	if x.kind == number && y.kind == number {
		if v := fold(op, t, x.num, y.num); v != nil {
			return v
		}
	}
	if t == ir.String {
		if x.kind == text && y.kind == text {
			return textValue(clip(x.text + y.text))
		}
		v := derive(t, x, y)
		v.text = clip(x.pattern() + y.pattern())
		return v
	}
	isZero := func(v *value) bool { return v.kind == number && v.num == 0 }
	v := derive(t, x, y)
	if x.kind == status || y.kind == status {
		v.origins |= FromFailure
	}
	switch op {
	case token.ADD, token.SUB:
		if op == token.ADD && x.kind == number {
			x, y = y, x
		}
		if x.counter != nil && y.kind == number {
			v.counter, v.num = x.counter, x.num+fold(op, t, 0, y.num).num
		}
	case token.MUL:
		if isZero(x) || isZero(y) {
			return &value{kind: number, typ: t}
		}
		if x.counter != nil && y.num > 1 || y.counter != nil && x.num > 1 {
			v.origins |= fromMultiple
		}
		doubles := x.vars != 0 && x.typ == ir.Duration && y.kind == number && y.num > 1 && y.num <= maxFactor
		if doubles || x.counter != nil && x.typ != ir.Int || y.counter != nil && y.typ != ir.Int {
			v.origins |= fromGrowth
		}
	case token.SHL:
		if y.vars != 0 || x.counter != nil {
			v.origins |= fromGrowth
		}
		if y.counter != nil {
			v.origins |= fromPower
		}
	case token.REM, token.AND:
		if x.origins.Has(FromClock) {
			v.origins = v.origins&^FromClock | FromRandom
		}
	case token.LSS, token.LEQ, token.GTR, token.GEQ, token.EQL, token.NEQ:
		w.limited(s, x, y)
		v.test = &test{uint8(op), x, y}
	}
	return v
}

// fold evaluates an operator on numbers, or returns nil.
func fold(op token.Token, t ir.Type, x, y float64) *value {
	var n float64
	switch op {
	case token.EQL:
		return boolValue(x == y)
	case token.NEQ:
		return boolValue(x != y)
	case token.LSS:
		return boolValue(x < y)
	case token.LEQ:
		return boolValue(x <= y)
	case token.GTR:
		return boolValue(x > y)
	case token.GEQ:
		return boolValue(x >= y)
	case token.ADD:
		n = x + y
	case token.SUB:
		n = x - y
	case token.MUL:
		n = x * y
	case token.SHL:
		n = x * math.Exp2(y)
	case token.QUO, token.REM:
		if y == 0 {
			return nil
		}
		if n = x / y; op == token.REM {
			n = math.Mod(x, y)
		}
	default:
		return nil
	}
	if t != ir.Float {
		n = math.Trunc(n)
	}
	return &value{kind: number, typ: t, num: n}
}

func not(v *value) *value {
	if truth, certain := v.truth(); certain {
		return boolValue(!truth)
	}
	n := derive(ir.Bool, v)
	n.test = &test{uint8(token.EQL), v, falseValue}
	return n
}

// equals compares two values, forking if that asks what the failure was.
func (w *walker) equals(s *state, x, y *value) []result {
	if x.kind == null || x.kind == boolean || x.isNamedError() || y.kind == failure || x.kind == number || x.kind == text {
		x, y = y, x
	}
	xTruth, xCertain := x.truth()
	switch {
	case (y.kind == null || y.kind == boolean) && xCertain:
		yTruth, _ := y.truth()
		return only(s, boolValue(xTruth == yTruth))
	case x.kind == y.kind && (x.kind == number || x.kind == text):
		return only(s, boolValue(x.num == y.num && x.text == y.text))
	case x.kind == unknown && x.isCode && y.isZero():
		return only(s, falseValue) // a failure's code is not OK
	case y.isNamedError() && x.typ != ir.Int:
		return w.sameError(s, x, y)
	case x.kind == unknown && x.origins.Has(FromFailure) && s.failed() && s.statuses == 0 && !y.isZero() && y.name.Pkg != "reflect":
		if y.kind == number {
			typ := y.name
			if typ.Name == "" {
				typ = x.name
			}
			return w.ask(s, known.FailureOfCode(typ, int(y.num)))
		}
		if y.kind == text {
			return w.ask(s, known.FailureOfText(y.text))
		}
	case x.kind == unknown && x.origins.Has(FromData) && y.kind == number && y.isErrorCode():
		return w.askOfCode(s, y, known.FailureOfCode(y.name, int(y.num)))
	}
	return only(s, w.arithmetic(s, token.EQL, ir.Bool, x, y))
}

func (v *value) isZero() bool {
	return (v.kind == number || v.kind == text) && v.num == 0 && v.text == ""
}

// isErrorCode reports whether a constant looks like an application's error code,
// not like a count or a state.
func (v *value) isErrorCode() bool {
	return v.isCode || v.typ == ir.Int && v.name.Name == "" && math.Abs(v.num) >= 400
}

// assume records that a branch on an unknown condition went one way.
func (w *walker) assume(at spot, s *state, cond *value, truth bool) {
	w.decide(at, s, cond, choiceOf(truth))
	if cond.test != nil && cond.test.exceedsLimit(truth) {
		s.marks |= clamped
	}
	for {
		s.refine(cond, boolValue(truth))
		t := cond.test
		if t == nil || token.Token(t.op) != token.EQL {
			return
		}
		switch t.y.kind {
		case boolean:
			cond, truth = t.x, truth == (t.y.num != 0)
			continue
		case null:
			if truth {
				s.refine(t.x, nilValue)
				return
			}
			if t.x.typ == ir.Error && t.x.origins.Has(FromStop|FromClock) {
				s.cancelled = true
			}
			known := *t.x
			known.kind, known.at = present, w.target(t.x)
			s.refine(t.x, &known)
		}
		return
	}
}

// exceedsLimit reports whether an answer to the test says that a delay which the
// server dictated is longer than some limit.
func (t *test) exceedsLimit(truth bool) bool {
	op, long, limit := token.Token(t.op), t.x, t.y
	if op == token.EQL || op == token.NEQ {
		return false
	}
	if (op == token.LSS || op == token.LEQ) == truth {
		long, limit = limit, long
	}
	return long.origins.Has(dictated) && !limit.origins.Has(dictated) && !limit.isZero() && max(long.typ, limit.typ) == ir.Duration
}

// refine replaces an unknown value, wherever the function holds it, by what a
// branch has shown it to be.
func (s *state) refine(old, shown *value) {
	refined := *shown
	refined.assumed, refined.origins, refined.vars, refined.typ = true, old.origins, old.vars, old.typ
	for i, b := range s.registers {
		if b.value == old {
			s.registers[i].value = &refined
		}
	}
	// A variable may be changed by another goroutine before it is tested again.
	if old.origins.Has(FromShared) && old.typ != ir.Error {
		return
	}
	for i, b := range s.heap {
		if b.value == old {
			(*s.ownHeap())[i].value = &refined
		}
	}
}

func choiceOf(truth bool) int {
	if truth {
		return 1
	}
	return 0
}
