package walk

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// An operation is a call that may fail, as one path makes it.
type operation struct {
	class   Class
	input   *value
	context *value
	request *Request
	body    *place
	// standard is set when it is certainly net/http that sends the request.
	standard bool
}

func classOf(c *call) Class {
	switch {
	case c.returns(ir.Response) && !strings.HasPrefix(c.name.Base(), "Dial"):
		return HTTP
	case c.effects.Has(known.Dials) && !c.effects.Has(known.Sends) || strings.HasPrefix(c.name.Base(), "Dial"):
		return Dial
	case known.IsDatabase(c.name.Pkg):
		return Database
	case c.dynamic != nil && !c.method && c.dynamic.origins == FromParam:
		return Supplied
	case c.effects.Has(known.Remote):
		return Remote
	case c.effects.Has(known.Stream) && !c.effects.Has(known.Opaque):
		if strings.HasPrefix(c.name.Base(), "Write") {
			return Write
		}
		return Read
	}
	return Opaque
}

func (w *walker) operationOf(c *call, s *state, input *value) operation {
	op := operation{class: classOf(c), input: input, context: c.paramOfType(ir.Context)}
	op.standard = op.class == Dial && c.dynamic == nil && known.IsStandard(c.name.Pkg)
	if request := c.paramOfType(ir.Request); request != nil && op.class == HTTP {
		return w.sending(s, nil, request)
	}
	if op.class == Read || op.class == Write {
		return op
	}
	for _, arg := range c.params() {
		if known.IsSavepoint(arg.text) {
			s.marks |= Savepoint
		}
		candidates := []*value{arg}
		if p := arg.bare().at; p != nil && p.fresh { // as in Put(&Input{Body: r})
			candidates = append(candidates, w.snapshot(s, p).parts...)
		}
		for _, v := range candidates {
			if v.typ == ir.Reader && op.body == nil && (v.kind == boxed || v.kind == unknown) && !v.bare().isGlobal() {
				op.body = w.target(v)
			}
		}
	}
	w.usesTx(c, s)
	return op
}

// Only so many operations beneath one call of the site get to fail, and fewer
// beneath each call of its callee. Those that come later fail in the same ways.
const (
	maxFailing        = 12
	maxFailingBeneath = 4
)

func (x *watch) mayFail(op *Operation) bool {
	call, _ := op.at.within(x.frame)
	if slices.Contains(x.failing[call], op) {
		return true
	}
	beneath := 0
	for _, other := range x.failing[call] {
		if other.at.inCalleeOf(x.frame) == op.at.inCalleeOf(x.frame) {
			beneath++
		}
	}
	if beneath >= maxFailingBeneath || len(x.failing[call]) >= maxFailing {
		return false
	}
	x.failing[call] = append(x.failing[call], op)
	return true
}

// operate performs an operation. In the attempt it succeeds and fails; a failed
// one fails again until the next attempt, where reaching it ends the path.
func (w *walker) operate(c *call, s *state, op operation) []result {
	if s.phase == before || s.phase == after {
		return only(s, w.successResults(c, s, op, nil))
	}
	s.operations++
	a := &attempt{op: w.operationAt(c, op), origins: op.input.origins, vars: op.input.vars, request: op.request, body: op.body}
	streaming := op.class == Read || op.class == Write
	switch {
	case s.phase == second && w.isAim(c.at, s):
		w.goesRound(s, a)
		return nil
	case s.phase == first && s.failed() && s.subject == a.op:
		if s.statuses != 0 {
			return only(s, w.successResults(c, s, op, a.op))
		}
		return only(s, resultOf(w.failureResults(c)))
	case s.phase == second || s.failed():
		if s.phase == first && !streaming {
			s.marks |= Changed
		}
		s.resumed = s.resumed || s.phase == second
		s.noteSuccess(c, op)
		return only(s, w.successResults(c, s, op, nil))
	}

	if s.opening == nil {
		s.opening, s.opened, s.began = a.op, a, a
		s.waits, s.decisions, s.marks = nil, nil, s.marks&Savepoint
	}
	if !streaming {
		s.subject, s.statuses, s.singled = nil, 0, 0
	}
	var results []result
	mayFail := !c.isUnchecked() && w.watch.mayFail(a.op)
	if mayFail && (c.fallible() || c.answersYesOrNo()) {
		failed := s.fork()
		w.fail(failed, a)
		failed.marks |= w.sessionMarks(c, op)
		results = only(failed, resultOf(w.failureResults(c)))
	}
	s.latest = a
	s.noteSuccess(c, op)
	if op.class == HTTP && mayFail {
		s.subject, s.statuses, s.attempt = a.op, known.AllStatuses, a
		if a.request != nil {
			s.method = a.request.Method
		}
		s.marks &^= ClosedBody
		return append(results, result{s, w.successResults(c, s, op, a.op)})
	}
	return append(results, result{s, w.successResults(c, s, op, nil)})
}

