package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ignore"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// retryWholeTx replaces the retry of one statement by a retry of its transaction.
// Nothing else can work: PostgreSQL has aborted the transaction, and MySQL has
// rolled it back.
//
//	policy := backoff.Policy{Attempts: 3, Base: 200 * time.Millisecond}
//	return policy.Tx(ctx, db, nil, func(ctx context.Context, tx *sql.Tx) error {
//		_, err := tx.Exec(query)
//		return err
//	})
func retryWholeTx(d *draft) string {
	fault := d.site.InTx
	if fault == nil || fault.Tx.Own || fault.Tx.Arrived || d.site.Form != site.Loop || d.mayBeIgnored(rule.TxRetry) {
		return ""
	}
	r := d.round()
	t := d.transactionAt(fault.Tx.Trail.Start())
	if t == nil || !slices.Contains(t.work, r.loop) || d.parent(r.loop) != r.fn.body || !d.returnsError(r.fn) {
		return ""
	}
	loop := r.dissect(t)
	if loop == nil || t.loopCommits && !r.onlyGivesUp(t, loop.err) || !d.isRepeatable(t, loop) {
		return ""
	}
	at := d.before(t.begin)
	if t.err.Kind() == types.LocalVar && t.err.Pos() < at.pos() &&
		!slices.ContainsFunc(d.mentions(extent{t.err.Pos(), at.pos()}, t.err), func(use *ast.Ident) bool { return !d.isAssigned(use) }) {
		return "" // the callback's own err would leave this one unused
	}
	fields := d.policyFields(r, loop, at)
	d.unroll(t, loop)
	t.foldLastCheck(d.source)
	d.adaptReturns(t, loop, r)
	d.enclose(t, loop, r.fn, fields)
	d.replacesSite, d.spoiled = true, d.spoiled || d.orphansSomething(r.fn.node)
	return "Retry the whole transaction with jittered backoff, rolling back before each wait"
}

// mayBeIgnored reports whether a comment may silence the site's finding. A rewrite
// that nobody is offered must not take the place of the site's other fixes.
func (d *draft) mayBeIgnored(name rule.Name) bool {
	target := []ignore.Target{{At: d.site.Pos, SitePos: d.site.Syntax.Pos(), SiteEnd: d.site.Syntax.End()}}
	return slices.ContainsFunc(ignore.Scan(d.pass.Fset, d.file), func(directive *ignore.Directive) bool {
		return slices.Contains(directive.Rules, name) && len(directive.Match(target)) > 0
	})
}

// unroll replaces the loop by one attempt.
func (d *draft) unroll(t *transaction, loop *plainLoop) {
	attempt, failed := d.text(loop.attempt), loop.err.Name()+" != nil"
	if d.declaresErr(t, loop) {
		attempt = strings.Replace(attempt, "=", ":=", 1)
	}
	var onFailure []string
	for _, log := range loop.logs {
		onFailure = append(onFailure, d.text(log))
	}
	if loop.logged != nil {
		onFailure = append(onFailure, loop.logged.v.Name()+"++")
	}
	if !t.loopCommits && !d.isErrorCheck(d.withoutRollback(d.after(loop.stmt).next(), t.tx), loop.err) || loop.attempt.Tok == token.DEFINE {
		onFailure = append(onFailure, "return "+loop.err.Name())
	}
	lines := []string{attempt}
	if loop.attempt.Tok == token.DEFINE {
		lines = []string{ifThen(attempt+"; "+failed, onFailure...)}
	} else if len(onFailure) > 0 {
		lines = append(lines, ifThen(failed, onFailure...))
	}
	var kept []string
	for _, c := range d.comments(loop.stmt.Pos(), loop.stmt.End()) {
		if !slices.ContainsFunc(append([]ast.Stmt{loop.attempt}, loop.logs...), func(stmt ast.Stmt) bool { return holds(stmt, c.Pos()) }) {
			kept = append(kept, c.Text)
		}
	}
	d.replace(loop.stmt.Pos(), loop.stmt.End(), strings.Join(append(kept, lines...), "\n"))
}

