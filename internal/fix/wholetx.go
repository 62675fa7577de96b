package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// A transaction is the span from Begin to Commit in one list of statements.
type transaction struct {
	begin   *ast.CallExpr
	tx, err *types.Var
	// opening is the Begin, its check and a deferred Rollback. closing is the
	// Commit, in a return or an if.
	opening, work []ast.Stmt
	closing       ast.Stmt
	// lastCheck is the work's final "if err != nil { return err }", once it is folded.
	lastCheck ast.Stmt
}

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
	if fault == nil || fault.Tx.Own || fault.Tx.Arrived || d.site.Form != site.Loop {
		return ""
	}
	r := d.round()
	t := d.transactionAt(fault.Tx.Trail.Start())
	if t == nil || !slices.Contains(t.work, r.loop) || d.parent(r.loop) != r.fn.body || !d.returnsError(r.fn) {
		return ""
	}
	loop := r.dissect()
	if loop == nil || !d.isRepeatable(t, loop) {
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

// transactionAt recognises a database/sql transaction that starts with the call at pos.
func (s *source) transactionAt(pos token.Pos) *transaction {
	begin := s.callAt(pos)
	if begin == nil || s.callTo(begin, "(*database/sql.DB).Begin", "(*database/sql.DB).BeginTx", "(*database/sql.Conn).BeginTx") == nil {
		return nil
	}
	assign, ok := s.statementOf(begin).(*ast.AssignStmt)
	if !ok || assign != s.parent(begin) || assign.Tok != token.DEFINE {
		return nil
	}
	t := &transaction{begin: begin, tx: s.local(assign.Lhs[0]), err: s.local(assign.Lhs[1])}
	at := s.before(assign)
	list := statements(at.owner)[at.index:]
	if t.tx == nil || !holds(assign, t.tx.Pos()) || len(list) < 3 || !s.isErrorCheck(list[1], t.err) {
		return nil
	}
	n := 2
	if deferred, ok := list[n].(*ast.DeferStmt); ok && s.onlyRollsBack(deferred.Call, t.tx) {
		n++
	}
	end := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return s.isCommit(stmt, t.tx) })
	if end < n {
		return nil
	}
	t.opening, t.work, t.closing = list[:n], list[n:end], list[end]
	return t
}

// isErrorCheck recognises "if err != nil { return ... }".
func (s *source) isErrorCheck(stmt ast.Stmt, err *types.Var) bool {
	check, ok := stmt.(*ast.IfStmt)
	if !ok || check.Init != nil || check.Else != nil || len(check.Body.List) != 1 {
		return false
	}
	_, returns := check.Body.List[0].(*ast.ReturnStmt)
	return returns && s.testsNil(check.Cond, err, false)
}

func (s *source) testsNil(cond ast.Expr, v *types.Var, nilIf bool) bool {
	tested, sense, ok := s.nilTest(cond)
	return ok && tested == v && sense == nilIf
}

// isTxCall reports whether e is tx.name().
func (s *source) isTxCall(e ast.Expr, tx *types.Var, name string) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && method.Sel.Name == name && tx != nil && s.local(method.X) == tx
}

// isRollback recognises "tx.Rollback()" and "_ = tx.Rollback()".
func (s *source) isRollback(stmt ast.Stmt, tx *types.Var) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		return s.isTxCall(stmt.X, tx, "Rollback")
	case *ast.AssignStmt:
		return s.text(stmt.Lhs[0]) == "_" && s.isTxCall(stmt.Rhs[0], tx, "Rollback")
	}
	return false
}

func (s *source) onlyRollsBack(call *ast.CallExpr, tx *types.Var) bool {
	lit, ok := call.Fun.(*ast.FuncLit)
	return s.isTxCall(call, tx, "Rollback") || ok && len(lit.Body.List) == 1 && s.isRollback(lit.Body.List[0], tx)
}

// isCommit recognises "return ..., tx.Commit()" and "if err := tx.Commit(); err != nil { return ... }".
func (s *source) isCommit(stmt ast.Stmt, tx *types.Var) bool {
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		return len(stmt.Results) > 0 && s.isTxCall(stmt.Results[len(stmt.Results)-1], tx, "Commit")
	case *ast.IfStmt:
		init, ok := stmt.Init.(*ast.AssignStmt)
		return ok && s.isTxCall(init.Rhs[0], tx, "Commit") && s.isErrorCheck(&ast.IfStmt{Cond: stmt.Cond, Body: stmt.Body, Else: stmt.Else}, s.local(init.Lhs[0]))
	}
	return false
}

