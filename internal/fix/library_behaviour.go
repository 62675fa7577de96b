package fix

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

var (
	addLibraryCap = byLibrary(func(s *site.Site) bool { return s.Unbounded != nil && s.Unbounded.Lack == site.NoCap },
		map[string]func(libraryDraft) string{
			known.Cenkalti:  capCenkalti,
			known.Avast:     capAvast,
			known.Sethvargo: capSethvargo,
			known.Failsafe:  capFailsafe,
			known.Gax:       capGax,
		})
	stopInLibrary = byLibrary(func(s *site.Site) bool { return s.Hopeless != nil }, map[string]func(libraryDraft) string{
		known.Cenkalti:  stopCenkalti,
		known.Avast:     stopAvast,
		known.Sethvargo: stopSethvargo,
		known.Resty:     stopResty,
	})
	addLibraryKey = byLibrary(func(s *site.Site) bool { return s.Unkeyed != nil && s.Unkeyed.Request.Key == walk.NoKey },
		map[string]func(libraryDraft) string{
			known.RetryableHTTP: keyRetryableHTTP,
			known.Resty:         keyResty,
		})
)

var (
	capAttempts, capRetries = strconv.Itoa(addedCap), strconv.Itoa(addedCap - 1)
	capTitle                = "Give up after " + capAttempts + " attempts, and return the last error"
)

func capCenkalti(d libraryDraft) string {
	switch {
	case !d.reportsFailure():
		return ""
	case d.has("WithMaxRetries"):
		d.surroundOutside(d.call.Args[1], d.lib(d.call, "WithMaxRetries")+"(", ", "+capRetries+")")
	case !d.addOption(d.lib(d.call, "WithMaxTries") + "(" + capAttempts + ")"):
		return ""
	}
	return capTitle
}

// capAvast keeps the error as it was: with a limit the library would return a
// list. It would also stop heeding Unrecoverable if there is a RetryIf.
func capAvast(d libraryDraft) string {
	option := d.option(known.Attempts, "Attempts", "UntilSucceeded")
	if option == nil || !d.isOwnSetting(option) || !d.isListed(option) || !d.reportsFailure() || d.policy.Settings[known.RetryIf].Set ||
		len(option.Args) == 1 && d.info.Types[option.Args[0]].Value == nil {
		return ""
	}
	d.replace(option.Pos(), option.End(), d.lib(option, "Attempts")+"("+capAttempts+")")
	if !some(all[*ast.CallExpr](d.topLevel(option)), func(call *ast.CallExpr) bool { return calledName(call) == "LastErrorOnly" }) {
		d.addAfter(option, d.lib(option, "LastErrorOnly")+"(true)")
	}
	return capTitle
}

func capSethvargo(d libraryDraft) string {
	if !d.reportsFailure() || !strings.HasPrefix(d.callee(d.call).Name(), "Do") {
		return ""
	}
	d.surroundOutside(d.call.Args[1], d.lib(d.call, "WithMaxRetries")+"("+capRetries+", ", ")")
	return capTitle
}

func capFailsafe(d libraryDraft) string {
	limit, option := capRetries, d.option(known.Retries, "WithMaxRetries")
	if option == nil {
		limit, option = capAttempts, d.option(known.Retries, "WithMaxAttempts")
	}
	if option == nil || !d.isOwnSetting(option) || d.site.Form == site.Library && (!d.reportsFailure() || strings.Contains(calledName(d.call), "Async")) ||
		!d.give(known.Retries, "", func(ast.Node) string { return limit }) {
		return ""
	}
	return capTitle
}

// capGax sets a deadline, as none of the library's retryers counts.
func capGax(d libraryDraft) string {
	if !d.reportsFailure() || !d.addOption(d.lib(d.call, "WithTimeout")+"("+d.duration(d.call.Pos(), 5*time.Minute)+")") {
		return ""
	}
	return "Give up after 5 minutes, and return the deadline's error"
}

