package overlap

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNodesAgreesWithAFullSearch(t *testing.T) {
	const source = "package p\nvar a, b = 1, 2\nfunc f() { g(); for { if a > b { g() }; go func() { g(); g() }() }; {} }\nfunc g()\n"
	file, err := parser.ParseFile(token.NewFileSet(), "p.go", source, 0)
	require.NoError(t, err)
	for pos := file.FileStart; pos < file.FileEnd; pos++ {
		for end := pos + 1; end <= file.FileEnd; end += 7 {
			var want []ast.Node
			for _, decl := range file.Decls {
				for n := range ast.Preorder(decl) {
					if n.Pos() < end && pos < n.End() {
						want = append(want, n)
					}
				}
			}
			require.Equal(t, want, Nodes(file, pos, end), "from %d to %d", pos, end)
		}
	}
}
