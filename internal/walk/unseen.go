package walk

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// callUnseen stands in for a call that is not followed, going by its effects
// and its types.
func (w *walker) callUnseen(c *call, s *state) []result {
	if len(c.results) == 0 && c.effects == 0 && known.IsStandard(c.name.Pkg) && !c.method {
		return only(s, nothing)
	}
	input := w.describe(s, ir.Void, c.args...)
	if c.dynamic != nil && !c.method {
		input.origins |= c.dynamic.origins &^ (FromParam | FromShared)
		input.vars |= c.dynamic.vars
	}
	works := c.effects.Has(known.Remote|known.Opaque|known.Sends) || slices.ContainsFunc(c.args, func(v *value) bool {
		return v.kind == function && v.detail.Effects.Has(known.Remote|known.Opaque)
	})
	if s.phase != before {
		if c.name.Pkg == "sync" && c.name.Base() == "Wait" {
			s.marks |= MayWait
		}
		if c.effects.Has(known.Transacts) {
			s.ownTx = nil // it may have been ended
		}
		mayRelease(c, s)
		if results, ok := w.judge(c, s, input); ok {
			return results
		}
		if w.mayWait(c, s, input, works) {
			return only(s, w.answer(c, s, input.with(FromForeign, 0)))
		}
	}
	pending := c.method && input.origins.Has(fromWork) && c.name.Base() != "Close"
	switch {
	case c.fallible() && (works || pending || c.effects.Has(known.Stream) && w.streams(c, input)):
		w.escape(c, s, input.with(FromData, 0))
		return w.operate(c, s, w.operationOf(c, s, input))
	case c.effects.Has(known.Dials) && c.body != nil && c.answersYesOrNo():
		return w.operate(c, s, w.operationOf(c, s, input)) // it says whether it connected
	case works && s.phase != before:
		input.origins |= FromData | fromWork
		if !s.resumed {
			s.marks |= MayWait // for a reply that may never come
		}
		if c.effects.Has(known.Consumes) && len(c.results) == 0 && !s.failed() {
			s.marks |= Consumed
		}
	case s.phase == before || s.failed() || !input.origins.Has(FromData):
	case c.effects.Has(known.Consumes) && len(c.results) == 0, c.name == known.Symbol{Pkg: "bufio", Name: "Scanner.Scan"}:
		s.marks |= Consumed
	}
	if s.phase != before && known.ReadsInput(c.name) {
		input.origins |= FromChoice
	}
	if c.effects.Has(known.Random) && !works {
		input.origins |= FromRandom | s.renewed()
	}
	w.escape(c, s, input)
	return only(s, w.answer(c, s, input))
}

// renewed marks what is made during an attempt.
func (s *state) renewed() Origins {
	if s.phase == before {
		return 0
	}
	return fromAttempt
}

// streams reports whether a read or write may reach another machine: it is of
// a library's connection, of what an operation returned, or of an interface that
// the program was given.
func (w *walker) streams(c *call, input *value) bool {
	if c.name.Owner() == "Conn" && c.dynamic == nil && !known.IsStandard(c.name.Pkg) {
		return true
	}
	return input.origins.Has(FromData) || c.dynamic != nil && c.dynamic.born == before && c.dynamic.kind != boxed
}

