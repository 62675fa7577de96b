package summary

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A lowerer turns one SSA function into IR.
type lowerer struct {
	*scanner
	out    *ir.Func
	refs   map[ssa.Value]ir.Ref
	consts map[ir.Const]ir.Ref
	// lists holds the elements of each slice literal and variadic argument,
	// and folded the instructions that filled it.
	lists  map[*ssa.Slice][]ssa.Value
	folded map[ssa.Instruction]bool
}

func lower(sc *scanner, fn *ssa.Function) *ir.Func {
	defer crash.In(fn.String(), fn.Pos())

	out := &ir.Func{
		Symbol:    funcSymbol(fn),
		Params:    len(fn.Params),
		Free:      len(fn.FreeVars),
		Results:   resultTypes(fn.Signature),
		Exported:  token.IsExported(fn.Name()) && fn.Parent() == nil,
		Recursive: sc.candidates[fn.Syntax()],
		Span:      spanOf(fn.Syntax()),
		Details:   make([]ir.Detail, 1), // index 0 is no detail
	}
	if fn.Parent() != nil {
		out.Parent = funcSymbol(fn.Parent()).Name
	}
	if loop, ok := fn.Syntax().(*ast.RangeStmt); ok {
		out.Recursive, out.Iterator = false, sc.iterator(loop)
	}
	lw := &lowerer{
		scanner: sc, out: out,
		refs: map[ssa.Value]ir.Ref{}, consts: map[ir.Const]ir.Ref{},
		lists: map[*ssa.Slice][]ssa.Value{}, folded: map[ssa.Instruction]bool{},
	}
	lw.lowerBody(fn)
	out.Effects = sc.funcEffects(fn)
	markLastUses(out)
	return out
}

func (lw *lowerer) lowerBody(fn *ssa.Function) {
	layout := newLayout(fn)
	layout.attachSyntax(fn, lw.candidates)
	lw.out.Loops = layout.loops

	for _, p := range fn.Params {
		lw.declare(p)
	}
	for _, v := range fn.FreeVars {
		lw.declare(v)
	}
	// Phis refer forwards, so all instructions are numbered first.
	var kept []ssa.Instruction
	first := len(lw.out.Instrs)
	for _, b := range layout.blocks {
		block := ir.Block{Start: ir.Ref(first + len(kept)), Loop: layout.loopOf[b.Index]}
		for _, instr := range b.Instrs {
			if alloc, ok := instr.(*ssa.Alloc); ok {
				lw.foldList(alloc)
			}
			if lw.folded[instr] {
				continue
			}
			if v, ok := instr.(ssa.Value); ok {
				lw.refs[v] = ir.Ref(first + len(kept))
			}
			kept = append(kept, instr)
		}
		block.End = ir.Ref(first + len(kept))
		for _, succ := range b.Succs {
			block.Succs = append(block.Succs, layout.index[succ.Index])
		}
		for _, pred := range b.Preds {
			block.Preds = append(block.Preds, layout.index[pred.Index])
		}
		if b.Idom() != nil {
			block.Idom = layout.index[b.Idom().Index]
		}
		lw.out.Blocks = append(lw.out.Blocks, block)
	}
	lw.out.Instrs = slices.Grow(lw.out.Instrs, len(kept))
	for _, instr := range kept {
		in := lw.instr(instr)
		if v, ok := instr.(ssa.Value); ok {
			in.Type = classify(v.Type())
		}
		in.Block = layout.index[instr.Block().Index]
		in.SetPos(instr.Pos())
		lw.out.Instrs = append(lw.out.Instrs, in)
	}
}

func (lw *lowerer) declare(v ssa.Value) {
	lw.refs[v] = ir.Ref(len(lw.out.Instrs))
	in := ir.Instr{Op: ir.Param, Type: classify(v.Type())}
	in.SetPos(v.Pos())
	lw.out.Instrs = append(lw.out.Instrs, in)
}

// foldList recognises an array that is filled once and then sliced, which is
// how SSA spells slice literals and variadic arguments.
func (lw *lowerer) foldList(alloc *ssa.Alloc) {
	array, ok := deref(alloc.Type()).Underlying().(*types.Array)
	if !ok || array.Len() > smallTable || alloc.Comment != "varargs" && alloc.Comment != "slicelit" {
		return
	}
	elems := make([]ssa.Value, array.Len())
	fillers := []ssa.Instruction{alloc}
	var list *ssa.Slice
	for _, user := range *alloc.Referrers() {
		switch user := user.(type) {
		case *ssa.Slice:
			list = user
		case *ssa.IndexAddr:
			index, isConst := user.Index.(*ssa.Const)
			if !isConst || len(*user.Referrers()) != 1 {
				return
			}
			store, ok := (*user.Referrers())[0].(*ssa.Store)
			if !ok {
				return
			}
			elems[index.Int64()] = store.Val
			fillers = append(fillers, user, store)
		}
	}
	if list == nil || slices.Contains(elems, nil) {
		return
	}
	lw.lists[list] = elems
	for _, filler := range fillers {
		lw.folded[filler] = true
	}
}

