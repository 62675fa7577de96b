package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A transaction is the span from Begin to Commit in one list of statements.
type transaction struct {
	begin   *ast.CallExpr
	tx, err *types.Var
	// opening is the Begin, its check and a deferred Rollback. closing is the
	// Commit and its check or, if the loop commits, all that follows the loop.
	opening, work, closing []ast.Stmt
	// loopCommits is set when a success returns tx.Commit() from within the loop.
	loopCommits bool
	// lastCheck is the work's final "if err != nil { return err }", once it is folded.
	lastCheck ast.Stmt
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
	for end := n; end < len(list); end++ {
		t.opening, t.work = list[:n], list[n:end]
		if t.closing = s.commitAt(list[end:], t.tx); t.closing != nil {
			return t
		}
		if isLoop(list[end]) && some(all[ast.Expr](list[end]), func(e ast.Expr) bool { return s.isTxCall(e, t.tx, "Commit") }) {
			t.work, t.closing, t.loopCommits = list[n:end+1], list[end+1:], true
			return t
		}
	}
	return nil
}

// end returns the last of the closing statements.
func (t *transaction) end() ast.Stmt { return t.closing[len(t.closing)-1] }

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

// commitAt returns the statements at the head of a list that commit and return
// the error, or nil.
func (s *source) commitAt(list []ast.Stmt, tx *types.Var) []ast.Stmt {
	checks := func(stmt, check ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && s.isTxCall(assign.Rhs[0], tx, "Commit") && s.isErrorCheck(check, s.local(assign.Lhs[0]))
	}
	switch stmt := list[0].(type) {
	case *ast.ReturnStmt:
		if len(stmt.Results) > 0 && s.isTxCall(stmt.Results[len(stmt.Results)-1], tx, "Commit") {
			return list[:1]
		}
	case *ast.IfStmt:
		if checks(stmt.Init, &ast.IfStmt{Cond: stmt.Cond, Body: stmt.Body, Else: stmt.Else}) {
			return list[:1]
		}
	case *ast.AssignStmt:
		if len(list) > 1 && checks(stmt, list[1]) {
			return list[:2]
		}
	}
	return nil
}

// onlyGivesUp reports whether what follows a loop that commits does nothing but
// roll back and return an error that nobody can test for.
func (r *round) onlyGivesUp(t *transaction, err *types.Var) bool {
	if len(t.closing) == 0 || len(r.fn.results()) != 1 || !r.returnsOnlyError(t.end()) ||
		slices.ContainsFunc(t.closing[:len(t.closing)-1], func(stmt ast.Stmt) bool { return !r.isRollback(stmt, t.tx) }) {
		return false
	}
	result := t.end().(*ast.ReturnStmt).Results[0]
	return r.local(result) == err || r.isNewError(result) && !some(all[ast.Expr](result), r.isSentinel)
}
