package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Package walk tells what follows each outcome of an operation, but in go/ssa's
// terms. A fix must know which statements lie on the way, and what the variables
// hold between them, so a flow follows one outcome through the syntax of one round.

// maxStates bounds the paths that are told apart at one point.
const maxStates = 64

// An outcome is one way in which an operation can end.
type outcome struct {
	call *ast.CallExpr
	// status is that of the response that the call returns, or 0 for an error.
	status int
	// verdict is the bool that it returns, if that is known.
	verdict fact
}

// succeeded is the status of an outcome that is no failure, in HTTP or not.
const succeeded = 200

// A query says how to follow an outcome.
type query struct {
	start state
	// stops are points at which the paths from the operation end.
	stops []point
	// watched is a point that marks the paths from the operation as passed.
	watched point
}

// A trace is where the paths from an operation lead.
type trace struct {
	// reached leaves out the points within inner loops.
	reached map[point]states
	// edges are the points from which the next round follows.
	edges   map[point]states
	returns map[*ast.ReturnStmt]states
	// early holds the points that a path may reach with no operation behind it.
	early map[point]bool
	// lost is set when some path could not be followed.
	lost bool
}

type flow struct {
	*round
	query
	*trace
	outcome outcome
	// jumps holds the paths that break from, or continue, each inner statement.
	breaks, continues map[ast.Node]states
	depth             int // of inner loops
}

// follow traces outcomes from the start of a round, into one trace.
func (r *round) follow(q query, outcomes ...outcome) *trace {
	t := &trace{reached: map[point]states{}, edges: map[point]states{}, returns: map[*ast.ReturnStmt]states{}, early: map[point]bool{}}
	for _, o := range outcomes {
		f := &flow{round: r, query: q, trace: t, outcome: o, breaks: map[ast.Node]states{}, continues: map[ast.Node]states{}}
		in := states{q.start}
		if loop, ok := r.loop.(*ast.ForStmt); ok {
			for _, stmt := range []ast.Stmt{loop.Init, loop.Post} {
				if stmt != nil && holds(stmt, o.call.Pos()) {
					in = f.step(stmt, in)
				}
			}
			in, _ = f.test(loop.Cond, in)
		}
		if out := f.list(r.first, in); r.loop != nil {
			f.goRound(point{r.first.owner, len(statements(r.first.owner))}, out)
		}
	}
	return t
}

func ran(in states) states {
	return slices.DeleteFunc(slices.Clone(in), func(st state) bool { return !st.ran })
}

func (f *flow) goRound(from point, in states) {
	if in = ran(in); len(in) > 0 {
		f.edges[from] = f.edges[from].plus(in...)
	}
}

// list runs the statements from a point to the end of its block.
func (f *flow) list(p point, in states) states {
	for ; len(in) > 0; p.index++ {
		if len(in) > maxStates {
			f.lost = true
			return nil
		}
		in = f.pass(p, in)
		stmt := p.next()
		if stmt == nil {
			break
		}
		in = f.stmt(stmt, in).each(func(st state) state { return f.forgetInner(stmt, p, st) })
	}
	return in
}

func (f *flow) pass(p point, in states) states {
	after := ran(in)
	f.early[p] = f.early[p] || len(after) < len(in)
	if len(after) > 0 && f.depth == 0 {
		f.reached[p] = f.reached[p].plus(after...)
	}
	switch {
	case slices.Contains(f.stops, p):
		return slices.DeleteFunc(slices.Clone(in), func(st state) bool { return st.ran })
	case p == f.watched:
		return in.each(func(st state) state { st.passed = st.ran; return st })
	}
	return in
}

// forgetInner drops the variables whose scope has ended, so that paths which
// differ only in those merge. The operation's results stay: a fix may hoist them.
func (f *flow) forgetInner(stmt ast.Stmt, p point, st state) state {
	for v := range st.vars {
		if holds(stmt, v.Pos()) && v.Parent() != f.scopeOf(p) && !slices.Contains(f.resultsOf(f.outcome.call), v) {
			st = st.with(v, fact{})
		}
	}
	return st
}