// ownRefusals returns where the callback itself makes errors of permanent statuses.
// A callee's mark might be wrapped, which hides it from some versions.
func (d libraryDraft) ownRefusals() []refusal {
	if !d.retriesPermanentStatus() || len(d.responderTrail()) < 2 {
		return nil
	}
	refusals := d.refusalsOn(d.responderTrail()[1:])
	if slices.ContainsFunc(refusals, func(f refusal) bool { return f.depth > 0 }) {
		return nil
	}
	return refusals
}

func (d libraryDraft) markWith(mark string) string {
	marker := func(at point, err string) string { return d.lib(at.next(), mark) + "(" + err + ")" }
	if refusals := d.ownRefusals(); len(refusals) == 0 || !d.mark(refusals, marker) {
		return ""
	}
	return stopTitle
}

func stopCenkalti(d libraryDraft) string { return d.markWith("Permanent") }

func stopAvast(d libraryDraft) string {
	if d.policy.Settings[known.RetryIf].Set {
		return "" // it would not see the mark
	}
	return d.markWith("Unrecoverable")
}

// stopSethvargo leaves the error of a permanent status unmarked.
//
//	if backoff.PermanentStatus(resp.StatusCode) {
//		return err
//	}
//	return retry.RetryableError(err)
func stopSethvargo(d libraryDraft) string {
	refusals := d.ownRefusals()
	for _, f := range refusals {
		if f.source != d.source || d.statementOf(f.stmt) != f.stmt {
			return ""
		}
		at, marked := d.before(f.stmt), d.callTo(f.err(), d.pkg.Path()+".RetryableError")
		if marked == nil || !d.sees(at, f.resp) {
			return ""
		}
		test := d.isPermanent(at, f.resp.Name()+".StatusCode", f.statuses.Has)
		d.put(at, leaving, ifThen(test, d.between(f.stmt.Pos(), marked.Pos())+d.text(marked.Args[0])))
	}
	if len(refusals) == 0 {
		return ""
	}
	return stopTitle
}

func stopResty(d libraryDraft) string {
	option := d.option(known.RetryIf, "AddRetryAfterErrorCondition")
	if option == nil {
		return ""
	}
	indent := "\n" + d.indent(option.Lparen)
	d.rename(option, "AddRetryCondition")
	d.insert(option.Rparen, "func(resp *"+d.lib(option, "Response")+", _ error) bool {"+
		indent+"\treturn resp.IsError() && !"+d.backoff(option.Pos(), "PermanentStatus")+"(resp.StatusCode())"+indent+"}")
	return stopTitle
}

func (d libraryDraft) newKey(at point) string {
	return d.backoff(at.pos(), "NewIdempotencyKey") + "()"
}

// keyRetryableHTTP sets the key on a request that was made for this call.
func keyRetryableHTTP(d libraryDraft) string {
	stmt := d.statementOf(d.call)
	if calledName(d.call) != "Do" || stmt == nil || isLoop(stmt) || d.functionOf(stmt) != d.functionOf(d.call) {
		return ""
	}
	req, at := d.local(d.call.Args[0]), d.before(stmt)
	changes := d.writesTo(d.topLevel(stmt), req)
	if len(changes) != 1 || !d.sees(at, req) {
		return ""
	}
	made, ok := changes[0].node.(*ast.AssignStmt)
	if !ok || d.callTo(made.Rhs[0], d.pkg.Path()+".NewRequest", d.pkg.Path()+".NewRequestWithContext") == nil {
		return ""
	}
	d.put(at, leaving, keyComment, setKey(req.Name(), d.newKey(at)))
	return keyTitle
}

// keyResty adds the key to the chain of calls that builds the request.
func keyResty(d libraryDraft) string {
	send, ok := d.call.Fun.(*ast.SelectorExpr)
	stmt := d.statementOf(d.call)
	if !ok || stmt == nil || d.info.Types[send.X].IsType() {
		return ""
	}
	at, gap := d.before(stmt), d.between(send.X.End(), send.Sel.Pos())
	if len(d.comments(send.X.End(), send.Sel.Pos())) > 0 {
		return ""
	}
	d.put(at, leaving, keyComment)
	d.insert(send.Sel.Pos(), `SetHeader("Idempotency-Key", `+d.newKey(at)+")"+gap)
	return keyTitle
}