// policyFields spells a policy with the loop's cap, its test of errors, and a
// mean wait of between one and four times its own.
func (d *draft) policyFields(r *round, loop *plainLoop, at point) (fields []string) {
	c, attempts := d.counterOf(r.loop), d.site.Attempts
	spansLimit := c != nil && c.limit != nil && c.inclusive == (c.first == 1) && c.first/2 == 0
	switch {
	case spansLimit && attempts > 0 && d.canMove(c.limit, at) && isInt(types.Default(d.info.TypeOf(c.limit))):
		fields = append(fields, "Attempts: "+d.text(c.limit))
	case attempts > 0:
		fields = append(fields, "Attempts: "+strconv.Itoa(attempts))
	case d.site.Unbounded == nil:
		d.spoiled = true // a limit that may be zero would mean the helper's default
	}

	if loop.delay != nil {
		// Full jitter halves the window, and the windows double.
		d.spoiled = d.spoiled || !d.isPure(loop.delay) || !d.isSteady(loop.delay, r.fn.body) && d.info.Types[loop.delay].Value == nil || !d.canMove(loop.delay, at)
		fields = append(fields, "Base: "+d.times(2, loop.delay))
		if attempts > maxDoubledAttempts {
			fields = append(fields, "Max: "+d.times(8, loop.delay))
		}
	}
	if loop.classifier != nil {
		d.spoiled = d.spoiled || !d.canMove(loop.classifier, at)
		fields = append(fields, "RetryIf: "+d.text(loop.classifier))
	}
	return fields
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

// unroll replaces the loop by one attempt.
func (d *draft) unroll(t *transaction, loop *plainLoop) {
	attempt := d.text(loop.attempt)
	if d.declaresErr(t, loop) {
		attempt = strings.Replace(attempt, "=", ":=", 1)
	}
	lines := []string{attempt}
	checked := d.isErrorCheck(d.withoutRollback(d.after(loop.stmt).next(), t.tx), loop.err)
	var onFailure []string
	for _, log := range loop.logs {
		onFailure = append(onFailure, d.text(log))
	}
	if !checked {
		onFailure = append(onFailure, "return "+loop.err.Name())
	}
	if len(onFailure) > 0 {
		lines = append(lines, ifThen(loop.err.Name()+" != nil", onFailure...))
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
	if check == nil || !s.isErrorCheck(check, t.err) || len(s.comments(last.Pos(), t.closing.Pos())) > 0 {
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

	closing, from := "return nil\n})", t.closing.Pos()
	if t.lastCheck != nil {
		closing, from = "return "+t.err.Name()+"\n})", t.lastCheck.Pos()
	}
	if ret, ok := t.closing.(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
		call = "return " + call
		d.replace(from, ret.End(), closing)
	} else {
		err := t.err.Name()
		if holds(first, t.err.Pos()) {
			call = err + " := " + call
		} else {
			call = err + " = " + call
		}
		if ok {
			d.replace(from, ret.End(), closing+"\n"+d.between(ret.Pos(), ret.Results[len(ret.Results)-1].Pos())+err)
		} else {
			// Commit's own wording would be untrue of the other errors.
			d.spoiled = d.spoiled || len(d.comments(t.closing.Pos(), t.closing.End())) > 0
			d.replace(from, t.closing.End(), closing+"\n"+ifThen(err+" != nil", d.returnError(d.before(t.closing), err)))
		}
	}
	lines = append(lines, call)
	if mention := d.firstErrMention(t); mention != nil && !d.declaresErr(t, loop) && !d.isDefinedBy(mention, fn.body) {
		lines = append(lines, "var "+t.err.Name()+" error")
	}
	d.replace(first.Pos(), min(d.nextToken(d.lineEnd(last.End())), t.work[0].Pos()), strings.Join(lines, "\n")+"\n")
}

// isDefinedBy reports whether id is on the left of a := that stands directly in a block.
func (s *source) isDefinedBy(id *ast.Ident, block *ast.BlockStmt) bool {
	assign, ok := s.parent(id).(*ast.AssignStmt)
	return ok && assign.Tok == token.DEFINE && s.isAssigned(id) && s.parent(assign) == block
}
