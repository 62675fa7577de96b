package walk

import (
	"path"
	"slices"
	"strings"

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

// mayReport notes an instruction after the site that may deal with the failure
// in a way that the walk does not follow: a fallback, a message, a record.
func mayReport(at spot, s *state) {
	in, fn := at.instruction(), at.frame.fn
	switch {
	case in.IsCall() && !onlyLogs(fn.Detail(in).Symbol), in.Op == ir.Send, in.Op == ir.Select, in.Op == ir.MapUpdate,
		in.Op == ir.Store && (in.Args[0] < 0 || fn.Instrs[in.Args[0]].Op != ir.Alloc):
		s.left.ReturnsNil, s.left.returnsError = false, true
	}
}

// onlyLogs reports whether a callee logs or tidies up, which tells no caller.
func onlyLogs(callee known.Symbol) bool {
	name := callee.Base()
	isVerb := func(verb string) bool { return strings.HasPrefix(name, verb) }
	switch pkg := path.Base(callee.Pkg); {
	case pkg == "time", pkg == "zap", strings.HasSuffix(pkg, "log"), pkg == "logrus", name == "Close", name == "Unlock":
		return true
	case callee.Owner() == "" && pkg != "fmt":
		return false
	}
	return callee != known.Symbol{Pkg: "fmt", Name: "Errorf"} &&
		slices.ContainsFunc([]string{"Print", "Sprint", "Log", "Debug", "Info", "Warn", "Error"}, isVerb)
}

// showsFailure reports whether a result other than the error may tell the caller,
// or is a default that stands in for the answer.
func showsFailure(v *value) bool {
	switch v.kind {
	case null, unknown:
		return v.kind == unknown && (v.typ == ir.Response || v.typ == ir.Error)
	case boolean:
		return v.num == 0
	case number, text:
		return !v.isZero()
	case record:
		return len(v.parts) > 0
	}
	return true
}