// judge stands in for an unseen function of the failure: a predicate, or
// something that wraps it.
func (w *walker) judge(c *call, s *state, input *value) ([]result, bool) {
	err := c.paramOfType(ir.Error)
	if c.method && c.args[0].origins.Has(FromFailure) && c.args[0].kind != created && len(c.args) == 1 {
		err = failureValue
	}
	response := c.paramOfType(ir.Response)
	if err == nil && response == nil || len(c.results) == 0 {
		return nil, false
	}
	named := known.FailureOf(c.name)
	isPredicate := len(c.results) == 1 && c.results[0] == ir.Bool
	switch {
	case isPredicate && err != nil && named.Cause != known.Unclassified:
		return w.isFailure(s, err, named), true
	case err != nil && err.kind == null && response == nil && c.dynamic == nil && (isPredicate || c.results[0] == ir.Error):
		return only(s, zeroOf(c.results[0])), len(c.results) == 1
	case err != nil && err.kind != null && len(c.results) == 1 && c.results[0] == ir.Error && c.dynamic == nil:
		if truth, certain := err.truth(); truth && certain {
			return only(s, &value{kind: created, typ: ir.Error, opaque: true, origins: FromFailure, parts: []*value{err}}), true
		}
	}
	if response != nil && c.effects.Has(known.Sends) {
		return nil, false
	}
	// Whatever it says is a verdict on the outcome, and it may have waited.
	if c.dynamic != nil || c.effects.Has(known.Waits) {
		s.marks |= MayWait
	}
	if response != nil {
		s.marks |= ClosedBody | ReadRetryAfter
	}
	verdict := input.with(FromFailure, 0)
	if c.dynamic != nil || c.effects.Has(known.Random) {
		verdict = verdict.with(FromForeign, 0)
	}
	values := make([]*value, len(c.results))
	for i, t := range c.results {
		values[i] = derive(t, verdict)
		values[i].text = c.name.Base()
		if c.method && err == failureValue {
			values[i].name = c.args[0].name
		}
	}
	return only(s, resultOf(values)), true
}

// mayWait records the wait of an unseen function, and reports whether waiting
// is all that it does.
func (w *walker) mayWait(c *call, s *state, input *value, works bool) bool {
	delay := c.paramOfType(ir.Duration)
	answersOnlyIfDone := len(c.results) == 0 || len(c.results) == 1 &&
		(c.results[0] == ir.Error || c.results[0] == ir.Bool || c.results[0] == ir.TimeChan)
	scalarsOnly := !slices.ContainsFunc(c.params(), func(v *value) bool {
		return v.kind == text || v.kind == list || v.kind == function || v.kind == boxed || v.typ == ir.String || v.typ == ir.Pointer
	})
	switch {
	case !answersOnlyIfDone || !scalarsOnly:
		return false
	case c.dynamic != nil && delay != nil && len(c.params()) <= 2 && !c.returns(ir.TimeChan):
		w.wait(c.at, s, delay.with(FromForeign, 0), true)
		return true
	case c.dynamic == nil && c.effects.Has(known.Waits) && !works:
		if delay != nil || c.effects.Has(known.Random) {
			w.wait(c.at, s, input.with(FromForeign, 0), true)
		}
		s.marks |= MayWait
		return true
	case c.dynamic != nil && s.failed() && !s.resumed && !w.isAim(c.at, s):
		s.marks |= MayWait
		// A hook that is called after the failure may end the retry. A call
		// after a 401 renews the credentials instead.
		return s.statuses != known.StatusesOf(401) && c.name.Base() != "Close"
	}
	return false
}

// answer returns the results of an unseen call that is no operation.
func (w *walker) answer(c *call, s *state, input *value) *value {
	standard := known.IsStandard(c.name.Pkg) && c.dynamic == nil
	origins := input.origins
	switch {
	case c.name.Pkg == "context":
		origins |= FromShared // its values and its deadline do not change
	case c.dynamic != nil:
		origins |= FromForeign | FromShared
	case c.name == known.Symbol{Pkg: "math", Name: "Pow"}, c.name == known.Symbol{Pkg: "math", Name: "Exp2"}:
		if input.vars != 0 {
			origins |= fromGrowth
		}
		if c.args[len(c.args)-1].counter != nil {
			origins |= fromPower
		}
	case c.name == known.Symbol{Pkg: "math", Name: "Min"}:
		w.limited(s, c.args...)
	case !standard || c.name.Pkg == "os" || c.name.Pkg == "sync" || c.name.Pkg == "sync/atomic":
		origins |= FromShared
	}
	if !standard && c.name.Pkg != "context" && s.phase != before && (c.method || len(c.args) == 0) {
		origins |= FromChoice
	}

	values := make([]*value, len(c.results))
	for i, t := range c.results {
		v := unknownOf(t, origins)
		v.vars, v.born = input.vars, s.phase
		switch t {
		case ir.Error:
			v = w.localError(c, input, v)
		case ir.Context:
			if parent := c.paramOfType(ir.Context); parent != nil {
				v = parent
			}
		case ir.Duration, ir.Float:
			// Without its body there is no telling how it was made.
			if !standard && !c.effects.Has(known.Random) && c.effects.Has(known.Callback|known.Opaque) {
				v.origins |= FromForeign
			}
		case ir.Bool, ir.Int:
		default:
			v.text = input.text
			if origins.Has(fromWork) {
				v.name = c.name
			}
			// An encoder or a buffer stands for what it was made over.
			if over := w.wrapped(c); over != nil && i == 0 && !t.Scalar() {
				v.at = w.target(over)
			}
		}
		values[i] = v
	}
	return resultOf(values)
}

