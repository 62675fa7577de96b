package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A plainLoop is a retry loop that does nothing which Policy.Tx would not.
type plainLoop struct {
	stmt    ast.Stmt
	attempt *ast.AssignStmt
	err     *types.Var
	// delay is the argument of its wait, and classifier the func(error) bool
	// that says what to retry. Either may be nil.
	delay, classifier ast.Expr
	logs              []ast.Stmt
	// logged is its counter, if the logs show that.
	logged *counter
	tx     *transaction
}

// dissect returns nil unless the loop makes one assignment, leaves on success, and
// otherwise only logs, sleeps, and tests the error or the count.
func (r *round) dissect(t *transaction) *plainLoop {
	body := bodyOf(r.loop).List
	if len(body) == 0 {
		return nil
	}
	first := body[0]
	if guard, ok := first.(*ast.IfStmt); ok {
		first = guard.Init
	}
	attempt, ok := first.(*ast.AssignStmt)
	if !ok || len(attempt.Rhs) != 1 {
		return nil
	}
	call, ok := attempt.Rhs[0].(*ast.CallExpr)
	if !ok || r.resultOf(call, isError) == nil || !r.canMove(attempt, r.before(r.loop)) {
		return nil
	}
	loop := &plainLoop{stmt: r.loop, attempt: attempt, err: r.resultOf(call, isError), tx: t}
	succeeds := []outcome{{call: call, status: succeeded}}
	success := r.follow(query{}, succeeds...)
	// A success that seems to go round has been through the classifier, which knows better.
	if !r.absorb(loop, bodyOf(r.loop)) || success.lost || loop.classifier == nil && len(success.edges) > 0 {
		return nil
	}
	for ret := range success.returns {
		if !t.loopCommits || loop.classifier == nil && r.commitAt([]ast.Stmt{ret}, t.tx) == nil {
			return nil
		}
	}
	for ret := range r.follow(query{}, outcome{call: call}).returns {
		if r.commitAt([]ast.Stmt{ret}, t.tx) != nil {
			return nil
		}
	}

	c := r.counterOf(r.loop)
	for _, log := range loop.logs {
		if success.reached[r.before(log)] != nil && !r.leadsRound(r.before(log), succeeds) {
			return nil // it logs a success
		}
		for id := range all[*ast.Ident](log) {
			if v := r.local(id); c != nil && v != nil && v == c.v {
				loop.logged = c
			} else if v != nil && v != loop.err && holds(r.loop, v.Pos()) {
				return nil
			}
		}
	}
	return loop
}

// absorb notes what a statement of the loop contributes, and reports whether the
// policy can stand for it.
func (r *round) absorb(loop *plainLoop, stmt ast.Stmt) bool {
	if r.isRollback(stmt, loop.tx.tx) {
		return r.isOnWayOut(stmt)
	}
	switch stmt := stmt.(type) {
	case nil:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(stmt.List, func(inner ast.Stmt) bool { return !r.absorb(loop, inner) })
	case *ast.IfStmt:
		return r.absorb(loop, stmt.Init) && r.absorbTest(loop, stmt.Cond, endsInJump(stmt.Body.List)) && r.absorb(loop, stmt.Body) && r.absorb(loop, stmt.Else)
	case *ast.BranchStmt:
		return r.targetOf(stmt) == r.loop && stmt.Tok != token.GOTO
	case *ast.ReturnStmt:
		if r.commitAt([]ast.Stmt{stmt}, loop.tx.tx) != nil {
			return true
		}
		if !r.returnsOnlyError(stmt) {
			return false
		}
		// The helper's error says that the attempts ran out, in its own words.
		return r.eval(stmt.Results[len(stmt.Results)-1], state{}.with(loop.err, fact{cause: true})).cause && !some(all[ast.Expr](stmt), r.isSentinel)
	case *ast.ExprStmt:
		if call, ok := stmt.X.(*ast.CallExpr); ok && slices.Contains(r.waits, call.Lparen) && loop.delay == nil {
			loop.delay = r.onlyDuration(call)
			return loop.delay != nil && r.onlyWaits(call, maxCallDepth)
		}
		loop.logs = append(loop.logs, stmt)
		return r.isLog(stmt)
	}
	return stmt == loop.attempt
}

