// Package overlap finds the syntax at a range of positions.
package overlap

import (
	"go/ast"
	"go/token"
	"sort"
)

// Nodes returns the nodes of a file that overlap the range from pos to end, in
// preorder. It bisects the lists of declarations and statements, so that a
// question about each site of a huge file does not take quadratic time.
func Nodes(file *ast.File, pos, end token.Pos) []ast.Node {
	var nodes []ast.Node
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if n == nil || end <= n.Pos() || n.End() <= pos {
			return false
		}
		nodes = append(nodes, n)
		if block, ok := n.(*ast.BlockStmt); ok {
			inspectWithin(block.List, pos, end, visit)
			return false
		}
		return true
	}
	inspectWithin(file.Decls, pos, end, visit)
	return nodes
}

func inspectWithin[N ast.Node](list []N, pos, end token.Pos, visit func(ast.Node) bool) {
	first := sort.Search(len(list), func(i int) bool { return pos < list[i].End() })
	for i := first; i < len(list) && list[i].Pos() < end; i++ {
		ast.Inspect(list[i], visit)
	}
}
