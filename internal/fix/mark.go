package fix

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// A refusal is a return statement that makes an error of a response's status.
type refusal struct {
	*source
	stmt     *ast.ReturnStmt
	resp     *types.Var
	statuses known.Statuses
	// depth counts the calls that lie between it and the start of its trail.
	depth int
}

func (f refusal) err() ast.Expr { return f.stmt.Results[len(f.stmt.Results)-1] }

// stopOnError leaves a loop whose callee has made an error of the status. The
// error is tested by its type if that holds the status, or else is marked.
//
//	if backoff.IsPermanent(err) {
//		return nil, err
//	}
func stopOnError(d *draft) string {
	r := d.round()
	if !d.retriesPermanentStatus() || r == nil || d.callsHelper(r.repeated(), "PermanentStatus") {
		return ""
	}
	trail := d.responderTrail()
	call := r.operationAt(trail.Start())
	if call == nil || len(trail) < 2 {
		return ""
	}
	refusals := d.refusalsOn(trail[1:])
	if len(refusals) == 0 {
		return ""
	}
	if carrier, field := carrierOf(refusals); carrier != nil {
		if !d.stopOnType(r, call, carrier, field) {
			return ""
		}
	} else if !d.mark(refusals, d.helperMark) || !d.stopOnMark(r, call) {
		return ""
	}
	return stopTitle
}

// responderTrail returns the trail to the one request whose statuses are retried, or nil.
func (d *draft) responderTrail() (trail walk.Trail) {
	for _, p := range d.site.Hopeless.Rounds {
		if p.Responder == nil || trail != nil && !slices.Equal(trail, p.Responder.Trail) {
			return nil
		}
		trail = p.Responder.Trail
	}
	return trail
}

// refusalsOn returns the statements that make errors of the hopeless statuses,
// provided that those errors reach the start of the trail with their chain intact.
func (d *draft) refusalsOn(trail walk.Trail) (found []refusal) {
	for depth, pos := range slices.Backward(trail) {
		src := d.sourceAt(pos)
		if src == nil || src.callAt(pos) == nil {
			return nil
		}
		call := src.callAt(pos)
		if found == nil {
			found = src.refusalsAfter(call, d.plainlyHopeless(), depth)
			r := src.bodyRound(src.functionOf(call))
			if slices.ContainsFunc(found, func(f refusal) bool { return !r.avoidsRemedies(src.before(f.stmt), call, d.contested()&f.statuses) }) {
				return nil
			}
		} else if !src.passesErrorOn(call) {
			return nil
		}
	}
	return found
}

// refusalsAfter returns the returns of an error that some of the statuses reach,
// and some success does not.
func (s *source) refusalsAfter(call *ast.CallExpr, hopeless known.Statuses, depth int) (found []refusal) {
	r, resp := s.bodyRound(s.functionOf(call)), s.resultOf(call, isResponse)
	if resp == nil || !s.returnsError(r.fn) {
		return nil
	}
	reaching := map[*ast.ReturnStmt]known.Statuses{}
	for status, one := range known.AllStatuses.All() {
		t := r.follow(query{}, outcome{call: call, status: status})
		if t.lost {
			return nil
		}
		for ret := range t.returns {
			reaching[ret] |= one
		}
	}
	for _, ret := range slices.SortedFunc(maps.Keys(reaching), func(a, b *ast.ReturnStmt) int { return int(a.Pos() - b.Pos()) }) {
		f := refusal{s, ret, resp, reaching[ret], depth}
		if f.statuses&hopeless != 0 && f.statuses&known.Successes != known.Successes && (len(ret.Results) == 0 || !s.isNil(f.err())) {
			if len(ret.Results) != len(r.fn.results()) {
				return nil
			}
			found = append(found, f)
		}
	}
	return found
}

// passesErrorOn reports whether a function returns a call's error, wrapped or not.
func (s *source) passesErrorOn(call *ast.CallExpr) bool {
	if ret, ok := s.parent(call).(*ast.ReturnStmt); ok {
		return ret.Results[len(ret.Results)-1] == call
	}
	t := s.bodyRound(s.functionOf(call)).follow(query{}, outcome{call: call})
	for ret, paths := range t.returns {
		if len(ret.Results) == 0 || !paths.all(func(st state) bool { return s.eval(ret.Results[len(ret.Results)-1], st).cause }) {
			return false
		}
	}
	return !t.lost && len(t.returns) > 0
}

// carrierOf returns the type of the errors and its field that holds the status,
// if every refusal returns a literal of the same.
func carrierOf(refusals []refusal) (carrier types.Type, field string) {
	for _, f := range refusals {
		e := f.err()
		if address, ok := e.(*ast.UnaryExpr); ok {
			e = address.X
		}
		lit, ok := e.(*ast.CompositeLit)
		if !ok {
			return nil, ""
		}
		name := f.statusField(lit)
		if name == "" || carrier != nil && (name != field || !types.Identical(carrier, f.info.TypeOf(f.err()))) {
			return nil, ""
		}
		carrier, field = f.info.TypeOf(f.err()), name
	}
	return carrier, field
}

