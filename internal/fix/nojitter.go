package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

// maxDoubledAttempts is the highest cap under which doubling a constant wait
// keeps the mean within four times what it was: (1+2+4+8)/4.
const maxDoubledAttempts = 5

// addJitter makes every wait that the program computes random.
//
//	time.Sleep(d)  =>  time.Sleep(backoff.Jitter(d))
func addJitter(d *draft) string {
	if d.site.Unjittered == nil || d.site.Form >= site.Library {
		return ""
	}
	if makeExponential(d) {
		return "Back off exponentially with jitter, and do not wait after the last attempt"
	}
	for _, wait := range d.ownWaits() {
		delays := d.delaysOf(wait)
		if len(delays) == 0 {
			return ""
		}
		for _, delay := range delays {
			d.surround(delay, d.backoff(delay.Pos(), "Jitter")+"(", ")")
		}
	}
	return "Add jitter to the wait, keeping its mean"
}

// ownWaits leaves out the waits within the operation, if the site has others.
// They may be there for another reason, such as to let a lease run out.
func (d *draft) ownWaits() []*walk.Wait {
	own := slices.DeleteFunc(slices.Clone(d.site.Unjittered.Waits), func(w *walk.Wait) bool {
		return slices.ContainsFunc(d.site.Paths, func(p *walk.Path) bool { return p.Operation.Trail.Start() == w.Trail.Start() })
	})
	if len(own) == 0 {
		return d.site.Unjittered.Waits
	}
	return own
}

// makeExponential rewrites the one constant wait of a short counted loop.
//
//	time.Sleep(d)  =>  if i < n-1 { time.Sleep(backoff.Exponential(d, i)) }
func makeExponential(d *draft) bool {
	s := d.site
	if s.Form != site.Loop || s.InTx != nil || s.Attempts < 2 || s.Attempts > maxDoubledAttempts || len(s.Unjittered.Waits) != 1 {
		return false
	}
	r, wait := d.round(), s.Unjittered.Waits[0]
	c, stmt, delay := d.counterOf(r.loop), d.waitStatement(wait.Trail.Start()), d.delayOf(wait)
	if c == nil || stmt == nil || delay == nil || len(r.waits) != 1 || wait.Ticker || wait.Varies || d.isDictated(wait) ||
		!holds(stmt, delay.Pos()) || d.innermostTarget(stmt, token.CONTINUE) != r.loop ||
		!d.isPure(delay) || !d.isSteady(delay, r.loop) || d.isAnnounced(delay, r.loop) {
		return false
	}
	at, failures := d.before(stmt), r.failures(s.Rounds)
	if len(failures) == 0 || c.v != nil && !d.sees(at, c.v) {
		return false
	}

	exponent, guard := -c.first, ""
	if t := r.follow(query{}, failures...); t.lost || t.early[at] != nil && t.reached[at] != nil {
		return false
	} else if t.early[at] != nil {
		exponent-- // the wait opens the next round
	} else if last := (state{}).with(c.v, exactly(c.first+int64(s.Attempts)-1)); r.follow(query{start: last}, failures...).reached[at] != nil {
		if n, ok := d.lastValue(c); !ok || n-c.first+1 != int64(s.Attempts) || !isSkippable(stmt, delay) || !d.canMove(c.limit, at) {
			return false
		}
		guard = d.notLast(c, at)
	}
	if guard != "" {
		indent := d.indent(stmt.Pos())
		d.insert(stmt.Pos(), "if "+guard+" {\n"+indent+"\t")
		d.insert(d.endOf(stmt), "\n"+indent+"}")
	}
	d.surround(delay, d.backoff(delay.Pos(), "Exponential")+"(", ", "+d.count(c, at, exponent)+")")
	return true
}

// endOf returns the end of a statement and of the comment beside it.
func (s *source) endOf(stmt ast.Stmt) token.Pos {
	if beside := s.comments(stmt.End(), s.lineEnd(stmt.End())); len(beside) > 0 && len(s.between(stmt.End(), beside[0].Pos())) <= 1 {
		return beside[0].End()
	}
	return stmt.End()
}

// isSkippable reports whether a wait does nothing once its time is up.
func isSkippable(wait ast.Stmt, delay ast.Expr) bool {
	return !some(direct[*ast.CommClause](wait), func(clause *ast.CommClause) bool {
		return clause.Comm == nil || holds(clause.Comm, delay.Pos()) && len(clause.Body) > 0
	})
}

var spelledDuration = regexp.MustCompile(`\d ?(ms|s|m|secs?|seconds?|mins?|minutes?)\b`)

// isAnnounced reports whether a loop logs its delay. A delay that doubles would
// make that untrue.
func (s *source) isAnnounced(delay ast.Expr, loop ast.Stmt) bool {
	return some(all[*ast.ExprStmt](loop), func(stmt *ast.ExprStmt) bool {
		if !s.isLog(stmt) {
			return false
		}
		return spelledDuration.MatchString(s.literals(stmt)) || some(all[*ast.Ident](delay), func(id *ast.Ident) bool {
			obj := s.info.Uses[id]
			return obj != nil && obj.Pkg() == s.pass.Pkg && isQuantity(obj) &&
				some(all[*ast.Ident](stmt), func(other *ast.Ident) bool { return s.info.Uses[other] == obj })
		})
	})
}

func isQuantity(obj types.Object) bool {
	basic, ok := obj.Type().Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0
}

// isDictated reports whether the server sets the same wait on another path.
func (d *draft) isDictated(wait *walk.Wait) bool {
	return slices.ContainsFunc(d.site.Paths, func(p *walk.Path) bool {
		return slices.ContainsFunc(p.Waits, func(other *walk.Wait) bool {
			return slices.Equal(other.Trail, wait.Trail) && other.Origins.Has(walk.FromData|walk.FromFailure)
		})
	})
}
