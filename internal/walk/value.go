package walk

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// Origins is the set of sources that a value is derived from.
type Origins uint32

// The origins.
const (
	FromParam    Origins = 1 << iota // a parameter
	FromShared                       // memory that others may change
	FromData                         // what an operation returned
	FromFailure                      // the failure, in a way that could not be followed
	FromForeign                      // a function that callers can replace
	FromRandom                       // a random source
	FromClock                        // the time, or a deadline
	FromStop                         // a caller's context, or a stop signal
	FromRenewed                      // a timeout that is started anew in each attempt
	FromItem                         // an element that the loop has moved on to
	FromChoice                       // a call that may answer differently in each attempt
	FromBlur                         // paths that had to be merged
	FromLength                       // the length of a collection
	fromMessage                      // received by the site from a channel
	fromReceiver                     // the receiver of the method that the walk starts in
	fromAttempt                      // made anew in each attempt
	fromWork                         // an operation whose error is yet to be asked for
	fromGrowth                       // a multiple of the last value, or a power of the count
	fromKey                          // holds an idempotency key
	fromLibrary                      // a library's own test
	fromCap                          // a library's count of attempts
	fromCeiling                      // a delay that a library keeps under a ceiling
	fromFreshKey                     // holds a key that is made anew in each attempt
	fromMultiple                     // a variable times more than one
	fromPower                        // a power of the count
)

// dictated is the origins of what the other side said.
const dictated = FromData | FromFailure

// Has reports whether o holds any of the given origins.
func (o Origins) Has(some Origins) bool { return o&some != 0 }

type kind uint8

const (
	unknown  kind = iota
	null          // nil
	present       // not nil: points at, or is the map or channel at, a place
	boolean       // num
	number        // num
	text          // text
	status        // the status of op's response
	tuple         // parts
	list          // parts
	record        // a struct: parts by keys, the other fields from base
	function      // name, with parts bound
	boxed         // an interface holding parts[0], of the type in detail
	failure       // the error of the failed operation
	created       // an error made by the program, which wraps parts
)

// A value is what the walk knows of a Go value. Values do not change, except
// that an unknown one is given a place when it is first looked into.
type value struct {
	kind    kind
	typ     ir.Type
	assumed bool // known only because a branch was taken
	opaque  bool // an error whose chain cannot be searched
	isCode  bool // a number whose type is an error
	born    phase
	origins Origins
	vars    varSet // the loop variables that it depends on

	num float64
	// text is a string, or the constant pieces of an unknown value with gap
	// for the others.
	text string
	name known.Symbol // of a function, a package-level variable, or a type
	at   *place

	parts  []*value
	keys   []string // of a record's parts, or those that a context has values for
	base   *value
	detail *ir.Detail
	op     *Operation
	// counter is set for an unknown value that equals a loop variable plus num.
	counter *variable
	test    *test
	// given is the instruction that made the value a library's setting.
	given *Step
}

// A test is the comparison that an unknown boolean came from.
type test struct {
	op   uint8 // a token.Token
	x, y *value
}

const (
	gap     = "{}"
	maxText = 400
)

var (
	nilValue   = &value{kind: null}
	trueValue  = &value{kind: boolean, num: 1}
	falseValue = &value{kind: boolean}
)

func boolValue(b bool) *value {
	if b {
		return trueValue
	}
	return falseValue
}

func numberValue(n float64) *value { return &value{kind: number, num: n} }

func textValue(s string) *value { return &value{kind: text, text: s} }

func tupleOf(parts ...*value) *value { return &value{kind: tuple, parts: parts} }

// resultOf packs the results of a call.
func resultOf(parts []*value) *value {
	if len(parts) == 1 {
		return parts[0]
	}
	return tupleOf(parts...)
}

// results is the inverse of resultOf.
func (v *value) results() []*value {
	if v.kind == tuple {
		return v.parts
	}
	return []*value{v}
}

func zeroOf(t ir.Type) *value {
	switch {
	case t == ir.Bool:
		return falseValue
	case t.Numeric():
		return numberValue(0)
	case t == ir.String:
		return textValue("")
	case t == ir.Struct, t == ir.Time:
		return &value{kind: record}
	}
	return nilValue
}

// unknownOf returns a new value of which only the type and origins are known.
func unknownOf(t ir.Type, origins Origins) *value {
	if t == ir.Context {
		origins = FromStop
	}
	return &value{typ: t, origins: origins}
}

// derive returns an unknown value that depends on the given ones.
func derive(t ir.Type, from ...*value) *value {
	v := &value{typ: t}
	for _, x := range from {
		v.origins |= x.origins
		v.vars |= x.vars
	}
	return v
}

// with returns v with more origins and variables.
func (v *value) with(origins Origins, vars varSet) *value {
	if origins&^v.origins == 0 && vars&^v.vars == 0 {
		return v
	}
	c := *v
	c.origins |= origins
	c.vars |= vars
	return &c
}

// bare returns the value inside an interface.
func (v *value) bare() *value {
	if v.kind == boxed {
		return v.parts[0]
	}
	return v
}

