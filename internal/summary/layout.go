package summary

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/ir"
)

// A layout orders the blocks of a function so that one pass over them meets
// each block after all that lead to it, back edges aside, and finishes a loop
// before what follows it.
type layout struct {
	blocks []*ssa.BasicBlock
	index  []int32 // by BasicBlock.Index; -1 for a block that cannot be reached
	loopOf []int32 // by BasicBlock.Index: the innermost loop
	loops  []ir.Loop
	heads  []*ssa.BasicBlock
}

func newLayout(fn *ssa.Function) *layout {
	l := &layout{
		index:  slices.Repeat([]int32{-1}, len(fn.Blocks)),
		loopOf: slices.Repeat([]int32{ir.NoLoop}, len(fn.Blocks)),
	}
	l.findLoops(fn)

	// Outer loops have the higher numbers.
	depths := make([]int, len(l.loops)+1)
	for i, loop := range slices.Backward(l.loops) {
		depths[i+1] = depths[loop.Parent+1] + 1
	}
	depth := func(b *ssa.BasicBlock) int { return depths[l.loopOf[b.Index]+1] }

	seen := make([]bool, len(fn.Blocks))
	var visit func(b *ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		succs := b.Succs
		// What is visited first comes last: exits, and else branches.
		if len(succs) == 2 && depth(succs[1]) <= depth(succs[0]) {
			succs = []*ssa.BasicBlock{succs[1], succs[0]}
		}
		for _, succ := range succs {
			if !seen[succ.Index] {
				visit(succ)
			}
		}
		l.blocks = append(l.blocks, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(l.blocks)

	for i, b := range l.blocks {
		l.index[b.Index] = int32(i)
		if loop := l.loopOf[b.Index]; loop != ir.NoLoop {
			l.loops[loop].Last = int32(i)
		}
	}
	for i := range l.loops {
		loop := &l.loops[i]
		loop.Header = l.index[l.heads[i].Index]
		if loop.Parent != ir.NoLoop {
			l.loops[loop.Parent].Last = max(l.loops[loop.Parent].Last, loop.Last)
		}
	}
	return l
}

// findLoops finds the natural loops, inner ones first.
func (l *layout) findLoops(fn *ssa.Function) {
	for _, header := range fn.DomPostorder() {
		var work []*ssa.BasicBlock
		for _, pred := range header.Preds {
			if header.Dominates(pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := int32(len(l.loops))
		l.loops = append(l.loops, ir.Loop{Parent: ir.NoLoop})
		l.heads = append(l.heads, header)
		l.loopOf[header.Index] = loop
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := l.loopOf[b.Index]
			if inner == ir.NoLoop {
				l.loopOf[b.Index] = loop
				work = append(work, b.Preds...)
				continue
			}
			for l.loops[inner].Parent != ir.NoLoop {
				inner = l.loops[inner].Parent
			}
			if inner != loop {
				l.loops[inner].Parent = loop
				work = append(work, l.heads[inner].Preds...)
			}
		}
	}
}

// attachSyntax finds the statement behind each loop: SSA keeps no link, so it
// is the innermost one that holds all of the loop's instructions.
func (l *layout) attachSyntax(fn *ssa.Function, candidates map[ast.Node]bool) {
	if len(l.loops) == 0 || fn.Syntax() == nil {
		return
	}
	extents := make([]struct{ first, last token.Pos }, len(l.loops))
	grow := func(loop int32, pos token.Pos) {
		if e := &extents[loop]; pos.IsValid() {
			e.first, e.last = min(cmp.Or(e.first, pos), pos), max(e.last, pos)
		}
	}
	for _, b := range l.blocks {
		for _, instr := range b.Instrs {
			// A phi stands at its variable's declaration.
			if _, isPhi := instr.(*ssa.Phi); !isPhi && l.loopOf[b.Index] != ir.NoLoop {
				grow(l.loopOf[b.Index], instr.Pos())
			}
		}
	}

	statements, gotos := repeatingSyntax(fn.Syntax())
	taken := map[ast.Stmt]bool{}
	for i := range l.loops {
		loop, extent := &l.loops[i], extents[i]
		if loop.Parent != ir.NoLoop {
			grow(loop.Parent, extent.first)
			grow(loop.Parent, extent.last)
		}
		// A header is named after the statement or the label that made it.
		if jumps := gotos[l.heads[i].Comment]; len(jumps) > 0 && !strings.Contains(l.heads[i].Comment, ".") {
			loop.Goto = true
			loop.Candidate = slices.ContainsFunc(jumps, func(n ast.Node) bool { return candidates[n] })
			last := jumps[len(jumps)-1]
			loop.Span = ir.NewSpan(last.Pos(), last.End(), last.End())
			continue
		}
		after, _ := slices.BinarySearchFunc(statements, extent.first+1, func(s ast.Stmt, pos token.Pos) int {
			return cmp.Compare(s.Pos(), pos)
		})
		for _, stmt := range slices.Backward(statements[:after]) {
			if extent.last < stmt.End() && !taken[stmt] {
				taken[stmt] = true
				loop.Candidate, loop.Span = candidates[stmt], spanOf(stmt)
				if stmt, ok := stmt.(*ast.ForStmt); ok {
					loop.Endless = stmt.Cond == nil
				}
				break
			}
		}
	}
}

// repeatingSyntax lists a function's own loops in order, and its gotos by label.
func repeatingSyntax(fn ast.Node) (loops []ast.Stmt, gotos map[string][]ast.Node) {
	gotos = map[string][]ast.Node{}
	ast.Inspect(fn, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n == fn
		case *ast.ForStmt, *ast.RangeStmt:
			if n != fn {
				loops = append(loops, n.(ast.Stmt))
			}
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				gotos[n.Label.Name] = append(gotos[n.Label.Name], n)
			}
		}
		return true
	})
	return loops, gotos
}

// spanOf returns the span of a loop or function.
func spanOf(n ast.Node) ir.Span {
	switch n := n.(type) {
	case *ast.ForStmt:
		return ir.NewSpan(n.Pos(), n.Body.Lbrace+1, n.End())
	case *ast.RangeStmt:
		return ir.NewSpan(n.Pos(), n.Body.Lbrace+1, n.End())
	case *ast.FuncDecl:
		return ir.NewSpan(n.Pos(), n.Name.End(), n.End())
	case *ast.FuncLit:
		return ir.NewSpan(n.Pos(), n.Type.End(), n.End())
	}
	return ir.Span{}
}

// markLastUses sets LastUse, so that a walk can forget dead values.
func markLastUses(fn *ir.Func) {
	for i := range fn.Instrs {
		user := &fn.Instrs[i]
		user.LastUse = max(user.LastUse, user.Block)
		for edge, arg := range user.Args {
			if arg < 0 {
				continue
			}
			block := user.Block
			if user.Op == ir.Phi {
				if block = fn.Blocks[block].Preds[edge]; block < 0 {
					continue
				}
			}
			// A value from outside a loop is needed until the loop is done.
			def := &fn.Instrs[arg]
			last := block
			for loop := fn.Blocks[block].Loop; loop != ir.NoLoop && fn.Loops[loop].Header > def.Block; loop = fn.Loops[loop].Parent {
				last = fn.Loops[loop].Last
			}
			def.LastUse = max(def.LastUse, last)
		}
	}
}
