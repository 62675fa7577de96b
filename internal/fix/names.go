package fix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A declaration is a name that a fix adds within a node.
type declaration struct {
	within ast.Node
	name   string
}

// firstFree returns the first free one of the names, or else the last with a number.
func firstFree(names []string, isFree func(string) bool) string {
	if i := slices.IndexFunc(names, isFree); i >= 0 {
		return names[i]
	}
	for n := 2; ; n++ {
		if name := names[len(names)-1] + strconv.Itoa(n); isFree(name) {
			return name
		}
	}
}

// newName returns a name to declare in the function that holds n. It hides
// nothing, and no fix of another site declares it.
func (d *draft) newName(n ast.Node, names ...string) string {
	return d.newNameIn(d.topLevel(n), names...)
}

// newNameIn is newName for a variable whose scope ends with the given node.
func (d *draft) newNameIn(scope ast.Node, names ...string) string {
	name := firstFree(names, func(name string) bool {
		owner := d.reserved[declaration{scope, name}]
		return (owner == nil || owner == d.site) && d.isUnused(name, scope)
	})
	d.declared = append(d.declared, declaration{scope, name})
	return name
}

// innerName returns a name for a variable whose scope is n, or lies within it.
func (s *source) innerName(n ast.Node, names ...string) string {
	return firstFree(names, func(name string) bool { return s.isUnused(name, n) })
}

// isUnused reports whether a name is neither spelled within n nor in scope there.
func (s *source) isUnused(name string, n ast.Node) bool {
	return s.lookupAt(n.Pos(), name) == nil && !s.spells(n, name)
}

// spells reports whether n holds the name, other than as a field or a method.
func (s *source) spells(n ast.Node, name string) bool {
	return len(s.spellings(n, name)) > 0
}

// spellings returns the identifiers within n that spells looks for.
func (s *source) spellings(n ast.Node, name string) []*ast.Ident {
	if s.idents == nil {
		s.idents = map[string][]*ast.Ident{}
		for id := range all[*ast.Ident](s.file) {
			if s.isScoped(id) {
				s.idents[id.Name] = append(s.idents[id.Name], id)
			}
		}
	}
	return within(s.idents[name], n.Pos(), n.End())
}

// isScoped reports whether an identifier is looked up in the scopes around it.
func (s *source) isScoped(id *ast.Ident) bool {
	if sel, ok := s.parent(id).(*ast.SelectorExpr); ok && sel.Sel == id {
		return false
	}
	obj := s.info.ObjectOf(id)
	return obj == nil && id != s.file.Name || obj != nil && obj.Parent() != nil
}

func (s *source) lookupAt(pos token.Pos, name string) types.Object {
	_, obj := s.info.Scopes[s.file].Innermost(pos).LookupParent(name, pos)
	return obj
}

func (s *source) scopeOf(p point) *types.Scope {
	if f := s.functionOf(p.owner); f.body == p.owner {
		return s.info.Scopes[f.typ]
	}
	return s.info.Scopes[p.owner]
}

func (s *source) lookup(p point, name string) types.Object {
	_, obj := s.scopeOf(p).LookupParent(name, p.pos())
	return obj
}

// sees reports whether a variable can be named at a point.
func (s *source) sees(p point, v *types.Var) bool { return v != nil && s.lookup(p, v.Name()) == v }

// canMove reports whether every name in e would mean the same at a point.
func (s *source) canMove(e ast.Node, p point) bool {
	return !some(all[*ast.Ident](e), func(id *ast.Ident) bool {
		obj := s.info.Uses[id]
		return obj != nil && s.isScoped(id) && !holds(e, obj.Pos()) && s.lookup(p, id.Name) != obj
	})
}

// isDeclared reports whether any file of the package declares a name at its
// top level: one that tests or build constraints leave out would stop compiling.
func (p *planner) isDeclared(name string) bool {
	if p.unseen == nil {
		p.unseen = p.unseenNames()
	}
	return p.unseen[name] || p.pass.Pkg.Scope().Lookup(name) != nil
}

func (p *planner) unseenNames() map[string]bool {
	seen, dirs := map[string]bool{}, map[string]bool{}
	for _, file := range p.pass.Files {
		name := p.pass.Fset.Position(file.Package).Filename
		seen[name], dirs[filepath.Dir(name)] = true, true
	}
	names := map[string]bool{}
	for dir := range dirs {
		entries, _ := os.ReadDir(dir) // what cannot be read cannot be built
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if seen[name] || filepath.Ext(name) != ".go" {
				continue
			}
			if file, _ := parser.ParseFile(token.NewFileSet(), name, nil, 0); file != nil && file.Name.Name == p.pass.Pkg.Name() {
				for declared := range file.Scope.Objects { //nolint:staticcheck // enough for top-level names
					names[declared] = true
				}
			}
		}
	}
	return names
}