// truth reports whether v is true or not nil, if that is known.
func (v *value) truth() (truth, certain bool) {
	switch v.kind {
	case unknown, number, text, status:
		return false, false
	case null:
		return false, true
	case boolean:
		return v.num != 0, true
	}
	return true, true
}

// pattern returns the constant pieces of a value's text.
func (v *value) pattern() string {
	if v.text == "" && v.kind != text {
		return gap
	}
	return v.text
}

func clip(s string) string { return s[:min(len(s), maxText)] }

// A conflict is how much is lost by merging two values.
type conflict uint8

const (
	harmless conflict = iota
	soft              // a later branch may be decided by one of them
	hard              // a later branch is likely to be
)

func (v *value) equal(w *value) bool {
	if v == w {
		return true
	}
	if v.kind != w.kind || v.origins != w.origins || v.vars != w.vars {
		return false
	}
	switch v.kind {
	case null, failure:
		return true
	case boolean, number:
		return v.num == w.num
	case text:
		return v.text == w.text
	case unknown:
		return v.counter != nil && v.counter == w.counter && v.num == w.num
	}
	return v.at == w.at && v.name == w.name && v.op == w.op && v.detail == w.detail && v.base == w.base &&
		v.text == w.text && slices.EqualFunc(v.parts, w.parts, (*value).equal)
}

func (v *value) conflictWith(w *value) conflict {
	if v == w {
		return harmless
	}
	vTruth, vCertain := v.truth()
	wTruth, wCertain := w.truth()
	switch {
	case v.assumed || w.assumed:
		if vCertain == wCertain && vTruth == wTruth {
			return harmless
		}
		return soft
	case v.kind == w.kind && (v.kind == tuple || v.kind == boxed || v.kind == record) && v.detail == w.detail &&
		len(v.parts) == len(w.parts):
		worst := harmless
		for i, part := range v.parts {
			worst = max(worst, part.conflictWith(w.parts[i]))
		}
		return worst
	case v.equal(w):
		return harmless
	case max(v.typ, w.typ) == ir.Duration && v.origins.Has(dictated|FromClock) != w.origins.Has(dictated|FromClock):
		return soft
	case v.kind == text && isMethod(v.text), w.kind == text && isMethod(w.text):
		return hard
	case v.kind == created && w.kind == created && len(v.parts)+len(w.parts) == 0 && !(v.origins | w.origins).Has(FromFailure):
		return harmless
	case v.decisive() || w.decisive():
		if vCertain && wCertain || v.typ == ir.Tx || w.typ == ir.Tx {
			return hard
		}
		return soft
	case vCertain && wCertain && vTruth != wTruth, v.kind == number && w.kind == number && v.typ != ir.Duration:
		return soft
	}
	return harmless
}

// decisive reports whether a retry is likely to turn on the value.
func (v *value) decisive() bool {
	switch v.kind {
	case boolean, failure, created, function, status:
		return true
	case boxed:
		return v.detail.IsError || v.parts[0].decisive()
	}
	return v.typ == ir.Tx || v.kind == present && (v.typ == ir.Error || v.typ == ir.Request || v.typ == ir.Client)
}

func isMethod(s string) bool { return s == "POST" || s == "PATCH" }

// join returns a value that stands for both.
func join(v, w *value) *value {
	if v.equal(w) {
		return v
	}
	if v.kind == w.kind && len(v.parts) == len(w.parts) && v.detail == w.detail && slices.Equal(v.keys, w.keys) &&
		(v.kind == tuple || v.kind == boxed || v.kind == record && v.base == w.base) {
		j := *v
		j.origins, j.vars = v.origins|w.origins, v.vars|w.vars
		j.parts = make([]*value, len(v.parts))
		for i, part := range v.parts {
			j.parts[i] = join(part, w.parts[i])
		}
		return &j
	}
	if options := joinOptions(v, w); options != nil {
		return options
	}
	j := derive(max(v.typ, w.typ), v, w)
	j.born, j.text = max(v.born, w.born), joinText(v.text, w.text)
	vTruth, vCertain := v.truth()
	wTruth, wCertain := w.truth()
	switch {
	case v.kind == created && w.kind == created:
		j.kind, j.opaque = created, len(v.parts)+len(w.parts) > 0 || v.opaque || w.opaque
	case vCertain && wCertain && vTruth == wTruth && v.kind == w.kind && v.kind <= boolean:
		j.kind, j.num, j.assumed = v.kind, v.num, v.assumed || w.assumed
	case v.conflictWith(w) == hard, v.kind == number && w.kind == number && v.typ != ir.Duration && !v.assumed:
		j.origins |= FromBlur
	}
	// What may be nil is looked into only where it is not.
	switch {
	case v.at == w.at, w.kind == null:
		j.at = v.bare().at
	case v.kind == null:
		j.at = w.bare().at
	}
	return j
}

func joinText(a, b string) string {
	switch {
	case strings.Contains(a, b):
		return a
	case strings.Contains(b, a):
		return b
	}
	return clip(a + " " + b)
}