func (f refusal) statusField(lit *ast.CompositeLit) string {
	fields, ok := f.info.TypeOf(lit).Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	for i, e := range lit.Elts {
		name := fields.Field(i).Name()
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			name, e = f.text(pair.Key), pair.Value
		}
		if f.responseOf(e) == f.resp && isInt(f.info.TypeOf(e)) {
			return name
		}
	}
	return ""
}

// stopOnCause leaves a round when a test of the error of a call holds.
func (d *draft) stopOnCause(r *round, call *ast.CallExpr, test func(p point, err string) string) bool {
	cause := func(p point, paths states, hoist bool) *types.Var {
		if err := r.lastError(p, paths, hoist); err != nil && paths.all(func(st state) bool { return st.vars[err].cause }) {
			return err
		}
		return nil
	}
	return d.stop(r, []outcome{{call: call}}, stopper{
		knows: func(p point, paths states, hoist bool) bool { return cause(p, paths, hoist) != nil },
		test: func(p point, paths states) string {
			err := cause(p, paths, false)
			if err == nil {
				err = cause(p, paths, true)
			}
			return test(p, d.name(p, err))
		},
	})
}

func (d *draft) stopOnMark(r *round, call *ast.CallExpr) bool {
	return d.callsHelper(r.repeated(), "IsPermanent") ||
		d.stopOnCause(r, call, func(p point, err string) string { return d.backoff(p.pos(), "IsPermanent") + "(" + err + ")" })
}

func (d *draft) stopOnType(r *round, call *ast.CallExpr, carrier types.Type, field string) bool {
	return d.stopOnCause(r, call, func(p point, err string) string {
		name := d.newName(r.fn.body, "statusErr", "refusal")
		d.spoiled = d.spoiled || d.isJumpedOver(p)
		d.put(p, releasing, "var "+name+" "+d.typeName(carrier, p))
		return d.std(p.pos(), "errors", "As") + "(" + err + ", &" + name + ") && " + d.isPermanent(p, name+"."+field, func(int) bool { return true })
	})
}

// typeName spells a named type, or a pointer to one.
func (d *draft) typeName(t types.Type, at point) string {
	if pointer, ok := t.(*types.Pointer); ok {
		return "*" + d.typeName(pointer.Elem(), at)
	}
	named, ok := types.Unalias(t).(*types.Named)
	switch {
	case !ok || named.TypeArgs() != nil:
	case named.Obj().Pkg() == d.pass.Pkg && d.lookup(at, named.Obj().Name()) == named.Obj():
		return named.Obj().Name()
	case named.Obj().Pkg() != d.pass.Pkg && named.Obj().Exported() && slices.Contains(d.pass.Pkg.Imports(), named.Obj().Pkg()):
		return d.qualified(at.pos(), named.Obj().Pkg().Path(), named.Obj().Name(), named.Obj().Pkg().Name())
	}
	d.spoiled = true
	return ""
}

// A marker spells an error as one that a wrapper will not retry.
type marker func(at point, err string) string

func (d *draft) helperMark(at point, err string) string {
	return d.backoff(at.pos(), "Permanent") + "(" + err + ")"
}

// mark marks the errors of permanent statuses. A mark would hide an error's type
// and identity from other callers, so only one that has neither is marked.
//
//	err := fmt.Errorf("status %d", resp.StatusCode)
//	if backoff.PermanentStatus(resp.StatusCode) {
//		err = backoff.Permanent(err)
//	}
//	return nil, err
func (d *draft) mark(refusals []refusal, marked marker) bool {
	for _, f := range refusals {
		if f.source != d.source || !d.isNewError(f.err()) || !d.sees(d.before(f.stmt), f.resp) || d.statementOf(f.stmt) != f.stmt {
			return false
		}
		at, others := d.before(f.stmt), f.stmt.Results[:len(f.stmt.Results)-1]
		if slices.ContainsFunc(others, func(e ast.Expr) bool { return !d.isPure(e) }) || len(d.comments(f.stmt.Pos(), f.err().Pos())) > 0 {
			return false
		}
		name := firstFree([]string{"err", "statusErr"}, func(name string) bool {
			return d.scopeOf(at).Lookup(name) == nil && !slices.ContainsFunc(others, func(e ast.Expr) bool { return d.spells(e, name) })
		})
		indent := "\n" + d.indent(f.stmt.Pos())
		d.replace(f.stmt.Pos(), f.err().Pos(), name+" := ")
		d.insert(f.err().End(), indent+"if "+d.isPermanent(at, f.resp.Name()+".StatusCode", f.statuses.Has)+" {"+
			indent+"\t"+name+" = "+marked(at, name)+indent+"}"+indent+d.between(f.stmt.Pos(), f.err().Pos())+name)
	}
	return true
}