func (f *flow) stmt(stmt ast.Stmt, in states) states {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		return f.list(point{stmt, 0}, in)
	case *ast.LabeledStmt:
		return f.stmt(stmt.Stmt, in)
	case *ast.IfStmt:
		yes, no := f.test(stmt.Cond, f.step(stmt.Init, in))
		return f.stmt(stmt.Body, yes).plus(f.stmt(stmt.Else, no)...)
	case *ast.SwitchStmt:
		return f.cases(stmt, stmt.Tag, stmt.Body, f.step(stmt.Tag, f.step(stmt.Init, in)))
	case *ast.TypeSwitchStmt:
		return f.cases(stmt, stmt.Assign, stmt.Body, f.step(stmt.Assign, f.step(stmt.Init, in)))
	case *ast.SelectStmt:
		if slices.Contains(f.waits, stmt.Pos()) {
			in = in.each(afterWait)
		}
		var out states
		for _, clause := range stmt.Body.List {
			out = out.plus(f.list(point{clause, 0}, f.step(clause.(*ast.CommClause).Comm, in))...)
		}
		return out.plus(f.breaks[stmt]...)
	case *ast.ForStmt:
		return f.innerLoop(stmt, stmt.Body, stmt.Cond != nil, f.step(stmt.Cond, f.step(stmt.Init, in)))
	case *ast.RangeStmt:
		return f.innerLoop(stmt, stmt.Body, true, f.step(stmt.X, in))
	case *ast.BranchStmt:
		f.jump(stmt, in)
		return nil
	case *ast.ReturnStmt:
		if f.recurses(stmt) {
			f.goRound(f.before(stmt), in)
		} else if in = ran(f.step(stmt, in)); len(in) > 0 {
			f.returns[stmt] = f.returns[stmt].plus(in...)
		}
		return nil
	case *ast.ExprStmt:
		if f.neverReturns(stmt.X) {
			return nil
		}
	}
	if stmt != nil && f.recurses(stmt) {
		f.lost = true // something follows the recursive call
	}
	return f.step(stmt, in)
}

// test evaluates a condition, which may be absent.
func (f *flow) test(cond ast.Expr, in states) (yes, no states) {
	if cond == nil {
		return in, nil
	}
	return f.split(cond, f.step(cond, in))
}

// cases runs the clauses of a switch, whose tag may be nil or a type assertion.
func (f *flow) cases(stmt ast.Stmt, tag ast.Node, body *ast.BlockStmt, in states) (out states) {
	var otherwise ast.Node
	for _, clause := range body.List {
		list := clause.(*ast.CaseClause).List
		if list == nil {
			otherwise = clause
			continue
		}
		var taken, yes states
		for _, e := range list {
			switch tag := tag.(type) {
			case nil:
				yes, in = f.test(e, in)
			case ast.Expr:
				yes, in = f.split(&ast.BinaryExpr{X: tag, Op: token.EQL, Y: e}, in)
			default:
				yes = in
			}
			taken = taken.plus(yes...)
		}
		out = out.plus(f.list(point{clause, 0}, taken)...)
	}
	if otherwise != nil {
		in = f.list(point{otherwise, 0}, in)
	}
	return out.plus(in...).plus(f.breaks[stmt]...)
}

// innerLoop runs a body twice, so that what follows the operation comes both
// before and after it.
func (f *flow) innerLoop(loop ast.Stmt, body *ast.BlockStmt, ends bool, in states) states {
	f.depth++
	defer func() { f.depth-- }()
	out := in
	for range 2 {
		in = f.stmt(body, in.each(func(st state) state { return f.forget(loop, st) })).plus(f.continues[loop]...)
		out = out.plus(in...)
	}
	if !ends {
		out = nil
	}
	return out.plus(f.breaks[loop]...)
}

func (f *flow) jump(jump *ast.BranchStmt, in states) {
	switch target := f.targetOf(jump); {
	case target == f.head && jump.Tok != token.BREAK:
		f.goRound(f.before(jump), in)
	case target == nil || jump.Tok == token.GOTO && f.span.Pos() <= target.Pos() && target.Pos() < f.span.End():
		f.lost = f.lost || len(in) > 0
	case jump.Tok == token.BREAK:
		f.breaks[target] = f.breaks[target].plus(in...)
	case jump.Tok == token.CONTINUE:
		f.continues[target] = f.continues[target].plus(in...)
	}
}

// targetOf returns the statement that a jump leaves, continues or goes to,
// without its label. It is nil for fallthrough.
func (s *source) targetOf(jump *ast.BranchStmt) ast.Stmt {
	if jump.Label != nil {
		return enclosing[*ast.LabeledStmt](s, s.nodeAt(s.info.Uses[jump.Label].Pos())).Stmt
	}
	if jump.Tok == token.FALLTHROUGH {
		return nil
	}
	return s.innermostTarget(jump, jump.Tok)
}

