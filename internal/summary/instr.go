package summary

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// instr lowers one instruction, except for its type and position.
func (lw *lowerer) instr(instr ssa.Instruction) ir.Instr {
	op := func(op ir.Op, args ...ssa.Value) ir.Instr { return ir.Instr{Op: op, Args: lw.operands(args...)} }
	switch v := instr.(type) {
	case *ssa.Phi:
		return op(ir.Phi, v.Edges...)
	case *ssa.Alloc:
		elem := deref(v.Type())
		return ir.Instr{Op: ir.Alloc, Flags: flagIf(countStores(v) > 1, ir.Reassigned), Index: lw.typeDetail(elem)}
	case *ssa.MakeMap:
		return ir.Instr{Op: ir.Alloc, Index: lw.typeDetail(v.Type())}
	case *ssa.MakeChan:
		return ir.Instr{Op: ir.Alloc, Index: lw.typeDetail(v.Type())}
	case *ssa.UnOp:
		switch v.Op {
		case token.MUL:
			return op(ir.Load, v.X)
		case token.NOT:
			return op(ir.Not, v.X)
		case token.ARROW:
			return withFlags(op(ir.Receive, v.X), flagIf(v.CommaOk, ir.CommaOK))
		}
	case *ssa.Store:
		return op(ir.Store, v.Addr, v.Val)
	case *ssa.FieldAddr:
		return lw.field(op(ir.FieldAddr, v.X), v.X.Type(), v.Field)
	case *ssa.Field:
		return lw.field(op(ir.Field, v.X), v.X.Type(), v.Field)
	case *ssa.IndexAddr:
		return op(ir.IndexAddr, v.X, v.Index)
	case *ssa.Index:
		return op(ir.Lookup, v.X, v.Index)
	case *ssa.Lookup:
		return withFlags(op(ir.Lookup, v.X, v.Index), flagIf(v.CommaOk, ir.CommaOK))
	case *ssa.MapUpdate:
		return op(ir.MapUpdate, v.Map, v.Key, v.Value)
	case *ssa.Slice:
		if elems, ok := lw.lists[v]; ok {
			return op(ir.List, elems...)
		}
		if v.Low == nil && v.High == nil {
			return op(ir.Convert, v.X)
		}
	case *ssa.BinOp:
		in := op(ir.Binary, v.X, v.Y)
		in.Token = uint8(v.Op)
		return in
	case *ssa.Convert:
		return op(ir.Convert, v.X)
	case *ssa.ChangeType:
		return op(ir.Convert, v.X)
	case *ssa.ChangeInterface:
		return op(ir.Convert, v.X)
	case *ssa.MultiConvert:
		return op(ir.Convert, v.X)
	case *ssa.Range:
		return op(ir.Convert, v.X)
	case *ssa.MakeInterface:
		return lw.box(op(ir.Box, v.X), v)
	case *ssa.TypeAssert:
		in := withFlags(op(ir.Assert, v.X), flagIf(v.CommaOk, ir.CommaOK))
		in.Index = lw.typeDetail(v.AssertedType)
		return in
	case *ssa.Extract:
		in := op(ir.Extract, v.Tuple)
		in.Index = int32(v.Index)
		return in
	case *ssa.MakeClosure:
		in, fn := op(ir.Closure, v.Bindings...), v.Fn.(*ssa.Function)
		in.Index = lw.detail(ir.Detail{Symbol: funcSymbol(fn), Effects: lw.funcEffects(fn), Method: fn.Parent() == nil})
		return in
	case *ssa.Call:
		return withFlags(lw.call(v.Common()), flagIf(discarded(v), ir.Discarded)|flagIf(len(*v.Referrers()) == 0, ir.Unchecked))
	case *ssa.Defer:
		return withFlags(lw.call(v.Common()), ir.Deferred)
	case *ssa.Go:
		return withFlags(lw.call(v.Common()), ir.Spawned)
	case *ssa.RunDefers:
		return op(ir.RunDefers)
	case *ssa.Next:
		return op(ir.Next, v.Iter)
	case *ssa.Send:
		return op(ir.Send, v.Chan, v.X)
	case *ssa.Select:
		return lw.selection(v)
	case *ssa.If:
		return op(ir.If, v.Cond)
	case *ssa.Jump:
		return op(ir.Jump)
	case *ssa.Return:
		return op(ir.Return, v.Results...)
	case *ssa.Panic:
		return op(ir.Panic)
	}
	var args []ssa.Value
	for _, operand := range instr.Operands(nil) {
		if *operand != nil {
			args = append(args, *operand)
		}
	}
	return op(ir.Other, args...)
}

func flagIf(condition bool, flag ir.Flags) ir.Flags {
	if condition {
		return flag
	}
	return 0
}

func withFlags(in ir.Instr, flags ir.Flags) ir.Instr {
	in.Flags |= flags
	return in
}

func (lw *lowerer) typeDetail(t types.Type) int32 {
	d := ir.Detail{Symbol: typeSymbol(t), Types: []ir.Type{classify(t)}}
	if types.IsInterface(t) {
		d.Names = methodNames(t)
	}
	return lw.detail(d)
}