// wrapped returns the stream that a constructor of the standard library wraps,
// or the transaction that a query builder works on.
func (w *walker) wrapped(c *call) *value {
	if len(c.args) == 0 || c.args[0].bare().kind == null {
		return nil
	}
	over := c.args[0]
	if c.method && over.at != nil && over.at.tx != nil && known.IsDatabase(c.name.Pkg) && !c.effects.Has(known.Remote) {
		return over
	}
	if known.IsStandard(c.name.Pkg) && strings.HasPrefix(c.name.Name, "New") && c.name.Name != "NewSectionReader" && (over.kind == boxed || over.typ == ir.Reader) {
		return over
	}
	return nil
}

// localError returns the error of a call that stays on this machine. Such calls
// are taken to succeed, unless making or checking for an error is their job.
func (w *walker) localError(c *call, input, unknown *value) *value {
	if input.origins.Has(FromData) && (c.name.Pkg == "strconv" || strings.HasPrefix(c.name.Name, "Parse") && c.name.Pkg != "net/url") {
		return &value{typ: ir.Error} // a header may be missing
	}
	if len(c.results) > 1 || known.IsStandard(c.name.Pkg) && c.dynamic == nil {
		return nilValue
	}
	name := c.name.Base()
	switch {
	case strings.HasPrefix(name, "New"), strings.HasSuffix(name, "Error") && len(c.params()) > 0, strings.HasSuffix(name, "Errorf"):
		return &value{kind: created, typ: ir.Error, opaque: true, origins: input.origins}
	case name == "Close":
		return nilValue
	case len(c.params()) == 0 || c.paramOfType(ir.Context) != nil || input.origins.Has(FromForeign|FromFailure):
		return unknown
	}
	return nilValue
}

// escape accounts for what an unseen callee may do to its arguments.
func (w *walker) escape(c *call, s *state, input *value) {
	written := input.with(FromShared, 0)
	for i, arg := range c.args {
		if arg.kind == list { // as in Scan(&a, &b)
			if c.effects.Has(known.Fallible) || known.ReadsInput(c.name) {
				for _, part := range arg.parts {
					w.overwrite(s, part, written)
				}
			}
			continue
		}
		v := arg.bare()
		switch {
		case v.kind == function:
			w.forgetCaptured(s, v)
		case v.kind != present && v.kind != unknown, v.typ.Scalar(), v.typ == ir.Context, v.typ == ir.Error, v.typ == ir.Struct:
		case v.typ == ir.Request:
			if !known.IsStandard(c.name.Pkg) || c.dynamic != nil {
				w.set(s, w.target(v), contentKey, written)
				if s.failed() && !w.isAim(c.at, s) {
					s.marks |= Rewound
				}
			}
		case v.typ == ir.Reader && s.failed() && !w.isAim(c.at, s):
			s.marks |= Rewound
			fallthrough
		case i == 0 && c.method, v.typ == ir.Reader, v.typ == ir.Map, v.typ == ir.Slice:
			if v.at != nil && v.at.fresh || v.born != before || written.origins.Has(FromItem|fromWork|FromRandom) && v.origins&FromParam == 0 {
				w.add(s, w.target(v), contentKey, written)
			}
			if i == 0 && c.method && c.body != nil {
				w.overwrite(s, v, written)
			}
		default:
			w.overwrite(s, v, written)
		}
	}
}

// overwrite forgets what a pointer's variable holds.
func (w *walker) overwrite(s *state, pointer, with *value) {
	p := pointer.bare().at
	if p == nil || pointer.bare().kind != present || p.timer != nil || p.tx != nil || pointer.bare().typ == ir.Response {
		return
	}
	if p.fresh {
		w.store(s, p, &value{origins: with.origins, vars: with.vars, born: s.phase})
	}
}