// innermostTarget returns what a break or continue with no label would refer to at n.
func (s *source) innermostTarget(n ast.Node, jump token.Token) ast.Stmt {
	for outer := range s.outwards(n) {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return outer.(ast.Stmt)
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if jump == token.BREAK {
				return outer.(ast.Stmt)
			}
		}
	}
	return nil
}

func (s *source) neverReturns(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && (s.info.Types[call.Fun].IsBuiltin() && calledName(call) == "panic" ||
		s.callTo(call, "os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln") != nil)
}

func afterWait(st state) state {
	st.waited = st.ran
	return st
}

// step applies a simple statement or an expression, which may be absent.
func (f *flow) step(n ast.Node, in states) states {
	if n == nil {
		return in
	}
	operates := holds(n, f.outcome.call.Lparen)
	// A wait within the operation's own call is not known to follow the failure.
	waits := slices.ContainsFunc(f.waits, func(pos token.Pos) bool { return holds(n, pos) && pos != f.outcome.call.Lparen })
	return in.each(func(before state) state {
		st := f.forget(n, f.dereference(n, before))
		st.ran = st.ran || operates
		for _, w := range writes(n) {
			if v := f.local(w.target); w.node == n && v != nil {
				st = st.with(v, f.written(w, before, st.ran))
			}
		}
		if operates {
			st = f.bind(st)
		}
		if waits {
			st = afterWait(st)
		}
		return f.release(n, st)
	})
}

// dereference notes the responses that n would panic on if they were nil.
func (f *flow) dereference(n ast.Node, st state) state {
	if has(all[*ast.FuncLit](n)) || some(all[*ast.BinaryExpr](n), func(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }) {
		return st // it may be evaluated only in part
	}
	for field := range all[*ast.SelectorExpr](n) {
		if v := f.local(field.X); v != nil && isResponse(v.Type()) && !st.vars[v].isNil {
			known := st.vars[v]
			known.notNil = true
			st = st.with(v, known)
		}
	}
	return st
}

// written returns what is known of the value that a write gives.
func (f *flow) written(w write, before state, ran bool) (value fact) {
	if w.value != nil {
		value = f.eval(w.value, before)
	}
	value.fresh = ran && isError(f.info.TypeOf(w.target))
	return value
}

// forget drops what is known of the variables that n may write to.
func (f *flow) forget(n ast.Node, st state) state {
	for _, w := range writes(n) {
		st = st.with(f.local(w.target), fact{})
	}
	return st
}

// bind gives the operation's results the values of the outcome.
func (f *flow) bind(st state) state {
	failed := f.outcome.status == 0
	for _, v := range f.resultsOf(f.outcome.call) {
		switch {
		case v == nil:
		case isError(v.Type()):
			st = st.with(v, fact{isNil: !failed, notNil: failed, cause: failed, fresh: true})
		case isBool(v.Type()):
			st = st.with(v, f.outcome.verdict)
		case isResponse(v.Type()):
			st = st.with(v, fact{isNil: failed, notNil: !failed, number: int64(f.outcome.status), exact: !failed})
		}
	}
	return st
}

// release notes the responses that n closes, at once or by defer, and the
// transactions that it ends at once.
func (f *flow) release(n ast.Node, st state) state {
	_, deferred := n.(*ast.DeferStmt)
	for call := range all[*ast.CallExpr](n) {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		v, name := f.root(method.X), method.Sel.Name
		if v != nil && (name == "Close" && isResponse(v.Type()) || (name == "Rollback" || name == "Commit") && !deferred) {
			known := st.vars[v]
			known.released = true
			st = st.with(v, known)
		}
	}
	return st
}

// resultsOf returns the variables that a call's results are assigned to, with
// nil for each other target.
func (s *source) resultsOf(call *ast.CallExpr) []*types.Var {
	var vars []*types.Var
	if assign, ok := s.parent(call).(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
		for _, target := range assign.Lhs {
			vars = append(vars, s.local(target))
		}
	}
	return vars
}

// resultOf returns the first of those variables whose type passes a test, or nil.
func (s *source) resultOf(call *ast.CallExpr, test func(types.Type) bool) *types.Var {
	for _, v := range s.resultsOf(call) {
		if v != nil && test(v.Type()) {
			return v
		}
	}
	return nil
}