func (lw *lowerer) field(in ir.Instr, holder types.Type, index int) ir.Instr {
	s, ok := deref(holder.Underlying()).Underlying().(*types.Struct)
	if !ok { // a type parameter
		in.Op = ir.Other
		return in
	}
	field := s.Field(index)
	d := ir.Detail{Symbol: typeSymbol(holder).Member(field.Name()), Followed: followedField(field)}
	if field.Pkg() != nil {
		d.Symbol.Pkg = field.Pkg().Path()
	}
	if name := wireName(s, index); name != field.Name() {
		d.Names = []string{name}
	}
	in.Index = lw.detail(d)
	return in
}

func (lw *lowerer) box(in ir.Instr, v *ssa.MakeInterface) ir.Instr {
	t := v.X.Type()
	d := ir.Detail{Symbol: typeSymbol(t)}
	if d.Symbol.Name != "" && isError(t) {
		d.IsError, d.Names = true, methodNames(t)
	} else if classify(v.Type()) == ir.Interface && v.Type().Underlying().(*types.Interface).Empty() {
		d.Names = wireNames(t)
		in.Flags = flagIf(slices.ContainsFunc(d.Names, known.IsKeyName), ir.Keyed)
	}
	if d.Symbol.Name != "" || d.Names != nil {
		in.Index = lw.detail(d)
	}
	return in
}

func (lw *lowerer) call(call *ssa.CallCommon) ir.Instr {
	sig := call.Signature()
	d := ir.Detail{Types: resultTypes(sig)}
	in := ir.Instr{Op: ir.CallValue, Args: lw.operands(append([]ssa.Value{call.Value}, call.Args...)...)}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		in.Op, in.Args, d.Symbol.Name = ir.Builtin, in.Args[1:], callee.Name()
	case *ssa.Function:
		in.Op, in.Args = ir.Call, in.Args[1:]
		d.Symbol, d.Effects, d.Method = describedAs(funcSymbol(callee), callee.Object()), lw.funcEffects(callee), sig.Recv() != nil
		// errors.AsType names its error in a type argument.
		if args := callee.TypeArgs(); len(args) == 1 && known.RoleOf(d.Symbol) == known.ErrorAsType {
			in.Op, in.Flags, in.Index = ir.Assert, ir.CommaOK|ir.Unwrapping, lw.typeDetail(args[0])
			return in
		}
	default:
		d.Effects = dynamicEffects("", sig)
	}
	if call.IsInvoke() {
		in.Op = ir.Invoke
		d.Symbol, d.Effects, d.Method = symbolOf(call.Method.Origin()), lw.effectsOf(call.Method.Origin()), true
	}
	in.Index = lw.detail(d)
	return in
}

func (lw *lowerer) selection(v *ssa.Select) ir.Instr {
	used := map[int]bool{}
	for _, user := range *v.Referrers() {
		if extract, ok := user.(*ssa.Extract); ok && len(*extract.Referrers()) > 0 {
			used[extract.Index] = true
		}
	}
	in := ir.Instr{Op: ir.Select, Flags: flagIf(v.Blocking, ir.Blocking)}
	var d ir.Detail
	component := 2 // after the chosen case and whether its channel was open
	for _, state := range v.States {
		elem, sent := ir.Void, state.Send
		if state.Dir == types.RecvOnly {
			if used[component] {
				elem = classify(v.Type().(*types.Tuple).At(component).Type())
			}
			sent = state.Chan // marks a receive
			component++
		}
		in.Args = append(in.Args, lw.operands(state.Chan, sent)...)
		d.Types = append(d.Types, elem)
	}
	in.Index = lw.detail(d)
	return in
}

// countStores counts the assignments to a variable, in closures too.
func countStores(addr ssa.Value) int {
	n := 0
	for _, user := range *addr.Referrers() {
		switch user := user.(type) {
		case *ssa.Store:
			if user.Addr == addr {
				n++
			}
		case *ssa.MakeClosure:
			// A closure may run any number of times.
			n += 2 * countStores(user.Fn.(*ssa.Function).FreeVars[slices.Index(user.Bindings, addr)])
		}
	}
	return n
}

// discarded reports whether the connection or response that a call returns is
// only checked and closed, as a probe's is.
func discarded(call *ssa.Call) bool {
	if tuple, ok := call.Type().(*types.Tuple); !ok || tuple.Len() != 2 {
		return false
	}
	for _, user := range *call.Referrers() {
		if extract, ok := user.(*ssa.Extract); !ok || extract.Index == 0 && !onlyClosed(extract) {
			return false
		}
	}
	return true
}

func onlyClosed(v ssa.Value) bool {
	for _, user := range *v.Referrers() {
		switch user := user.(type) {
		case *ssa.BinOp:
		case *ssa.FieldAddr:
			s, ok := deref(user.X.Type()).Underlying().(*types.Struct)
			if !ok {
				return false
			}
			name := s.Field(user.Field).Name()
			if name != "StatusCode" && name != "Status" && (name != "Body" || !onlyClosed(user)) {
				return false
			}
		case *ssa.UnOp:
			if !onlyClosed(user) {
				return false
			}
		case ssa.CallInstruction:
			if method := user.Common().Method; method == nil || method.Name() != "Close" {
				return false
			}
		default:
			return false
		}
	}
	return true
}
