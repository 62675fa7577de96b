package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// IsPlainSend reports whether the operation only sends a request, and leaves
// its response to the caller: it is net/http's, or has the shape of Client.Do.
func (o *Operation) IsPlainSend() bool {
	in, fn := o.at.instruction(), o.at.frame.fn
	if o.Class != HTTP || !in.IsCall() {
		return false
	}
	if _, ok := known.SendOf(fn.Detail(in).Symbol); ok {
		return true
	}
	return in.Op == ir.Invoke && len(in.Args) == 2 && fn.TypeOf(in.Args[1]) == ir.Request
}

// LacksContext reports whether the library could have been given a context to
// cut its waits short, and certainly was not.
func (p *Policy) LacksContext() bool {
	if p.values[known.Context] != nil || p.unsure {
		return false
	}
	for _, row := range p.library.Rows {
		if slices.ContainsFunc(row.Sets, func(a known.Assign) bool { return a.Setting == known.Context }) {
			return true
		}
	}
	return false
}

// releases reports whether a call, if it is not followed, may close a response,
// or read its body to the end, which frees the connection as well.
func releases(c *call) bool {
	if known.IsStandard(c.name.Pkg) && c.dynamic == nil &&
		!slices.Contains([]string{"ReadAll", "Copy", "ReadFrom", "DumpResponse"}, c.name.Base()) {
		return false
	}
	return slices.ContainsFunc(c.args, func(arg *value) bool {
		// A reader that wraps the body may stop short of its end.
		v := arg.bare()
		return v.typ == ir.Response || v.typ == ir.Reader && v.kind == present && v.origins.Has(FromData)
	})
}

func mayRelease(c *call, s *state) {
	if releases(c) {
		s.marks |= ClosedBody
	}
}

// mayReport notes a call after the site whose error the walk does not follow:
// a fallback, or something that makes an error of the failure.
func mayReport(c *call, s *state) {
	if s.phase == after && c.fallible() && c.name.Base() != "Close" {
		s.left.ReturnsNil, s.left.returnsError = false, true
	}
}

// showsFailure reports whether a result other than the error tells the caller.
func showsFailure(v *value) bool {
	return v == falseValue || v.kind == status || v.typ == ir.Response && v.kind != null || v.isError()
}