// withoutRollback returns an if statement as it will be once its rollback is gone.
func (s *source) withoutRollback(stmt ast.Stmt, tx *types.Var) ast.Stmt {
	check, ok := stmt.(*ast.IfStmt)
	if !ok {
		return stmt
	}
	rest := slices.DeleteFunc(slices.Clone(check.Body.List), func(stmt ast.Stmt) bool { return s.isRollback(stmt, tx) })
	return &ast.IfStmt{Init: check.Init, Cond: check.Cond, Body: &ast.BlockStmt{List: rest}, Else: check.Else}
}

// firstErrMention returns the first place where the work names Begin's err, or nil.
func (s *source) firstErrMention(t *transaction) *ast.Ident {
	for _, stmt := range t.work {
		if uses := s.mentions(stmt, t.err); len(uses) > 0 {
			return uses[0]
		}
	}
	return nil
}

// declaresErr reports whether the attempt "_, err = ..." can be what declares err
// in the callback.
func (s *source) declaresErr(t *transaction, loop *plainLoop) bool {
	first := s.firstErrMention(t)
	return first != nil && s.parent(first) == loop.attempt && loop.attempt.Tok == token.ASSIGN &&
		!slices.ContainsFunc(loop.attempt.Lhs, func(e ast.Expr) bool { return e != first && s.text(e) != "_" })
}

// foldLastCheck takes a final check of err out of the work, as "return err" says the same.
func (t *transaction) foldLastCheck(s *source) {
	last := t.work[len(t.work)-1]
	check, _ := s.withoutRollback(last, t.tx).(*ast.IfStmt)
	if check == nil || !s.isErrorCheck(check, t.err) || len(s.comments(last.Pos(), t.closing[0].Pos())) > 0 {
		return
	}
	if ret := check.Body.List[0].(*ast.ReturnStmt); len(ret.Results) > 0 && s.local(ret.Results[len(ret.Results)-1]) == t.err &&
		!slices.ContainsFunc(ret.Results[:len(ret.Results)-1], func(e ast.Expr) bool { return !s.isZero(e) }) {
		t.work, t.lastCheck = t.work[:len(t.work)-1], last
	}
}

// adaptReturns makes the work's returns those of a callback, and drops its rollbacks.
func (d *draft) adaptReturns(t *transaction, loop *plainLoop, r *round) {
	for _, stmt := range t.work {
		if stmt == loop.stmt {
			continue
		}
		for inner := range direct[ast.Stmt](stmt) {
			if d.isRollback(inner, t.tx) {
				d.remove(inner)
			}
			ret, ok := inner.(*ast.ReturnStmt)
			if !ok {
				continue
			}
			if len(ret.Results) != len(r.fn.results()) || !r.returnsOnlyError(ret) {
				d.spoiled = true // the callback would commit, or lose a result
				return
			}
			err := ret.Results[len(ret.Results)-1]
			if len(ret.Results) > 1 {
				d.replace(ret.Results[0].Pos(), err.Pos(), "")
			}
			switch failure := d.checkedError(ret); {
			case failure != nil && (d.local(err) == failure || d.eval(err, state{}.with(failure, fact{cause: true})).cause):
			case loop.classifier != nil && (d.isNewError(err) || d.isSentinel(err)):
			case failure == nil && d.isNewError(err):
				d.surround(err, d.backoff(err.Pos(), "Permanent")+"(", ")") // the program's own verdict
			default:
				d.spoiled = true // the helper could not tell whether to retry it, or a mark would hide it from ==
			}
		}
	}
}

// checkedError returns the error whose test "if err != nil" a statement is the answer to, or nil.
func (s *source) checkedError(stmt ast.Stmt) *types.Var {
	if check, ok := s.parent(s.parent(stmt)).(*ast.IfStmt); ok && check.Body == s.parent(stmt) {
		if v, nilIf, ok := s.nilTest(check.Cond); ok && !nilIf {
			return v
		}
	}
	return nil
}

