package walk

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

var failureValue = &value{kind: failure, typ: ir.Error}

// isNamedError reports whether v is an error that code compares others with: a
// package-level variable or a constant.
func (v *value) isNamedError() bool {
	if v.kind == boxed {
		return v.detail.IsError && (v.parts[0].kind == number || v.parts[0].kind == text || v.parts[0].isGlobal())
	}
	return v.kind == present && v.typ == ir.Error && v.isGlobal()
}

func (v *value) isGlobal() bool {
	return v.name.Name != "" && v.origins&^FromShared == 0 && v.kind != function
}

func (v *value) asFailure() known.Failure {
	switch inner := v.bare(); inner.kind {
	case number:
		return known.FailureOfCode(v.detail.Symbol, int(inner.num))
	case text:
		return known.FailureOfText(inner.text)
	default:
		return known.FailureOf(inner.name)
	}
}

// ask forks on whether the failure is a certain error.
func (w *walker) ask(s *state, named known.Failure) []result {
	return w.askFor(s, named, func(s *state) *known.Failure { return &s.named })
}

func (w *walker) askFor(s *state, named known.Failure, slot func(*state) *known.Failure) []result {
	switch {
	case *slot(s) == named:
		return only(s, trueValue)
	case !s.failed(), slot(s).Name != "", s.named.Name != "", slices.Contains(s.denied, named.Name):
		return only(s, falseValue)
	}
	match := s.fork()
	*slot(match) = named
	s.denied = appendNew(s.denied, named.Name)
	return []result{{match, trueValue}, {s, falseValue}}
}

// askOfCode forks on whether a result holds an error code. If it does, and the
// code is not zero, the operation that returned it has failed.
func (w *walker) askOfCode(s *state, code *value, named known.Failure) []result {
	switch {
	case code.isZero() && s.failed() && s.marks.Has(AppError):
		return only(s, falseValue)
	case code.isZero():
		return only(s, unknownOf(ir.Bool, 0))
	case s.failed() && s.marks.Has(AppError):
		return w.ask(s, named)
	case s.failed() || s.latest == nil || s.phase != first:
		return only(s, unknownOf(ir.Bool, FromData))
	}
	match := s.fork()
	w.fail(match, s.latest)
	match.named = named
	match.marks |= AppError
	return []result{{match, trueValue}, {s, falseValue}}
}

// sameError compares an error, not its chain, with a named one.
func (w *walker) sameError(s *state, err, named *value) []result {
	target := named.asFailure()
	switch {
	case err.kind == failure:
		if s.failed() && s.subject.standard && target.Cause == known.Unclassified && !known.IsStandard(named.bare().name.Pkg) {
			return only(s, falseValue)
		}
		return w.ask(s, target)
	case err.isNamedError():
		return only(s, boolValue(err.asFailure() == target))
	case err.kind == null, err.kind == created && !err.opaque:
		return only(s, falseValue)
	case err.bare().origins.Has(FromData) && err.bare().kind != record && !s.failed():
		return w.askOfCode(s, named.bare(), target)
	case err.kind == boxed:
		return only(s, boolValue(false))
	case s.cancelled && err.origins.Has(FromStop|FromClock):
		return only(s, boolValue(target.Cause == known.Canceled))
	}
	return only(s, w.verdictOn(s, err))
}

// verdictOn returns the unknown answer to a question about an error.
func (w *walker) verdictOn(s *state, err *value) *value {
	v := derive(ir.Bool, err)
	if s.failed() {
		v.origins |= FromFailure
	}
	return v
}

// search asks a question of each error in a chain until one says yes. The
// question yields what it found and whether it did.
func (w *walker) search(s *state, err *value, question func(*state, *value) []result) []result {
	var results []result
	for _, r := range question(s, err) {
		if r.value.parts[1] != falseValue {
			results = append(results, r)
			continue
		}
		open := []result{r}
		for _, wrapped := range w.unwrap(r.state, err) {
			var still []result
			for _, o := range open {
				for _, deeper := range w.search(o.state, wrapped, question) {
					if deeper.value.parts[1] == falseValue {
						still = append(still, deeper)
					} else {
						results = append(results, deeper)
					}
				}
			}
			open = still
		}
		results = append(results, open...)
	}
	return results
}

