package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// backoff spells a symbol of the helper for use at a position, and imports it.
func (d *draft) backoff(at token.Pos, symbol string) string {
	d.uses = append(d.uses, symbol)
	if d.helper.Path == "" {
		return d.helper.Name + "." + symbol // the gate withholds the fix, and says why
	}
	return d.qualified(at, d.helper.Path, symbol, d.helper.Name, "retrybackoff")
}

// std spells a symbol of the standard library for use at a position, and imports it.
func (d *draft) std(at token.Pos, pkg, symbol string) string {
	return d.qualified(at, pkg, symbol, path.Base(pkg), "std"+path.Base(pkg))
}

// qualified spells a symbol of a package, whose own name must be the first of
// the names. A new import gets a name that is free in the whole file, so that
// every fix chooses the same.
func (d *draft) qualified(at token.Pos, pkg, symbol string, names ...string) string {
	for _, spec := range d.file.Imports {
		if name := d.info.PkgNameOf(spec); name != nil && isImportOf(spec, pkg) && d.isVisible(name, at) {
			return name.Name() + "." + symbol
		}
	}
	name := firstFree(names, func(name string) bool {
		return !d.isDeclared(name) && d.info.Scopes[d.file].Lookup(name) == nil && !d.spells(d.file, name)
	})
	spec := strconv.Quote(pkg)
	if name != names[0] || name != path.Base(pkg) {
		spec = name + " " + spec
	}
	d.addImport(spec, pkg != d.helper.Path && known.IsStandard(pkg))
	return name + "." + symbol
}

func isImportOf(spec *ast.ImportSpec, pkg string) bool {
	imported, _ := strconv.Unquote(spec.Path.Value) // it parsed
	return imported == pkg
}

// isVisible reports whether nothing hides an import. A position at the very end
// of a clause lies outside its scope, so the one before it is tried as well.
func (s *source) isVisible(name *types.PkgName, at token.Pos) bool {
	_, inner := s.info.Scopes[s.file].Innermost(at-1).LookupParent(name.Name(), at)
	return s.lookupAt(at, name.Name()) == name && inner == name
}

// addImport adds a spec to a parenthesised declaration, where gofmt sorts it and
// drops the repeats that a driver may leave. The edits that make the parentheses
// are the same for every import.
func (d *draft) addImport(spec string, standard bool) {
	var decls []*ast.GenDecl
	for _, decl := range d.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && len(decl.Specs) > 0 {
			decls = append(decls, decl)
		}
	}
	if len(decls) == 0 {
		d.addFirstImport(spec, standard)
		return
	}
	decl := decls[len(decls)-1]
	if standard {
		decl = decls[0]
	}
	first, last := decl.Specs[0].(*ast.ImportSpec), decl.Specs[len(decl.Specs)-1].(*ast.ImportSpec)
	end := d.lineEnd(last.End())
	switch {
	case decl.Rparen.IsValid() && decl.Rparen < end:
		d.insertLines(decl.Rparen, "; "+spec)
		return
	case decl.Rparen.IsValid():
	case len(decls) > 1 && spec == strconv.Quote(d.helper.Path):
		d.insertLines(end, "\nimport "+spec) // as the file does
		return
	default:
		d.replace(decl.Pos(), first.Pos(), "import (\n\t")
		d.replace(end, end+1, "\n)"+d.between(end, end+1))
	}
	d.addSpec(decl, spec, standard)
}

// addSpec adds a spec to the group of its kind, or starts that group.
func (d *draft) addSpec(decl *ast.GenDecl, spec string, standard bool) {
	isStandard := func(s ast.Spec) bool {
		pkg := d.info.PkgNameOf(s.(*ast.ImportSpec))
		return pkg != nil && known.IsStandard(pkg.Imported().Path()) && !d.isOwn(pkg.Imported().Path())
	}
	isOwn := func(s ast.Spec) bool { return d.isOwn(strings.Trim(s.(*ast.ImportSpec).Path.Value, "\"`")) }
	last := decl.Specs[len(decl.Specs)-1]
	own, std := slices.IndexFunc(decl.Specs, isOwn), slices.IndexFunc(decl.Specs, isStandard)
	switch {
	case standard && std >= 0:
		d.insertSpec(decl, decl.Specs[std], spec+"\n\t")
	case standard:
		d.insertSpec(decl, decl.Specs[0], spec+"\n\n\t")
	case own >= 0 && strings.Contains(spec, strconv.Quote(d.helper.Path)):
		d.insertLines(d.lineEnd(decl.Specs[own].End()), "\n\t"+spec)
	case isStandard(last):
		d.insertLines(d.lineEnd(last.End()), "\n\n\t"+spec)
	default:
		d.insertLines(d.lineEnd(last.End()), "\n\t"+spec)
	}
}

// insertSpec inserts text before a spec and its comment.
func (d *draft) insertSpec(decl *ast.GenDecl, next ast.Spec, text string) {
	pos := next.Pos()
	if doc := next.(*ast.ImportSpec).Doc; doc != nil && decl.Lparen.IsValid() {
		pos = doc.Pos()
	}
	d.insertLines(pos, text)
}

// isOwn reports whether a package is in the module that holds the helper's copy.
func (s *source) isOwn(pkg string) bool {
	module, _, copied := strings.Cut(s.helper.Path, "/internal/")
	return copied && strings.HasPrefix(pkg+"/", module+"/")
}

// addFirstImport opens a declaration at the end of the package clause and closes
// it before the next token.
func (d *draft) addFirstImport(spec string, standard bool) {
	end := d.lineEnd(d.file.Name.End())
	rest := d.between(end, d.file.FileEnd)
	gap := token.Pos(len(rest) - len(strings.TrimLeft(rest, "\r\n")))
	if gap < 2 {
		d.spoiled = true // there are not offsets enough to keep the edits in order
		return
	}
	d.insertLines(end, "\n\nimport (")
	d.insertLines(end+gap, ")\n\n")
	if standard {
		d.replace(end, end+1, "\n")
		d.insertLines(end+1, "\t"+spec+"\n")
	} else {
		d.replace(end+1, end+gap, "\n\t"+spec+"\n")
	}
}
