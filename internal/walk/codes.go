package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// callErrorTest evaluates the functions by which other people's packages tell
// what an error is. Their bodies may be visible, but say less than their names.
func (w *walker) callErrorTest(c *call, s *state) ([]result, bool) {
	if len(c.args) != 1 || c.name.Pkg == w.prog.Path {
		return nil, false
	}
	arg := c.args[0]
	switch known.CodeReaderOf(c.name) {
	case known.CodeOfError:
		return only(s, w.grpcCode(s, arg)), true
	case known.StatusOfError:
		status := &value{kind: present, typ: ir.Pointer, origins: arg.origins | FromFailure, parts: []*value{w.grpcCode(s, arg)}}
		if len(c.results) == 1 {
			return only(s, status), true
		}
		return only(s, tupleOf(status, w.hasGRPCStatus(s, arg))), true
	case known.CodeOfStatus:
		if len(arg.parts) == 1 {
			return only(s, arg.parts[0]), true
		}
	}
	if named := known.FailureOf(c.name); named.Cause != known.Unclassified && !c.method && c.body != nil && c.returns(ir.Bool) {
		return w.isFailure(s, arg, named), true
	}
	return nil, false
}

// hasGRPCStatus returns whether an error is nil or came from a gRPC call, as any
// failure that is asked about is taken to.
func (w *walker) hasGRPCStatus(s *state, err *value) *value {
	switch {
	case err.kind == null, w.wrapsFailure(s, err):
		return trueValue
	case err.kind == created && !err.opaque && len(err.parts) == 0:
		return falseValue
	}
	return w.verdictOn(s, err)
}

func (w *walker) wrapsFailure(s *state, err *value) bool {
	return err.kind == failure || slices.ContainsFunc(w.unwrap(s, err), func(v *value) bool { return w.wrapsFailure(s, v) })
}

func (w *walker) grpcCode(s *state, err *value) *value {
	switch has := w.hasGRPCStatus(s, err); {
	case err.kind == null:
		return numberValue(0)
	case has == trueValue:
		return &value{typ: ir.Int, origins: FromFailure, name: known.GRPCCode, isCode: true}
	case has == falseValue:
		return numberValue(known.GRPCUnknown)
	}
	return derive(ir.Int, err).with(FromBlur, 0)
}