// unwrap returns the errors that an error wraps: for a type with an Unwrap
// method, those that its fields hold.
func (w *walker) unwrap(s *state, err *value) []*value {
	if w.steps++; w.spent() {
		return nil
	}
	if err.kind == created {
		return err.parts
	}
	if err.kind != boxed || !slices.Contains(err.detail.Names, "Unwrap") {
		return nil
	}
	holder := err.bare()
	if holder.at != nil {
		holder = w.snapshot(s, holder.at)
	}
	return slices.DeleteFunc(slices.Clone(holder.parts), func(v *value) bool { return !v.isError() || v == err })
}

func (v *value) isError() bool {
	return v.kind == failure || v.kind == created || v.kind == boxed && v.detail.IsError || v.typ == ir.Error && v.kind != null
}

// is evaluates errors.Is.
func (w *walker) is(c *call, s *state, err, target *value) []result {
	if !target.isNamedError() {
		if err.kind == null {
			return only(s, falseValue)
		}
		return only(s, w.verdictOn(s, err).with(target.origins, 0))
	}
	return w.anyInChain(s, err, func(s *state, err *value) []result {
		if err.kind == boxed && slices.Contains(err.detail.Names, "Is") && !err.isNamedError() {
			return w.callMethod(c.at, s, err, "Is", []*value{target}, []ir.Type{ir.Bool})
		}
		return w.sameError(s, err, target)
	})
}

// isFailure evaluates a library's predicate for one kind of error.
func (w *walker) isFailure(s *state, err *value, named known.Failure) []result {
	return w.anyInChain(s, err, func(s *state, err *value) []result {
		switch {
		case err.kind == failure:
			return w.ask(s, named)
		case err.kind == unknown || err.opaque && len(err.parts) == 0:
			return only(s, w.verdictOn(s, err))
		}
		return only(s, falseValue)
	})
}

// anyInChain is search for a question that only says yes or no.
func (w *walker) anyInChain(s *state, err *value, question func(*state, *value) []result) []result {
	results := w.search(s, err, func(s *state, err *value) []result {
		answers := question(s, err)
		for i := range answers {
			answers[i].value = tupleOf(err, answers[i].value)
		}
		return answers
	})
	for i := range results {
		results[i].value = results[i].value.parts[1]
	}
	return results
}

// as evaluates errors.As.
func (w *walker) as(s *state, err, target *value) []result {
	p := target.bare().at
	if p == nil || p.field == nil || len(p.field.Types) == 0 {
		return only(s, w.verdictOn(s, err))
	}
	results := w.search(s, err, func(s *state, err *value) []result { return w.assertType(s, err, p.field) })
	for i, r := range results {
		if r.value.parts[1] != falseValue {
			w.store(r.state, p, r.value.parts[0])
		}
		results[i].value = r.value.parts[1]
	}
	return results
}

func (w *walker) assert(at spot, s *state, v *value) []result {
	in := at.instruction()
	question := func(s *state, v *value) []result { return w.assertType(s, v, at.frame.fn.Detail(in)) }
	if in.Flags&ir.Unwrapping != 0 {
		return w.search(s, v, question)
	}
	results := question(s, v)
	if in.Flags&ir.CommaOK != 0 {
		return results
	}
	results = slices.DeleteFunc(results, func(r result) bool { return r.value.parts[1] == falseValue })
	for i := range results {
		results[i].value = results[i].value.parts[0]
	}
	return results
}

// assertType yields a value as another type, and whether it has that type.
func (w *walker) assertType(s *state, v *value, to *ir.Detail) []result {
	t := to.Types[0]
	isInterface := to.Names != nil || t == ir.Interface
	mismatch := tupleOf(zeroOf(t), falseValue)
	switch {
	case v.kind == null, v.kind == created && !v.opaque && t != ir.Error && !slices.Contains(to.Names, "Unwrap"):
		return only(s, mismatch)
	case v.kind == boxed && !isInterface && to.Symbol.Name != "":
		if v.detail.Symbol != to.Symbol {
			return only(s, mismatch)
		}
		return only(s, tupleOf(v.bare(), trueValue))
	case v.kind == boxed && isInterface && v.detail.IsError:
		if slices.ContainsFunc(to.Names, func(method string) bool { return !slices.Contains(v.detail.Names, method) }) {
			return only(s, mismatch)
		}
		return only(s, tupleOf(v, trueValue))
	case v.kind == failure && t == ir.Error && len(to.Names) <= 1:
		return only(s, tupleOf(v, trueValue))
	case v.kind == failure:
		if !isInterface && s.failed() && s.subject.standard && !known.IsStandard(to.Symbol.Pkg) {
			return only(s, mismatch)
		}
		results := w.askFor(s, known.FailureOf(to.Symbol), func(s *state) *known.Failure { return &s.errorType })
		for i, r := range results {
			if results[i].value = mismatch; r.value == trueValue {
				results[i].value = tupleOf(failureAs(t, to.Symbol), trueValue)
			}
		}
		return results
	case v.isNamedError() && !isInterface && v.kind != boxed:
		return only(s, mismatch)
	case v.isError():
		ok := w.verdictOn(s, v)
		return only(s, tupleOf(derive(t, ok), ok))
	}
	// The same object, so that it is known when it is rewound or rolled back.
	as := derive(t, v.bare())
	as.text, as.born = v.bare().text, v.bare().born
	if !t.Scalar() {
		as.at = w.target(v)
	}
	return only(s, tupleOf(as, derive(ir.Bool, v.bare())))
}