// onlyWaits reports whether a call does no more than draw a delay and sleep.
func (s *source) onlyWaits(call *ast.CallExpr, depth int) bool {
	fn := s.callee(call)
	if fn == nil || fn.Pkg() == nil {
		return s.isPure(&ast.CallExpr{Fun: call.Fun})
	}
	if slices.Contains([]string{"time", "context", "math", "math/rand", "math/rand/v2", s.helper.Path}, fn.Pkg().Path()) {
		return true
	}
	src := s.sourceAt(fn.Origin().Pos())
	return depth > 0 && src != nil && src.declOf(fn) != nil && src.writesOnlyLocals(src.declOf(fn)) &&
		!some(all[*ast.CallExpr](src.declOf(fn)), func(inner *ast.CallExpr) bool { return !src.onlyWaits(inner, depth-1) })
}

// absorbTest accepts tests of the error for nil, of the count, and by a classifier
// that is true of what goes round. leaves says whether the condition ends the loop.
func (r *round) absorbTest(loop *plainLoop, cond ast.Expr, leaves bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && r.absorbTest(loop, e.X, !leaves)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return r.absorbTest(loop, e.X, leaves) && r.absorbTest(loop, e.Y, leaves)
		}
		v, _, ok := r.nilTest(e)
		return ok && v == loop.err || r.isPure(e) && r.testsCounter(e)
	case *ast.CallExpr:
		fn := r.callee(e)
		if leaves || loop.classifier != nil || fn == nil || len(e.Args) != 1 || r.local(e.Args[0]) != loop.err ||
			fn.Signature().Variadic() || !isError(fn.Signature().Params().At(0).Type()) || !isBool(r.info.TypeOf(e)) {
			return false
		}
		loop.classifier = e.Fun
		// The test must be what decides, and not only whether to log or to sleep.
		guard := enclosing[*ast.IfStmt](r.source, e)
		_, continues := guard.Body.List[len(guard.Body.List)-1].(*ast.BranchStmt)
		return continues || endsInJump(guard.Body.List)
	}
	return false
}

// testsCounter reports whether a comparison is of the loop's counter with something steady.
func (r *round) testsCounter(e *ast.BinaryExpr) bool {
	c := r.counterOf(r.loop)
	return c != nil && c.limit != nil && len(r.mentions(e.X, c.v)) > 0 && r.isSteady(e.Y, r.loop)
}

// isRepeatable reports whether the work of a transaction can move into a callback
// and run again with no effect but on the database.
func (s *source) isRepeatable(t *transaction, loop *plainLoop) bool {
	span := extent{t.opening[0].Pos(), t.closing[0].Pos()}
	top := s.topLevel(t.end())
	for id := range all[*ast.Ident](top) {
		// What the callback declares ends with it.
		if obj := s.info.Uses[id]; obj != nil && obj != t.err && holds(span, obj.Pos()) && id.Pos() >= span.end &&
			(obj != t.tx && !t.loopCommits || id.Pos() >= t.end().End()) {
			return false
		}
	}
	if ret, ok := t.end().(*ast.ReturnStmt); ok &&
		slices.ContainsFunc(ret.Results[:len(ret.Results)-1], func(e ast.Expr) bool { return !s.isPure(e) }) {
		return false
	}
	for _, stmt := range t.work {
		if stmt == loop.stmt {
			stmt = loop.attempt
		}
		if !s.onlyQueries(stmt, maxCallDepth) || slices.ContainsFunc(writes(stmt), func(w write) bool { return s.outlivesAttempt(w, t, span) }) {
			return false
		}
	}
	return true
}

