package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// A counter is an int in a loop's header that rises by one in each round and
// that the body leaves alone. The header may have room for one that it lacks.
type counter struct {
	loop  ast.Stmt
	v     *types.Var // nil if it has to be added
	first int64
	// limit ends the loop if it is not nil: the last round is the one in which
	// the counter is limit-1 or, if inclusive, limit.
	limit     ast.Expr
	inclusive bool
}

// counterOf returns nil if the loop, which may be nil, can have no counter.
func (s *source) counterOf(loop ast.Stmt) *counter {
	c := &counter{loop: loop}
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		if basic, ok := s.info.TypeOf(loop.X).(*types.Basic); !ok || !isInt(types.Default(basic)) {
			return nil
		}
		if c.limit = loop.X; loop.Key == nil {
			return c
		}
		if loop.Tok == token.DEFINE {
			c.v = s.local(loop.Key)
		}
	case *ast.ForStmt:
		if loop.Init == nil && loop.Post == nil && !strings.Contains(s.between(loop.Pos(), loop.Body.Pos()), ";") {
			c.first = 1
			return c
		}
		s.readHeader(loop, c)
	}
	if c.v == nil || !isInt(c.v.Type()) || len(s.writesTo(bodyOf(loop), c.v)) > 0 {
		return nil
	}
	return c
}

// readHeader recognises "i := first; i < limit; i++", with any condition.
func (s *source) readHeader(loop *ast.ForStmt, c *counter) {
	init, _ := loop.Init.(*ast.AssignStmt)
	post, _ := loop.Post.(*ast.IncDecStmt)
	if init == nil || post == nil || init.Tok != token.DEFINE || len(init.Lhs) != 1 || post.Tok != token.INC {
		return
	}
	first, ok := s.integer(init.Rhs[0])
	if !ok || s.local(post.X) != s.local(init.Lhs[0]) {
		return
	}
	c.v, c.first = s.local(post.X), first
	if cond, ok := loop.Cond.(*ast.BinaryExpr); ok && s.local(cond.X) == c.v && (cond.Op == token.LSS || cond.Op == token.LEQ) {
		c.limit, c.inclusive = cond.Y, cond.Op == token.LEQ
	}
}

// count spells the counter plus an offset for use at a point, and adds the
// counter if the loop lacks it.
func (d *draft) count(c *counter, at point, offset int64) string {
	if c.v != nil {
		d.spoiled = d.spoiled || !d.sees(at, c.v)
		return plus(c.v.Name(), offset)
	}
	name := d.innerName(c.loop, "attempt", "try")
	switch loop := c.loop.(type) {
	case *ast.RangeStmt:
		d.insert(loop.Range, name+" := ")
	case *ast.ForStmt:
		if loop.Cond != nil {
			d.surround(loop.Cond, name+" := 1; ", "; "+name+"++")
		} else {
			d.insert(loop.For+token.Pos(len("for")), " "+name+" := 1; ; "+name+"++")
		}
	}
	return plus(name, offset)
}

// notLast spells the test that another round will follow.
func (d *draft) notLast(c *counter, at point) string {
	d.spoiled = d.spoiled || !d.isPure(c.limit) || !d.canMove(c.limit, at) || !d.isSteady(c.limit, c.loop)
	last := d.operand(c.limit, token.SUB)
	if n, ok := d.integer(c.limit); ok && last == strconv.FormatInt(n, 10) && !c.inclusive {
		last = strconv.FormatInt(n-1, 10)
	} else if !c.inclusive {
		last += "-1"
	}
	return d.count(c, at, 0) + " < " + last
}

// lastValue returns the counter's value in the last round, if that is constant.
func (s *source) lastValue(c *counter) (int64, bool) {
	if c.limit == nil {
		return 0, false
	}
	n, ok := s.integer(c.limit)
	if !c.inclusive {
		n--
	}
	return n, ok
}

func plus(name string, offset int64) string {
	switch {
	case offset > 0:
		return name + "+" + strconv.FormatInt(offset, 10)
	case offset < 0:
		return name + strconv.FormatInt(offset, 10)
	}
	return name
}