func (lw *lowerer) operands(values ...ssa.Value) []ir.Ref {
	refs := make([]ir.Ref, len(values))
	for i, v := range values {
		ref, ok := lw.refs[v]
		if !ok {
			ref = lw.constant(v)
		}
		refs[i] = ref
	}
	return refs
}

// maxText is as much of a string constant as can say anything about a request.
const maxText = 200

func (lw *lowerer) constant(v ssa.Value) ir.Ref {
	var c ir.Const
	switch v := v.(type) {
	case *ssa.Function:
		c = ir.Const{Kind: ir.Function, Type: ir.Signature, Symbol: funcSymbol(v), Effects: lw.funcEffects(v)}
	case *ssa.Global:
		c = ir.Const{Kind: ir.Global, Type: ir.Pointer, Symbol: known.Symbol{Pkg: v.Pkg.Pkg.Path(), Name: v.Name()}}
		if v.Object() != nil {
			c.Effects = lw.effectsOf(v.Object())
		}
	case *ssa.Const:
		c = ir.Const{Type: classify(v.Type())}
		if v.Value == nil {
			break
		}
		c.Kind, c.Symbol = ir.Literal, typeSymbol(v.Type())
		c.IsError = c.Symbol.Name != "" && isError(v.Type())
		switch v.Value.Kind() {
		case constant.Bool:
			if constant.BoolVal(v.Value) {
				c.Num = 1
			}
		case constant.String:
			text := constant.StringVal(v.Value)
			c.Text = text[:min(len(text), maxText)]
		case constant.Int, constant.Float:
			c.Num, _ = constant.Float64Val(v.Value)
		}
	}
	ref, ok := lw.consts[c]
	if !ok {
		ref = ^ir.Ref(len(lw.out.Consts))
		lw.consts[c] = ref
		lw.out.Consts = append(lw.out.Consts, c)
	}
	return ref
}

func (lw *lowerer) detail(d ir.Detail) int32 {
	lw.out.Details = append(lw.out.Details, d)
	return int32(len(lw.out.Details) - 1)
}

// funcSymbol names a function, seeing through instances and method wrappers.
func funcSymbol(fn *ssa.Function) known.Symbol {
	if parent := fn.Parent(); parent != nil {
		symbol := funcSymbol(parent)
		symbol.Name += "$" + strconv.Itoa(slices.Index(parent.AnonFuncs, fn)+1)
		return symbol
	}
	// A package has many functions called init; SSA numbers them.
	if fn.Object() == nil || strings.HasPrefix(fn.Name(), "init#") {
		return known.Symbol{Pkg: fn.Pkg.Pkg.Path(), Name: fn.Name()}
	}
	return symbolOf(origin(fn.Object()))
}

func (sc *scanner) funcEffects(fn *ssa.Function) known.Effects {
	if fn.Object() != nil {
		return sc.effectsOf(origin(fn.Object()))
	}
	if fn.Syntax() == nil {
		return 0
	}
	effects, ok := sc.literals[fn.Syntax()]
	if !ok {
		effects = sc.survey(fn.Syntax()).all
		for n := range ast.Preorder(fn.Syntax()) {
			if sc.candidates[n] {
				effects |= known.Repeats
			}
		}
		sc.literals[fn.Syntax()] = effects
	}
	return effects
}

func (sc *scanner) iterator(loop *ast.RangeStmt) *ir.Iterator {
	it := &ir.Iterator{Candidate: sc.candidates[loop]}
	source, isCall := ast.Unparen(loop.X).(*ast.CallExpr)
	if !isCall {
		source = &ast.CallExpr{Fun: loop.X}
	}
	if fn, ok := sc.callee(source).(*types.Func); ok {
		recv := fn.Signature().Recv()
		it.Effects, it.Unseen = sc.effectsOf(fn.Origin()), recv != nil && types.IsInterface(recv.Type())
	} else {
		it.Unseen = true
	}
	return it
}
