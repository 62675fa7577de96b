package fix

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/walk"
)

// interruptWait lets the context end each plain sleep. The delay is left free
// for other fixes to edit.
//
//	time.Sleep(d)  =>  if err := backoff.Sleep(ctx, d); err != nil { return err }
func interruptWait(d *draft) string {
	r, waits := d.round(), d.site.Strict.Deaf
	// A retry with no cap gets that first: this would turn its finding into ctxonly's.
	if len(waits) == 0 || r == nil || d.site.Unbounded != nil || r.isDetached() || !d.keepsTime() {
		return ""
	}
	for _, wait := range waits {
		stmt, call := d.plainSleep(wait.Trail.Start())
		if stmt == nil || d.functionOf(stmt).node != r.fn.node || r.contextAt(d.before(stmt)) == "" {
			return ""
		}
		const gap = "\x00"
		text := strings.ReplaceAll(d.sleep(r, d.before(stmt), gap), "\n", "\n"+d.indent(stmt.Pos()))
		before, after, _ := strings.Cut(text, gap)
		d.replace(stmt.Pos(), call.Lparen+1, before)
		// A comment beside the sleep stays on its line.
		end := d.endOf(stmt)
		d.replace(call.Rparen, end, strings.Replace(after, "\n", d.between(stmt.End(), end)+"\n", 1))
	}
	return "Stop waiting, and give up, when the context ends"
}

// plainSleep returns the statement time.Sleep(d) or <-time.After(d) at pos, and its call.
func (s *source) plainSleep(pos token.Pos) (ast.Stmt, *ast.CallExpr) {
	stmt, ok := s.statementOf(s.nodeAt(pos)).(*ast.ExprStmt)
	if !ok {
		return nil, nil
	}
	call := s.callTo(stmt.X, "time.Sleep")
	if receive, ok := stmt.X.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
		call = s.callTo(receive.X, "time.After")
	}
	if call == nil || call.End() != stmt.End() || len(s.comments(stmt.Pos(), call.Lparen)) > 0 {
		return nil, nil
	}
	return stmt, call
}

// isDetached reports whether the round may be meant to outlive the context, as
// a clean-up is.
func (r *round) isDetached() bool {
	return some(all[*ast.CallExpr](r.fn.body), func(call *ast.CallExpr) bool {
		return r.callTo(call, "context.Background", "context.TODO", "context.WithoutCancel") != nil
	})
}

// keepsTime reports whether the file would still use package time with all its
// sleeps rewritten.
func (s *source) keepsTime() bool {
	return some(all[*ast.SelectorExpr](s.file), func(sel *ast.SelectorExpr) bool {
		obj := s.info.Uses[sel.Sel]
		return s.info.Selections[sel] == nil && obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "time" &&
			obj.Name() != "Sleep" && obj.Name() != "After"
	})
}

// heedRetryAfter waits for the server's hint as well as the program's own delay.
// A hint of over a minute is ignored as before: to give up on it would be more
// than a change of timing.
//
//	if wait, ok := backoff.RetryAfter(resp, 0, time.Minute); ok {
//		time.Sleep(wait)
//	}
//	time.Sleep(d)
func heedRetryAfter(d *draft) string {
	r, s := d.round(), d.site
	if len(s.Strict.Unheeded) == 0 || r == nil || s.InTx != nil || s.Unbounded != nil || d.awaitsCap(r) || r.isDetached() && s.HasContext {
		return ""
	}
	limited := slices.DeleteFunc(r.failures(s.Strict.Unheeded), func(o outcome) bool { return o.status != 429 })
	if len(limited) != 1 {
		return ""
	}
	resp, success := r.resultOf(limited[0].call, isResponse), r.follow(query{}, successes(limited)...)
	points := r.cover(query{}, limited, func(p point, paths states) bool {
		return r.sees(p, resp) && unwaited(paths) && success.reached[p] == nil && success.early[p] == nil && r.leadsRound(p, limited)
	})
	for _, p := range points {
		if r.contextAt(p) == "" && slices.ContainsFunc(s.Rounds, isInterruptible) {
			return "" // a plain sleep would outlast the signal that ends the other wait
		}
		guard := ""
		if c := d.counterOf(r.loop); c != nil && c.limit != nil && r.lastRoundReaches(c, p, limited) {
			guard = " && " + d.notLast(c, p)
		}
		isFree := func(name string) bool { return !strings.Contains(guard+r.contextAt(p), name) }
		wait, ok := firstFree([]string{"wait", "hint"}, isFree), firstFree([]string{"ok", "soon"}, isFree)
		call := d.backoff(p.pos(), "RetryAfter") + "(" + resp.Name() + ", 0, " + d.std(p.pos(), "time", "Minute") + ")"
		d.put(p, leaving, ifThen(wait+", "+ok+" := "+call+"; "+ok+guard, d.sleep(r, p, wait)))
	}
	if len(points) == 0 {
		return ""
	}
	return "Also wait as long as Retry-After asks, if that is a minute or less"
}

func isInterruptible(p *walk.Path) bool {
	return slices.ContainsFunc(p.Waits, func(w *walk.Wait) bool { return w.Interruptible })
}

// lastRoundReaches reports whether a loop's last round may come to a point.
func (r *round) lastRoundReaches(c *counter, p point, failures []outcome) bool {
	if last, ok := r.lastValue(c); ok {
		return r.follow(query{start: state{}.with(c.v, exactly(last))}, failures...).reached[p] != nil
	}
	// A test of the count within the round is there to tell the last one.
	return !some(direct[*ast.IfStmt](bodyOf(r.loop)), func(test *ast.IfStmt) bool {
		return test.Pos() < p.pos() && len(r.mentions(test.Cond, c.v)) > 0 && strings.Contains(r.text(test.Cond), r.text(c.limit))
	})
}
