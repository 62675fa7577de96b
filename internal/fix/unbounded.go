package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// addedCap is the cap given to a retry that has none. Its author wanted it to be
// patient, so it is twice the helper's default.
const addedCap = 10

// addCap counts the attempts, and returns the last error when they run out.
//
//	const maxAttempts = 10
//	for attempt := 1; ; attempt++ {
//		...
//		if attempt >= maxAttempts {
//			return nil, fmt.Errorf("gave up after %d attempts: %w", attempt, err)
//		}
//		time.Sleep(d)
func addCap(d *draft) string {
	if fault := d.site.Unbounded; fault == nil || fault.Lack != site.NoCap {
		return ""
	}
	return capRounds(d)
}

func capRounds(d *draft) string {
	r := d.round()
	if r == nil || !d.onlyFailuresRepeat() {
		return ""
	}
	quits := r.quitOnEntry()
	if quits == nil {
		quits = r.quitPoints(r.failures(d.site.Rounds))
	}
	if len(quits) == 0 {
		return ""
	}
	limit := d.newName(r.fn.body, "maxAttempts", "attemptLimit")
	declaration := "const " + limit + " = " + strconv.Itoa(addedCap)

	var made func(point) string // spells the number of attempts so far
	var step []string
	if c := d.counterOf(r.loop); c != nil {
		made = func(p point) string { return d.count(c, p, 1-c.first) }
		d.declare(r.head, leaving, declaration)
	} else if r.head != nil {
		name := d.newName(r.head, "attempts", "tries")
		made, step = func(point) string { return name }, []string{name + "++"}
		d.declare(r.head, leaving, declaration, name+" := 0")
	} else {
		name := d.countRecursion(r, declaration)
		made = func(point) string { return name }
	}
	for _, q := range quits {
		d.put(q.at, leaving, append(step, ifThen(made(q.at)+" >= "+limit, d.giveUp(q, made(q.at))...))...)
	}
	return "Give up after " + strconv.Itoa(addedCap) + " attempts, and return the last error"
}

// A quit is a point at which a retry can end with its last failure.
type quit struct {
	at    point
	paths states
	// err holds the failure on each path on which it is not nil, and resp on the
	// others. Either may be nil if it is never needed.
	err, resp *types.Var
}

// quitOnEntry returns the start of the body of "for err != nil", or nil.
func (r *round) quitOnEntry() []quit {
	loop, ok := r.loop.(*ast.ForStmt)
	if !ok || loop.Cond == nil || !r.canReturn(r.first) {
		return nil
	}
	err, nilIf, ok := r.nilTest(loop.Cond)
	if !ok || nilIf || !isError(err.Type()) {
		return nil
	}
	return []quit{{at: r.first, paths: states{state{}.with(err, fact{notNil: true})}, err: err}}
}

// quitPoints returns points through which all the failures, and no success, pass
// on their way round, and at which the function can return the failure.
func (r *round) quitPoints(failures []outcome, stops ...point) (quits []quit) {
	if len(failures) == 0 {
		return nil
	}
	success, failure := r.follow(query{}, successes(failures)...), r.follow(query{}, failures...)
	// A round may also get to a point with no operation at all.
	idle := r.follow(query{}, slices.MinFunc(failures, func(a, b outcome) int { return int(a.call.Pos() - b.call.Pos()) })).early
	pathsTo := func(p point) states { return failure.reached[p].plus(idle[p]...) }
	for _, try := range []struct{ hoist, afterWait bool }{{}, {hoist: true}, {afterWait: true}} {
		points := r.cover(query{stops: stops}, failures, func(p point, _ states) bool {
			_, ok := r.quitAt(p, pathsTo(p), failures, try.hoist)
			return ok && (try.afterWait || unwaited(failure.reached[p])) && r.canReturn(p) &&
				(success.reached[p] == nil || r.isPause(p) && r.leadsRound(p, successes(failures)))
		})
		for _, p := range points {
			p = r.aboveAnnouncements(p)
			q, _ := r.quitAt(p, pathsTo(p), failures, try.hoist)
			quits = append(quits, q)
		}
		if len(quits) > 0 {
			break
		}
	}
	return quits
}

// leadsRound reports whether every path that passes a point goes round, unless
// its wait is cut short. A success that seems to do so is one whose test could
// not be seen into: package site knows that none goes round.
func (r *round) leadsRound(p point, outcomes []outcome) bool {
	t := r.follow(query{watched: p}, outcomes...)
	for ret, paths := range t.returns {
		if paths.any(func(st state) bool { return st.passed }) && (p.next() == nil || !holds(p.next(), ret.Pos())) {
			return false
		}
	}
	return some(maps.Values(t.edges), func(paths states) bool { return paths.any(func(st state) bool { return st.passed }) })
}

func (r *round) quitAt(p point, paths states, failures []outcome, hoist bool) (quit, bool) {
	q := quit{at: p, paths: paths, err: r.lastError(p, paths, hoist)}
	complete := q.err != nil
	for _, o := range failures {
		if v := r.resultOf(o.call, isResponse); v != nil && paths.any(func(st state) bool { return st.vars[v].notNil }) {
			q.resp = v
		}
		if v := r.resultOf(o.call, isError); !complete && v != nil && paths.any(func(st state) bool { return st.vars[v].cause }) {
			if q.err != nil && q.err != v {
				return q, false
			}
			q.err = v
		}
	}
	if complete {
		return q, r.canName(p, q.resp, hoist) || !paths.any(func(st state) bool { return st.vars[q.resp].notNil && !st.vars[q.resp].released })
	}
	return q, r.canName(p, q.resp, hoist) && (q.err == nil || r.canName(p, q.err, hoist)) &&
		paths.all(func(st state) bool { return st.vars[q.err].notNil || st.vars[q.resp].notNil })
}