// repliesWithError reports whether a receive yields the error of an operation
// that the attempt has started in a goroutine.
func (s *state) repliesWithError(t ir.Type) bool {
	return t == ir.Error && s.delegated != nil
}

// awaitReply performs such an operation, at the receive.
func (w *walker) awaitReply(at spot, s *state) []result {
	input := s.delegated
	s.delegated = nil
	return w.operate(&call{at: at, results: []ir.Type{ir.Error}}, s, operation{class: Opaque, input: input})
}

// sessionMarks tells whether an unseen call opens a connection and runs it.
func (w *walker) sessionMarks(c *call, op operation) Marks {
	var marks Marks
	if op.class == Dial || c.effects.Has(known.Dials) && c.body != nil {
		marks |= Dialed
	}
	lasts := op.context != nil || op.input.origins.Has(FromData) && !c.effects.Has(known.Dials|known.Sends)
	if len(c.results) == 1 && c.effects.Has(known.Consumes) && c.dynamic == nil && lasts {
		marks |= Consumed
	}
	if len(c.results) == 1 && c.paramOfType(ir.Context) != nil && known.RunsSession(c.name, c.effects) {
		marks |= Dialed | Consumed
	}
	return marks
}

func (s *state) noteSuccess(c *call, op operation) {
	if op.class == Dial || c.effects.Has(known.Dials) && c.body != nil {
		s.marks |= Dialed
	}
}

// isAim reports whether a spot is where the path's next attempt is made.
func (w *walker) isAim(at spot, s *state) bool {
	if s.failed() {
		return s.subject.at == at
	}
	return s.opening != nil && s.opening.at == at
}

// fail makes an operation the one that failed. The path starts here.
func (w *walker) fail(s *state, a *attempt) {
	s.subject, s.statuses, s.singled, s.attempt, s.refused = a.op, 0, 0, a, false
	s.waits, s.decisions, s.denied = nil, nil, nil
	if s.marks &= Dialed | Consumed | Savepoint; !w.inEndlessLoop(a.op.at) {
		s.marks &^= Consumed // that stream came to its end
	}
	s.opening, s.opened, s.method = nil, nil, ""
	if a.request != nil {
		s.method = a.request.Method
	}
}

// inEndlessLoop reports whether a spot lies in a loop with no condition, inside
// the site.
func (w *walker) inEndlessLoop(at spot) bool {
	for ; at.frame != nil; at = at.frame.caller {
		fn := at.frame.fn
		for l := fn.Blocks[at.instruction().Block].Loop; l != ir.NoLoop; l = fn.Loops[l].Parent {
			if at.frame == w.watch.frame && l == w.watch.loop {
				return false
			}
			if fn.Loops[l].Endless {
				return true
			}
		}
		if at.frame == w.watch.frame {
			break
		}
	}
	return false
}

