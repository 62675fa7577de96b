// Package rule names retrylint's rules.
package rule

import "slices"

// A Name identifies a rule. It is also the name of the rule's analyzer, flag
// and package.
type Name string

// The rules that are on by default.
const (
	NoJitter      Name = "nojitter"
	NoDelay       Name = "nodelay"
	Unbounded     Name = "unbounded"
	Retry4xx      Name = "retry4xx"
	TxRetry       Name = "txretry"
	NonIdempotent Name = "nonidempotent"
	NestedRetry   Name = "nestedretry"
	BodyReuse     Name = "bodyreuse"
)

// The rules that strict mode adds.
const (
	CtxOnly    Name = "ctxonly"
	RetryAll   Name = "retryall"
	RetryAfter Name = "retryafter"
	NoTimeout  Name = "notimeout"
	CtxSleep   Name = "ctxsleep"
	NoCap      Name = "nocap"
	NoBudget   Name = "nobudget"
	LastError  Name = "lasterror"
	RespLeak   Name = "respleak"
)

// Default lists the rules that are on by default.
func Default() []Name {
	return []Name{NoJitter, NoDelay, Unbounded, Retry4xx, TxRetry, NonIdempotent, NestedRetry, BodyReuse}
}

// Strict lists the rules that strict mode adds.
func Strict() []Name {
	return []Name{CtxOnly, RetryAll, RetryAfter, NoTimeout, CtxSleep, NoCap, NoBudget, LastError, RespLeak}
}

// BadIgnore is the name under which faulty ignore comments are reported. It
// is always on, and is not among All.
const BadIgnore Name = "badignore"

// All lists every rule, the default ones first.
func All() []Name { return append(Default(), Strict()...) }

// Known reports whether n is among All.
func (n Name) Known() bool { return slices.Contains(All(), n) }

// IsStrict reports whether n is one of the rules that strict mode adds.
func (n Name) IsStrict() bool { return slices.Contains(Strict(), n) }

// TimingFix reports whether the rule's fixes change only when attempts are
// made, and not whether they are made or what they send.
func (n Name) TimingFix() bool {
	return n == NoJitter || n == NoDelay || n == NoCap || n == RetryAfter
}