// outlivesAttempt reports whether a later attempt could see what a write left.
func (s *source) outlivesAttempt(w write, t *transaction, span extent) bool {
	if _, literal := w.target.(*ast.CompositeLit); literal || s.text(w.target) == "_" {
		return false
	}
	v := s.root(w.target)
	if v == nil || v == t.err || holds(span, v.Pos()) && s.local(w.target) != nil {
		return v == nil
	}
	// A variable from outside may be overwritten, if the work has not read it before.
	_, scanned := w.node.(*ast.UnaryExpr)
	assign, assigned := w.node.(*ast.AssignStmt)
	if !scanned && (!assigned || assign.Tok != token.ASSIGN) || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar {
		return true
	}
	return slices.ContainsFunc(s.mentions(s.topLevel(w.node), v), func(use *ast.Ident) bool {
		_, address := s.parent(use).(*ast.UnaryExpr)
		return span.pos <= use.Pos() && use.Pos() < w.node.End() && !holds(w.target, use.Pos()) && !s.isAssigned(use) && !address
	})
}

// harmlessPackages hold functions that change nothing outside their arguments.
var harmlessPackages = []string{"errors", "math", "strconv", "strings"}

// onlyQueries reports whether a statement's calls all go to the transaction, to a
// log, or nowhere.
func (s *source) onlyQueries(n ast.Node, depth int) bool {
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt, *ast.LabeledStmt, *ast.FuncLit:
			return false
		case *ast.BranchStmt:
			if n.Label != nil {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.CallExpr:
			if !s.isQuery(n, depth) {
				return false
			}
		}
	}
	return true
}

func (s *source) isQuery(call *ast.CallExpr, depth int) bool {
	fn := s.callee(call)
	if fn == nil || fn.Pkg() == nil {
		return s.isPure(&ast.CallExpr{Fun: call.Fun}) || slices.Contains([]string{"append", "make"}, calledName(call)) && s.info.Types[call.Fun].IsBuiltin()
	}
	if stmt, ok := s.parent(call).(*ast.ExprStmt); ok && s.isLog(stmt) {
		return true
	}
	recv := fn.Signature().Recv()
	switch pkg := fn.Pkg().Path(); {
	case pkg == "database/sql":
		if fn.Name() == "Rollback" {
			return depth == maxCallDepth && s.isRollback(s.statementOf(call), s.root(call.Fun))
		}
		return fn.Name() != "Commit" && recv != nil && !isPointerTo(recv.Type(), pkg, "DB") && !isPointerTo(recv.Type(), pkg, "Conn") && !s.isForeignStatement(call)
	case pkg == "time":
		return fn.Name() == "Now" || recv != nil && isNamed(recv.Type(), pkg, "Time")
	case pkg == "fmt":
		return fn.Name() == "Errorf" || fn.Name() == "Sprintf"
	case slices.Contains(harmlessPackages, pkg):
		return recv == nil
	}
	src := s.sourceAt(fn.Origin().Pos())
	if depth == 0 || src == nil || src.declOf(fn) == nil {
		return false
	}
	decl := src.declOf(fn)
	return src.onlyQueries(decl.Body, depth-1) && src.writesOnlyLocals(decl)
}

func (s *source) writesOnlyLocals(decl *ast.FuncDecl) bool {
	return !slices.ContainsFunc(writes(decl.Body), func(w write) bool {
		_, literal := w.target.(*ast.CompositeLit)
		return !literal && s.text(w.target) != "_" && s.local(w.target) == nil
	})
}

// isForeignStatement reports whether a call runs a prepared statement that may not
// be the transaction's.
func (s *source) isForeignStatement(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !isPointerTo(s.info.TypeOf(method.X), "database/sql", "Stmt") {
		return false
	}
	if _, chained := method.X.(*ast.CallExpr); chained {
		return false // the inner call is judged by itself
	}
	v := s.local(method.X)
	return v == nil || v.Kind() != types.LocalVar || slices.ContainsFunc(s.writesTo(s.topLevel(call), v), func(w write) bool {
		assign, ok := w.node.(*ast.AssignStmt)
		return !ok || !some(all[*ast.Ident](assign.Rhs[0]), func(id *ast.Ident) bool { return isPointerTo(s.info.TypeOf(id), "database/sql", "Tx") })
	})
}