// giveUp spells the statements that close the response and return the failure.
func (d *draft) giveUp(q quit, attempts string) []string {
	lines := d.closeResponse(q.at, q.paths, q.resp)
	errorf := d.std(q.at.pos(), "fmt", "Errorf")
	if q.err == nil {
		return append(lines, d.returnError(q.at, errorf+`("gave up after %d attempts: HTTP %s", `+attempts+", "+d.name(q.at, q.resp)+".Status)"))
	}
	err := d.name(q.at, q.err)
	if !q.paths.all(func(st state) bool { return st.vars[q.err].notNil }) {
		lines = append(lines, ifThen(err+" == nil", err+" = "+errorf+`("HTTP %s", `+d.name(q.at, q.resp)+".Status)"))
	}
	return append(lines, d.returnError(q.at, errorf+`("gave up after %d attempts: %w", `+attempts+", "+err+")"))
}

// countRecursion moves the body of a function that calls itself to a new one
// with a parameter for the count, and returns that parameter's name.
//
//	func get(url string) error { return getAttempt(url, 1) }
//	func getAttempt(url string, attempt int) error { ... return getAttempt(url, attempt+1) }
func (d *draft) countRecursion(r *round, declaration string) string {
	decl, ok := r.fn.node.(*ast.FuncDecl)
	if !ok || decl.Type.TypeParams != nil || d.line(decl.Body.Lbrace) == d.line(decl.Body.Rbrace) {
		d.spoiled = true
		return ""
	}
	fn := d.info.Defs[decl.Name].(*types.Func)
	name, count := d.siblingName(fn), d.innerName(decl, "attempt", "try")
	receiver, target := "", name
	if recv := fn.Signature().Recv(); recv != nil {
		receiver, target = d.text(decl.Recv)+" ", recv.Name()+"."+name
		d.spoiled = d.spoiled || recv.Name() == "" || recv.Name() == "_"
	}
	var args, params []string
	for param := range fn.Signature().Params().Variables() {
		args = append(args, param.Name())
	}
	for _, field := range decl.Type.Params.List {
		params = append(params, d.text(field))
	}
	d.spoiled = d.spoiled || fn.Signature().Variadic() || slices.Contains(args, "") || slices.Contains(args, "_")

	for _, pos := range r.recursions {
		call := d.callAt(pos)
		if call == nil || d.callee(call) == nil || d.callee(call).Origin() != fn || len(call.Args) != len(args) {
			d.spoiled = true // mutual recursion
			return ""
		}
		d.replace(call.Fun.End()-token.Pos(len(fn.Name())), call.Fun.End(), name)
		if len(args) == 0 {
			d.insert(call.Rparen, count+"+1")
		} else {
			d.insert(call.Args[len(args)-1].End(), ", "+count+"+1")
		}
	}
	d.insert(d.lineEnd(decl.Body.Lbrace), "\n\treturn "+target+"("+strings.Join(append(args, "1"), ", ")+")\n}\n\n"+
		"func "+receiver+name+"("+strings.Join(append(params, count+" int"), ", ")+") "+d.text(decl.Type.Results)+" {\n\t"+declaration)
	return count
}

// siblingName returns a free, unexported name for a function or method beside fn.
func (d *draft) siblingName(fn *types.Func) string {
	base := strings.TrimLeftFunc(fn.Name(), func(r rune) bool { return 'A' <= r && r <= 'Z' })
	base = strings.ToLower(strings.TrimSuffix(fn.Name(), base)) + base + "Attempt"
	name := firstFree([]string{base}, func(name string) bool {
		if recv := fn.Signature().Recv(); recv != nil {
			if obj, _, _ := types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name); obj != nil {
				return false
			}
		}
		return !d.isDeclared(name) && !d.spells(d.file, name)
	})
	d.unseen[name] = true // no other fix may declare it
	return name
}

// hoistTimeout starts the timer that is meant to end a loop once, before the loop.
//
//	case <-time.After(limit):  =>  case <-timeout:
func hoistTimeout(d *draft) string {
	r, fault := d.round(), d.site.Unbounded
	if fault == nil || fault.Lack != site.RenewedTimer || r == nil || r.head == nil || !d.onlyFailuresRepeat() {
		return ""
	}
	choice, ok := d.nodeAt(fault.Gate.Trail.Start()).(*ast.SelectStmt)
	if !ok {
		return ""
	}
	var timers []*ast.CallExpr
	for _, stmt := range choice.Body.List {
		clause := stmt.(*ast.CommClause)
		if clause.Comm == nil || !endsInJump(clause.Body) {
			continue
		}
		for call := range all[*ast.CallExpr](clause.Comm) {
			if d.callTo(call, "time.After") != nil {
				timers = append(timers, call)
			}
		}
	}
	if len(timers) != 1 || !d.isPure(timers[0].Args[0]) || !d.isSteady(timers[0], r.repeated()) || !d.canMove(timers[0], d.before(r.head)) {
		return ""
	}
	name := d.newName(r.head, "timeout", "deadline", "giveUp")
	d.declare(r.head, leaving, name+" := "+d.text(timers[0]))
	d.replace(timers[0].Pos(), timers[0].End(), name)
	return "Start the timeout once, before the first attempt"
}
