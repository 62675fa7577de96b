package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/overlap"
)

// Identify returns the Func and Site of the entry for the site from pos to end.
// Baselines store its results, so they must never change.
func Identify(file *ast.File, pos, end token.Pos) (fn, site string) {
	digest := sha256.New()
	nodes := overlap.Nodes(file, pos, end)
	if len(nodes) > 0 {
		fn = declName(nodes[0], pos)
	}
	// Names and literals tell sites apart, and no formatter changes them.
	for _, n := range nodes {
		switch n := n.(type) {
		case *ast.Ident:
			fmt.Fprintln(digest, n.Name)
		case *ast.BasicLit:
			fmt.Fprintln(digest, n.Value)
		}
	}
	return fn, hex.EncodeToString(digest.Sum(nil)[:6])
}

// declName returns "Func", "Type.Method" or the name of the variable at pos.
func declName(decl ast.Node, pos token.Pos) string {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			return decl.Name.Name
		}
		recv, _, _ := strings.Cut(types.ExprString(decl.Recv.List[0].Type), "[")
		return strings.Trim(recv, "(*)") + "." + decl.Name.Name
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok && pos < value.End() {
				return value.Names[0].Name
			}
		}
	}
	return ""
}
