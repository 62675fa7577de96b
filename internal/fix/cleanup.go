package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// skipsCleanup reports whether a return at a point might
// skip something that the program owes: an unlock, a close, a reply on a channel.
// What is deferred, or was done on the way to the point, is not owed.
func (r *round) skipsCleanup(p point) bool {
	var done []string
	for at := p; holds(r.span, at.pos()); at = r.before(at.owner) {
		for _, stmt := range statements(at.owner)[:at.index] {
			for n := range direct[ast.Node](stmt) {
				if _, is := r.cleanup(n); is && r.statementOf(n) == stmt {
					done = append(done, r.text(n))
				}
			}
		}
		if at.owner == r.first.owner {
			break
		}
	}
	return some(direct[ast.Node](r.fn.body), func(n ast.Node) bool {
		v, is := r.cleanup(n)
		if !is || n.Pos() < r.span.Pos() || slices.Contains(done, r.text(n)) {
			return false
		}
		if v == nil || !holds(r.fn.body, v.Pos()) {
			return true
		}
		if holds(r.span, v.Pos()) {
			// What one round made is owed only if the rest of that round releases it.
			return v.Pos() < p.pos() && n.Pos() > p.pos() && r.sees(p, v) && !isResponse(v.Type()) && !r.isOnWayOut(n)
		}
		return v.Pos() < p.pos() && !r.isSetInRound(v) && !r.isDeferred(n)
	})
}

// cleansUpAfter reports whether the rest of a round that has begun releases
// something on its way to the next.
func (r *round) cleansUpAfter(p point) bool {
	return p != r.first && some(direct[ast.Node](r.loop), func(n ast.Node) bool {
		v, is := r.cleanup(n)
		return is && n.Pos() > p.pos() && !r.isOnWayOut(n) && (v == nil || !isResponse(v.Type()))
	})
}

var cleanupNames = []string{"Close", "Unlock", "RUnlock", "Rollback", "Release", "Stop", "Done", "End", "Put"}

// cleanup reports whether n releases something at once, and returns the
// variable that it is reached from.
func (s *source) cleanup(n ast.Node) (*types.Var, bool) {
	switch n := n.(type) {
	case *ast.SendStmt:
		return s.root(n.Chan), true
	case *ast.CallExpr:
		if _, deferred := s.parent(n).(*ast.DeferStmt); deferred {
			return nil, false
		}
		if method, ok := n.Fun.(*ast.SelectorExpr); ok && slices.Contains(cleanupNames, method.Sel.Name) {
			// A context's Done releases nothing, and a timer that is left to run out does no harm.
			t := s.info.TypeOf(method.X)
			return s.root(method.X), !isContext(t) && !isPointerTo(t, "time", "Timer")
		}
		if s.info.Types[n.Fun].IsBuiltin() && calledName(n) == "close" {
			return s.root(n.Args[0]), true
		}
		return s.variable(n.Fun), isNamed(s.info.TypeOf(n.Fun), "context", "CancelFunc")
	}
	return nil, false
}

// isOnWayOut reports whether n is in a block that ends by leaving the round.
func (r *round) isOnWayOut(n ast.Node) bool { return endsInJump(statements(r.before(n).owner)) }

// isSetInRound reports whether the round gives v its value, as the operation does
// to the connection or response that is closed after a success.
func (r *round) isSetInRound(v *types.Var) bool {
	return slices.ContainsFunc(r.writesTo(r.repeated(), v), func(w write) bool { return r.local(w.target) == v && holds(r.span, w.node.Pos()) })
}

// isDeferred reports whether the function also defers the same call.
func (r *round) isDeferred(call ast.Node) bool {
	return some(direct[*ast.DeferStmt](r.fn.body), func(stmt *ast.DeferStmt) bool { return strings.Contains(r.text(stmt), r.text(call)) })
}