// enclose replaces the opening and the closing by the two ends of a call of Policy.Tx.
func (d *draft) enclose(t *transaction, loop *plainLoop, fn function, fields []string) {
	at, first, last := t.begin.Pos(), t.opening[0], t.opening[len(t.opening)-1]
	ctx, options, inner := "", "nil", "_"
	if len(t.begin.Args) == 2 {
		ctx, options = d.text(t.begin.Args[0]), d.text(t.begin.Args[1])
		if v := d.local(t.begin.Args[0]); v != nil && slices.ContainsFunc(t.work, func(stmt ast.Stmt) bool { return len(d.mentions(stmt, v)) > 0 }) {
			inner = v.Name()
		}
	} else if ctx = d.loopRound(loop.stmt).contextAt(d.before(first)); ctx == "" {
		ctx = d.std(at, "context", "Background") + "()"
	}

	var lines []string
	for _, c := range d.comments(first.Pos(), min(d.lineEnd(last.End()), t.work[0].Pos())) {
		lines = append(lines, c.Text)
	}
	policy := d.newName(first, "policy", "retryPolicy")
	lines = append(lines, policy+" := "+d.backoff(at, "Policy")+"{"+strings.Join(fields, ", ")+"}")
	d.uses = append(d.uses, "Policy.Tx")
	call := policy + ".Tx(" + ctx + ", " + d.text(t.begin.Fun.(*ast.SelectorExpr).X) + ", " + options +
		", func(" + inner + " " + d.std(at, "context", "Context") + ", " + t.tx.Name() + " *" + d.std(at, "database/sql", "Tx") + ") error {"

	if c := loop.logged; c != nil {
		d.spoiled = d.spoiled || len(d.spellings(fn.node, c.v.Name())) != len(d.spellings(loop.stmt, c.v.Name()))
		lines = append(lines, c.v.Name()+" := "+strconv.FormatInt(c.first, 10))
	}
	call = d.close(t, loop) + call
	lines = append(lines, call)
	if mention := d.firstErrMention(t); mention != nil && !d.declaresErr(t, loop) && !d.isDefinedBy(mention, fn.body) {
		lines = append(lines, "var "+t.err.Name()+" error")
	}
	d.replace(first.Pos(), min(d.nextToken(d.lineEnd(last.End())), t.work[0].Pos()), strings.Join(lines, "\n")+"\n")
}

// close ends the callback, and returns the start of the statement that calls Policy.Tx.
func (d *draft) close(t *transaction, loop *plainLoop) string {
	result, from, end := "nil", t.closing[0].Pos(), t.end().End()
	if t.lastCheck != nil {
		result, from = t.err.Name(), t.lastCheck.Pos()
	} else if t.loopCommits && loop.attempt.Tok == token.ASSIGN {
		result = loop.err.Name()
	}
	d.spoiled = d.spoiled || len(d.comments(from, end)) > 0
	closing := "return " + result + "\n})"

	ret, returns := t.end().(*ast.ReturnStmt)
	if next, ok := d.after(t.end()).next().(*ast.ReturnStmt); ok && len(next.Results) == 1 && d.isNil(next.Results[0]) && len(d.comments(end, next.Pos())) == 0 {
		ret, returns, end = next, true, next.End()
	}
	err := t.err.Name()
	switch {
	case returns && len(ret.Results) == 1:
		d.replace(from, end, closing)
		return "return "
	case returns:
		d.replace(from, end, closing+"\n"+d.between(ret.Pos(), ret.Results[len(ret.Results)-1].Pos())+err)
	default:
		// Commit's own wording would be untrue of the other errors.
		d.replace(from, end, closing+"\n"+ifThen(err+" != nil", d.returnError(d.before(t.end()), err)))
	}
	if holds(t.opening[0], t.err.Pos()) {
		return err + " := "
	}
	return err + " = "
}

// isDefinedBy reports whether id is on the left of a := that stands directly in a block.
func (s *source) isDefinedBy(id *ast.Ident, block *ast.BlockStmt) bool {
	assign, ok := s.parent(id).(*ast.AssignStmt)
	return ok && assign.Tok == token.DEFINE && s.isAssigned(id) && s.parent(assign) == block
}