func (w *walker) failureResults(c *call) []*value {
	values := make([]*value, len(c.results))
	for i, t := range c.results {
		switch {
		case t == ir.Error:
			values[i] = failureValue
		case t == ir.Response:
			values[i] = nilValue
		case c.answersYesOrNo():
			values[i] = falseValue
		default:
			values[i] = unknownOf(t, FromFailure)
		}
	}
	return values
}

// successResults returns the results of an operation that gave no error. If it
// is the subject, the status of its response is left open.
func (w *walker) successResults(c *call, s *state, op operation, subject *Operation) *value {
	var origins Origins
	if s.phase != before {
		origins = FromData | op.input.origins&(FromItem|fromMessage)
	}
	values := make([]*value, len(c.results))
	for i, t := range c.results {
		v := unknownOf(t, origins)
		v.born, v.vars = s.phase, op.input.vars
		switch t {
		case ir.Error:
			v = nilValue
		case ir.Response:
			v = w.response(c, s, origins, subject)
		case ir.Bool:
			// A func value's bool beside its error says whether to go again.
			if c.answersYesOrNo() {
				v = trueValue
			} else if op.class == Supplied {
				v.origins |= FromFailure
			}
		}
		values[i] = v
	}
	return resultOf(values)
}

func (w *walker) operationAt(c *call, op operation) *Operation {
	if o := w.watch.operations[c.at]; o != nil {
		if op.context != nil {
			o.Context |= op.context.origins
		}
		return o
	}
	o := &Operation{Class: op.class, Trail: w.trail(c.at), Name: w.nameOf(c), at: c.at, standard: op.standard}
	if op.context != nil {
		o.Context = op.context.origins
	}
	reads := op.class == Dial || op.request != nil && op.request.Reads()
	o.Probe = reads && c.dynamic == nil && c.at.instruction().Flags&ir.Discarded != 0
	o.Queries = reads && op.class != Dial || slices.ContainsFunc(c.args, func(v *value) bool { return known.IsSelect(v.text) })
	o.Loopback = op.request != nil && known.IsLoopback(op.request.URL) ||
		op.class == Dial && slices.ContainsFunc(c.args, func(v *value) bool { return v.text == "unix" || known.IsLoopback(v.text) })
	o.Pings = strings.HasPrefix(c.name.Base(), "Ping")
	o.Locks = known.TakesLock(c.name)
	o.InInnerLoop = w.inInnerLoop(c.at)
	o.Iterates = op.class == Opaque && c.dynamic != nil && c.method && len(c.results) > 1 && len(c.params()) == 0
	for f := c.at.frame; f != nil && f != w.watch.frame; f = f.caller.frame {
		o.Handed = o.Handed || w.watch.handed[f.fn.Symbol]
		o.Silent = f.caller.frame == w.watch.frame && len(f.fn.Results) == 1
	}
	o.Handed = o.Handed || w.watch.handed[c.name]
	w.watch.operations[c.at] = o
	return o
}

func (w *walker) inInnerLoop(at spot) bool {
	x := w.watch
	instr, ok := at.within(x.frame)
	return ok && x.loop != ir.NoLoop && x.frame.fn.Blocks[x.frame.fn.Instrs[instr].Block].Loop != x.loop
}

// nameOf names an operation by the outermost declared function on the way to it.
func (w *walker) nameOf(c *call) string {
	name := c.name
	for f := c.at.frame; f != nil && f != w.watch.frame; f = f.caller.frame {
		if f.fn.Parent == "" {
			name = f.fn.Symbol
		}
		if w.watch.handed[f.fn.Symbol] {
			break // the wrapper's own functions mean nothing to its caller
		}
	}
	if w.watch.handed[c.name] {
		name = c.name
	}
	if name.Name == "" {
		return "the operation"
	}
	if name.Owner() == "" && name.Pkg != w.prog.Path {
		return name.Short()
	}
	if name.Pkg == "net/http" {
		return "http." + name.Name
	}
	return name.Base()
}
