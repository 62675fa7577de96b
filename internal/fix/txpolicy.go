package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"time"
)

// policyFields spells a policy with a loop's cap, its test of errors, and a mean
// wait of between one and four times its own.
func (d *draft) policyFields(r *round, loop *plainLoop, at point) (fields []string) {
	c, attempts := d.counterOf(r.loop), d.site.Attempts
	spansLimit := c != nil && c.limit != nil && (c.first == 0 && !c.inclusive || c.first == 1 && c.inclusive)
	switch {
	case spansLimit && attempts > 0 && d.canMove(c.limit, at) && isInt(types.Default(d.info.TypeOf(c.limit))):
		fields = append(fields, "Attempts: "+d.text(c.limit))
	case attempts > 0:
		fields = append(fields, "Attempts: "+strconv.Itoa(attempts))
	case d.site.Unbounded == nil:
		d.spoiled = true // a limit that may be zero would mean the helper's default
	}

	// Full jitter halves the window, and the windows double.
	switch delay := loop.delay; {
	case delay == nil:
	case c != nil && len(d.mentions(delay, c.v)) > 0:
		fields = append(fields, "Base: "+d.duration(at.pos(), 2*d.firstDelay(delay, c)))
	default:
		d.spoiled = d.spoiled || !d.isPure(delay) || !d.isSteady(delay, &ast.BlockStmt{List: statements(at.owner)[at.index:]}) || !d.canMove(delay, at)
		fields = append(fields, "Base: "+d.times(2, delay))
		if attempts > maxDoubledAttempts {
			fields = append(fields, "Max: "+d.times(8, delay))
		}
	}
	if loop.classifier != nil {
		d.spoiled = d.spoiled || !d.canMove(loop.classifier, at)
		fields = append(fields, "RetryIf: "+d.text(loop.classifier))
	}
	return fields
}

// firstDelay returns the first value but zero of a delay that depends on the count,
// provided that doubling from there would take one to four times as long in all.
func (d *draft) firstDelay(delay ast.Expr, c *counter) (first time.Duration) {
	var total time.Duration
	waits := min(d.site.Attempts, maxDoubledAttempts) - 1
	for i := range waits {
		value := d.eval(delay, state{}.with(c.v, exactly(c.first+int64(i))))
		d.spoiled = d.spoiled || !value.exact
		if total += time.Duration(value.number); first == 0 {
			first = total
		}
	}
	doubled := first<<max(waits, 0) - first
	d.spoiled = d.spoiled || d.site.Attempts > maxDoubledAttempts || first <= 0 || doubled < total || doubled > 4*total
	return first
}

// times spells a multiple of a duration, within its own number if it has one.
func (s *source) times(n int64, delay ast.Expr) string {
	if product, ok := delay.(*ast.BinaryExpr); ok && product.Op == token.MUL {
		if _, literal := product.X.(*ast.BasicLit); literal {
			if m, ok := s.integer(product.X); ok {
				return strconv.FormatInt(n*m, 10) + " * " + s.text(product.Y)
			}
		}
	}
	return strconv.FormatInt(n, 10) + " * " + s.operand(delay, token.MUL)
}
