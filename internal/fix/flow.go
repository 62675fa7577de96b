package fix

import (
	"go/ast"
	"go/token"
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
	// early holds the paths that reach a point with no operation behind them.
	early map[point]states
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
	t := &trace{reached: map[point]states{}, edges: map[point]states{}, early: map[point]states{}, returns: map[*ast.ReturnStmt]states{}}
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
	after, early := ran(in), slices.DeleteFunc(slices.Clone(in), func(st state) bool { return st.ran })
	if len(early) > 0 {
		f.early[p] = f.early[p].plus(early...)
	}
	if len(after) > 0 && f.depth == 0 {
		f.reached[p] = f.reached[p].plus(after...)
	}
	switch {
	case slices.Contains(f.stops, p):
		return early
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
