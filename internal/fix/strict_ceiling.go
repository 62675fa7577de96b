package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"time"
)

// safeExponent lets a millisecond reach any likely ceiling, and overflows no
// delay that starts under two hours.
const safeExponent = 20

// addCeiling stops a delay from growing beyond about a minute, or before it
// overflows on the way to the ceiling that it has.
//
//	d *= 2     =>  d = min(d*2, time.Minute)
//	base << i  =>  base << min(i, 6)
func addCeiling(d *draft) string {
	r, waits := d.round(), d.site.Strict.Runaway
	if len(waits) != 1 || r == nil {
		return ""
	}
	delay := d.delayOf(waits[0])
	if delay == nil || !holds(r.span, delay.Pos()) {
		return ""
	}
	growths := r.growthsOf(delay)
	if len(growths) != 1 || !d.hasMin(growths[0].Pos()) {
		return ""
	}
	if assign, ok := growths[0].(*ast.AssignStmt); ok {
		return limitProduct(d, assign)
	}

	power := growths[0].(ast.Expr)
	exponent, most, title := d.exponentOf(power), safeExponent, "Limit the exponent, so that the delay cannot overflow"
	if !waits[0].Overflows {
		base := d.baseOf(power)
		if base < time.Millisecond || base > time.Minute/2 {
			return ""
		}
		for most = 0; base<<most < time.Minute; {
			most++
		}
		title = "Stop the delay from growing at " + (base << most).String()
	}
	// Not two insertions: another fix may add jitter at the exponent's end.
	d.replace(exponent.Pos(), exponent.End(), "min("+d.text(exponent)+", "+strconv.Itoa(most)+")")
	return title
}

func (s *source) hasMin(at token.Pos) bool {
	return version.Compare(s.info.FileVersions[s.file], "go1.21") >= 0 && s.lookupAt(at, "min") == types.Universe.Lookup("min")
}

// growthsOf returns the powers of two, and the assignments that multiply a
// variable, from which the round computes a delay.
func (r *round) growthsOf(delay ast.Expr) (found []ast.Node) {
	sources := []ast.Node{delay}
	var seen []*types.Var
	for i := 0; i < len(sources); i++ {
		for e := range direct[ast.Expr](sources[i]) {
			if r.exponentOf(e) != nil {
				found = append(found, e)
			}
			v := r.local(e)
			if v == nil || slices.Contains(seen, v) {
				continue
			}
			seen = append(seen, v)
			for _, w := range r.writesTo(r.repeated(), v) {
				if assign, ok := w.node.(*ast.AssignStmt); ok && r.factorOf(assign) != nil {
					found = append(found, assign)
				} else if w.value != nil {
					sources = append(sources, w.value)
				}
			}
		}
	}
	return found
}

// exponentOf returns the n of x << n or math.Pow(2, n) without its conversions,
// or nil if e is neither or n is constant.
func (s *source) exponentOf(e ast.Expr) (n ast.Expr) {
	if shift, ok := e.(*ast.BinaryExpr); ok && shift.Op == token.SHL {
		n = shift.Y
	} else if call := s.callTo(e, "math.Pow"); call == e && len(call.Args) == 2 && s.number(call.Args[0]) == 2 {
		n = call.Args[1]
	}
	if n == nil || s.info.Types[n].Value != nil {
		return nil
	}
	for {
		call, ok := ast.Unparen(n).(*ast.CallExpr)
		if !ok || !s.info.Types[call.Fun].IsType() {
			return ast.Unparen(n)
		}
		n = call.Args[0]
	}
}

// number returns the value of a numeric constant, or 0.
func (s *source) number(e ast.Expr) float64 {
	if def, ok := s.definition(s.local(e)); ok {
		e = def.value
	}
	value := s.info.Types[e].Value
	if value == nil {
		return 0
	}
	n, _ := constant.Float64Val(constant.ToFloat(value))
	return n
}

// baseOf returns the product of the constants that a power of two is multiplied
// by, or 0 if some factor is not constant.
func (s *source) baseOf(power ast.Expr) time.Duration {
	base := 1.0
	if shift, ok := power.(*ast.BinaryExpr); ok {
		base = s.number(shift.X)
	}
	for e := power; ; e = s.parent(e).(ast.Expr) {
		switch outer := s.parent(e).(type) {
		case *ast.ParenExpr:
		case *ast.CallExpr:
			if !s.info.Types[outer.Fun].IsType() {
				return time.Duration(base)
			}
		case *ast.BinaryExpr:
			if outer.Op != token.MUL {
				return time.Duration(base)
			}
			base *= s.number(outer.X) + s.number(outer.Y) // e counts as 0
		default:
			return time.Duration(base)
		}
	}
}

// factorOf returns the constant of "v *= c" or "v = v * c", or nil.
func (s *source) factorOf(assign *ast.AssignStmt) (factor ast.Expr) {
	product, isProduct := assign.Rhs[0].(*ast.BinaryExpr)
	switch v := s.local(assign.Lhs[0]); {
	case assign.Tok == token.MUL_ASSIGN:
		factor = assign.Rhs[0]
	case assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || !isProduct || product.Op != token.MUL:
	case s.local(product.X) == v:
		factor = product.Y
	case s.local(product.Y) == v:
		factor = product.X
	}
	if factor == nil || s.number(factor) <= 1 {
		return nil
	}
	return factor
}

// limitProduct needs a start under the ceiling, and one that is no bare count of
// seconds in a Duration's clothes.
func limitProduct(d *draft, assign *ast.AssignStmt) string {
	v := d.local(assign.Lhs[0])
	found := d.writesTo(d.topLevel(assign), v)
	if len(found) != 2 || found[0].value == nil || !isDuration(v.Type()) || len(d.comments(assign.Pos(), assign.End())) > 0 {
		return ""
	}
	if start := time.Duration(d.number(found[0].value)); start < time.Millisecond || start > time.Minute/2 {
		return ""
	}
	product := v.Name() + "*" + d.operand(d.factorOf(assign), token.MUL)
	d.replace(assign.TokPos, assign.End(), "= min("+product+", "+d.std(assign.Pos(), "time", "Minute")+")")
	return "Stop the delay from growing at a minute"
}
