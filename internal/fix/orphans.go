package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// orphansSomething reports whether the draft's edits within n leave a local variable
// or an import with no use.
func (d *draft) orphansSomething(n ast.Node) bool {
	var written strings.Builder
	for _, e := range d.edits {
		written.WriteString(string(e.NewText) + " ")
	}
	words := strings.FieldsFunc(written.String(), func(r rune) bool { return !token.IsIdentifier("_" + string(r)) })
	return some(all[*ast.Ident](n), func(id *ast.Ident) bool {
		obj := d.info.Uses[id]
		_, imported := obj.(*types.PkgName)
		if v := d.local(id); !imported && (v == nil || v.Kind() != types.LocalVar || !d.isKept(v.Pos())) {
			return false
		}
		scope := n
		if imported {
			scope = d.file
		}
		return !slices.Contains(words, id.Name) && !some(all[*ast.Ident](scope), func(other *ast.Ident) bool {
			// Another rewrite may take the file's other sleeps and checks.
			return d.info.Uses[other] == obj && d.isKept(other.Pos()) && !d.isAssigned(other) && (holds(n, other.Pos()) || !d.beginsTx(d.topLevel(other)))
		})
	})
}

// isKept reports whether no edit replaces the text at pos.
func (d *draft) isKept(pos token.Pos) bool {
	for _, e := range d.edits {
		if e.Pos <= pos && pos < e.End {
			return false
		}
	}
	return true
}

func (s *source) beginsTx(n ast.Node) bool {
	return some(all[*ast.CallExpr](n), func(call *ast.CallExpr) bool { return strings.HasPrefix(calledName(call), "Begin") })
}