// failureAs returns the failure as an error of a concrete type.
func failureAs(t ir.Type, typ known.Symbol) *value {
	v := &value{typ: t, origins: FromFailure, name: typ}
	if !t.Scalar() && t != ir.Struct {
		v.kind = present
	}
	return v
}

// newError returns an error with a message, which wraps some others.
func (w *walker) newError(c *call, s *state, message *value, wrapped []*value) *value {
	if s.phase != before && c.at.frame == w.watch.frame {
		s.refused = true
	}
	wrapped = slices.DeleteFunc(slices.Clone(wrapped), func(v *value) bool { return !v.isError() })
	return &value{kind: created, typ: ir.Error, text: message.text, origins: message.origins, parts: wrapped, op: message.op}
}

// format evaluates fmt.Sprintf as far as its constant pieces go. A status in
// the text is kept as a marker.
func (w *walker) format(s *state, format, args *value) *value {
	v := w.describe(s, ir.String, format, args)
	var b strings.Builder
	rest, next := format.pattern(), 0
	for {
		before, verb, found := strings.Cut(rest, "%")
		b.WriteString(before)
		end := strings.IndexFunc(verb, func(r rune) bool { return r == '%' || r >= 'A' && r != '[' && r != ']' })
		if !found || end < 0 {
			break
		}
		if rest = verb[end+1:]; verb[end] == '%' {
			continue
		}
		piece := gap
		if next < len(args.parts) {
			piece = w.spell(args.parts[next])
		}
		b.WriteString(piece)
		next++
	}
	v.text = clip(b.String())
	return v
}

// The markers in a text for the status under examination and the failure's message.
const (
	statusMark  = "{status}"
	failureMark = "{failure}"
)

func (w *walker) spell(v *value) string {
	switch v = v.bare(); v.kind {
	case status:
		return statusMark
	case failure:
		return failureMark
	case number:
		return statusText(v)
	}
	return v.pattern()
}

// contains evaluates strings.Contains. Errors are often told apart by their text.
func (w *walker) contains(s *state, haystack, needle *value) []result {
	if needle.kind != text {
		return only(s, derive(ir.Bool, haystack, needle))
	}
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(needle.text)) }
	pattern := haystack.pattern()
	switch {
	case haystack.kind == text || has(pattern):
		return only(s, boolValue(has(pattern)))
	case strings.Contains(pattern, failureMark):
		return w.ask(s, known.FailureOfText(needle.text))
	case strings.Contains(pattern, statusMark):
		// The rest of the text is the server's, and is taken to match nothing.
		return w.byStatus(s, &value{kind: status, op: s.subject}, func(code *value) *value {
			return boolValue(has(strings.ReplaceAll(pattern, statusMark, known.StatusLine(int(code.num)))))
		})
	case haystack.opaque:
		return only(s, w.verdictOn(s, haystack))
	case haystack.typ == ir.Error:
		return only(s, falseValue)
	}
	return only(s, derive(ir.Bool, haystack))
}

// errorText evaluates the Error method.
func (w *walker) errorText(s *state, err *value) *value {
	v := w.describe(s, ir.String, err)
	v.text, v.opaque = w.spell(err), err.kind != created || err.opaque
	if err.kind == created && !err.opaque && !err.origins.Has(FromData) {
		v.typ = ir.Error // all of it is known
	}
	return v
}
