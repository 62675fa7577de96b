package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A source is a file that holds sites, and the fixes planned in it so far.
type source struct {
	*planner
	file   *ast.File
	tokens *token.File
	info   *types.Info

	content string
	// These are indexes, in source order, that are made when first needed.
	parents     map[ast.Node]ast.Node
	idents      map[string][]*ast.Ident
	allComments []*ast.Comment

	planned  edit.Set
	claimed  map[token.Pos]string
	reserved map[declaration]*site.Site
}

// source returns nil for a file whose text is not the one that was parsed, as
// with cgo.
func (p *planner) source(file *ast.File) *source {
	src, seen := p.files[file]
	if seen {
		return src
	}
	tokens := p.pass.Fset.File(file.FileStart)
	if content, err := p.pass.ReadFile(tokens.Name()); err == nil && len(content) == tokens.Size() {
		src = &source{
			planner: p, file: file, tokens: tokens, info: p.pass.TypesInfo, content: string(content),
			claimed: map[token.Pos]string{}, reserved: map[declaration]*site.Site{},
		}
	}
	p.files[file] = src
	return src
}

// sourceAt returns the file of the package that holds a position, or nil.
func (p *planner) sourceAt(pos token.Pos) *source {
	for _, file := range p.pass.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			return p.source(file)
		}
	}
	return nil
}

func (s *source) text(n ast.Node) string { return s.between(n.Pos(), n.End()) }

func (s *source) between(pos, end token.Pos) string {
	return s.content[s.tokens.Offset(pos):s.tokens.Offset(end)]
}

// line ignores //line directives.
func (s *source) line(pos token.Pos) int { return s.tokens.PositionFor(pos, false).Line }

func (s *source) lineStart(pos token.Pos) token.Pos { return s.tokens.LineStart(s.line(pos)) }

// lineEnd returns the end of the line that holds pos, and of any comment that
// starts on it.
func (s *source) lineEnd(pos token.Pos) token.Pos {
	for _, c := range s.comments(pos, s.file.FileEnd) {
		if s.line(c.Pos()) != s.line(pos) {
			break
		}
		pos = c.End()
	}
	rest, _, _ := strings.Cut(s.between(pos, s.file.FileEnd), "\n")
	return pos + token.Pos(len(strings.TrimSuffix(rest, "\r")))
}

// nextToken skips white space.
func (s *source) nextToken(pos token.Pos) token.Pos {
	rest := s.between(pos, s.file.FileEnd)
	return pos + token.Pos(len(rest)-len(strings.TrimLeft(rest, " \t\r\n")))
}

// indent returns the white space that starts the line that holds pos.
func (s *source) indent(pos token.Pos) string {
	line := s.between(s.lineStart(pos), s.file.FileEnd)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s *source) comments(pos, end token.Pos) []*ast.Comment {
	if s.allComments == nil {
		for _, group := range s.file.Comments {
			s.allComments = append(s.allComments, group.List...)
		}
	}
	return within(s.allComments, pos, end)
}

// within returns those of some nodes in source order that start in a range.
func within[T ast.Node](nodes []T, pos, end token.Pos) []T {
	from := func(pos token.Pos) int {
		return sort.Search(len(nodes), func(i int) bool { return nodes[i].Pos() >= pos })
	}
	return slices.Clip(nodes[from(pos):from(max(pos, end))])
}

func (s *source) parent(n ast.Node) ast.Node {
	if s.parents == nil {
		s.parents = map[ast.Node]ast.Node{}
		ast.PreorderStack(s.file, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				s.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	return s.parents[n]
}

// outwards yields n and then each node that encloses it.
func (s *source) outwards(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for at := n; at != nil && yield(at); {
			at = s.parent(at)
		}
	}
}

// enclosing returns the innermost T that is n or holds it, or the zero T.
func enclosing[T ast.Node](s *source, n ast.Node) (found T) {
	for outer := range s.outwards(n) {
		if found, ok := outer.(T); ok {
			return found
		}
	}
	return found
}

// nodeAt returns the innermost node at a position, or nil if that is in another file.
func (s *source) nodeAt(pos token.Pos) (found ast.Node) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if n == nil || !holds(n, pos) {
			return false
		}
		found = n
		block, ok := n.(*ast.BlockStmt)
		if ok {
			if list := within(block.List, block.Pos(), pos+1); len(list) > 0 {
				ast.Inspect(list[len(list)-1], visit)
			}
		}
		return !ok
	}
	if decls := within(s.file.Decls, s.file.FileStart, pos+1); len(decls) > 0 {
		ast.Inspect(decls[len(decls)-1], visit)
	}
	return found
}

// callAt returns the call that go/ssa places at pos, or nil.
func (s *source) callAt(pos token.Pos) *ast.CallExpr {
	if call, ok := s.nodeAt(pos).(*ast.CallExpr); ok && call.Lparen == pos {
		return call
	}
	return nil
}

// statementOf returns the innermost statement that holds n and is in a list of
// statements, with its labels. It is nil outside a function.
func (s *source) statementOf(n ast.Node) ast.Stmt {
	for outer := range s.outwards(n) {
		if stmt, ok := outer.(ast.Stmt); ok && !isClause(stmt) && slices.Contains(statements(s.parent(stmt)), stmt) {
			return stmt
		}
	}
	return nil
}

// A function is a declaration or a literal.
type function struct {
	node ast.Node
	typ  *ast.FuncType
	body *ast.BlockStmt
}

// functionOf returns the innermost function that is n or holds it.
func (s *source) functionOf(n ast.Node) function {
	for outer := range s.outwards(n) {
		switch f := outer.(type) {
		case *ast.FuncDecl:
			return function{f, f.Type, f.Body}
		case *ast.FuncLit:
			return function{f, f.Type, f.Body}
		}
	}
	return function{}
}

// topLevel returns the declaration of the file that holds n.
func (s *source) topLevel(n ast.Node) ast.Node {
	for s.parent(n) != s.file && s.parent(n) != nil {
		n = s.parent(n)
	}
	return n
}

// declOf returns the declaration of a function, if it is in this file.
func (s *source) declOf(fn *types.Func) *ast.FuncDecl {
	for _, decl := range s.file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && fn != nil && decl.Body != nil && s.info.Defs[decl.Name] == fn.Origin() {
			return decl
		}
	}
	return nil
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func isClause(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// statements returns the list of a block or a clause.
func statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// all yields each T in a tree, in source order.
func all[T ast.Node](root ast.Node) iter.Seq[T] {
	return func(yield func(T) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(T); ok && !yield(n) {
				return
			}
		}
	}
}

// direct is like all, but stays out of the function literals within root.
func direct[T ast.Node](root ast.Node) iter.Seq[T] {
	var found []T
	ast.Inspect(root, func(n ast.Node) bool {
		if n, ok := n.(T); ok {
			found = append(found, n)
		}
		_, literal := n.(*ast.FuncLit)
		return !literal || n == root
	})
	return slices.Values(found)
}

func some[T any](seq iter.Seq[T], test func(T) bool) bool {
	for v := range seq {
		if test(v) {
			return true
		}
	}
	return false
}

func has[T ast.Node](seq iter.Seq[T]) bool { return some(seq, func(T) bool { return true }) }
