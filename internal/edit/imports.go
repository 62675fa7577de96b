package edit

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

// Names maps the path of an imported package to the package's name.
type Names map[string]string

// ImportNames returns the names of the packages that pkg imports.
func ImportNames(pkg *types.Package) Names {
	names := Names{}
	for _, imported := range pkg.Imports() {
		names[imported.Path()] = imported.Name()
	}
	return names
}

// tidy drops the unused and repeated imports of a file, and formats it.
func tidy(src []byte, names Names) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	used := qualifiers(file)
	type imported struct{ alias, path string }
	count := map[imported]int{}
	for _, spec := range slices.Clone(file.Imports) {
		path, _ := strconv.Unquote(spec.Path.Value) // it parsed
		name, alias := names[path], ""
		if spec.Name != nil {
			name, alias = spec.Name.Name, spec.Name.Name
		}
		count[imported{alias, path}]++
		switch {
		case name == "_" || name == "." || path == "C":
		case name != "" && !used[name]:
			astutil.DeleteNamedImport(fset, file, alias, path)
		case count[imported{alias, path}] == 2:
			astutil.DeleteNamedImport(fset, file, alias, path) // every copy
			astutil.AddNamedImport(fset, file, alias, path)
		}
	}
	var out bytes.Buffer
	if err := format.Node(&out, fset, file); err != nil {
		return nil, err
	}
	// Once more, for the blank lines and the order of a changed import block.
	return format.Source(out.Bytes())
}

// qualifiers returns each x of an x.y that no declaration in the file explains.
func qualifiers(file *ast.File) map[string]bool {
	found := map[string]bool{}
	for n := range ast.Preorder(file) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			// The edited file has no type information; the parser's scopes suffice.
			if x, ok := sel.X.(*ast.Ident); ok && x.Obj == nil {
				found[x.Name] = true
			}
		}
	}
	return found
}
