package fix

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

// A draft is a fix in the making.
type draft struct {
	*source
	site *site.Site

	edits    []analysis.TextEdit
	uses     []string
	declared []declaration
	claims   map[token.Pos]string
	// spoiled is set when something that the fix needs cannot be spelled. It
	// saves a fixer from testing every name and import that it asks for.
	spoiled bool
	// replacesSite is set when the site's other findings go away with this one.
	replacesSite bool
}

// replace adds an edit, unless the draft already has it.
func (d *draft) replace(pos, end token.Pos, text string) {
	if !slices.ContainsFunc(d.edits, func(e analysis.TextEdit) bool { return e.Pos == pos && e.End == end && string(e.NewText) == text }) {
		d.edits = append(d.edits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)})
	}
}

// insert adds text within a line. Drivers do not agree on the order of insertions
// at one offset, so no other fix may insert something else there.
func (d *draft) insert(pos token.Pos, text string) {
	if !strings.Contains(d.claims[pos], text) {
		d.claims[pos] += text
	}
	d.insertLines(pos, text)
}

// insertLines adds text that may come before or after what other fixes add there.
func (d *draft) insertLines(pos token.Pos, text string) { d.replace(pos, pos, text) }

// surround leaves the text of n free for other fixes to edit.
func (d *draft) surround(n ast.Node, before, after string) {
	d.insert(n.Pos(), before)
	d.insert(n.End(), after)
}

// remove deletes a statement, and its lines if it has them to itself. A comment
// beside it stays.
func (d *draft) remove(stmt ast.Stmt) {
	pos, end := stmt.Pos(), stmt.End()
	if len(d.comments(pos, end)) > 0 {
		d.spoiled = true
	}
	if start := d.lineStart(pos); strings.TrimSpace(d.between(start, pos)+d.between(end, d.lineEnd(end))) == "" {
		pos, end = start, d.tokens.LineStart(d.line(end)+1)
	}
	d.replace(pos, end, "")
}

// A point is a gap in the statements of a block or a clause.
type point struct {
	owner ast.Node
	index int // of the statement that follows
}

// before returns the point before the statement that holds n.
func (s *source) before(n ast.Node) point {
	stmt := s.statementOf(n)
	return point{s.parent(stmt), slices.Index(statements(s.parent(stmt)), stmt)}
}

// after returns the point after the statement that holds n.
func (s *source) after(n ast.Node) point {
	p := s.before(n)
	return point{p.owner, p.index + 1}
}

// next returns the statement that follows the point, or nil.
func (p point) next() ast.Stmt {
	if list := statements(p.owner); p.index < len(list) {
		return list[p.index]
	}
	return nil
}

// pos returns the start of the gap.
func (p point) pos() token.Pos {
	if p.index > 0 {
		return statements(p.owner)[p.index-1].End()
	}
	switch owner := p.owner.(type) {
	case *ast.CaseClause:
		return owner.Colon + 1
	case *ast.CommClause:
		return owner.Colon + 1
	}
	return p.owner.Pos() + 1
}

// A rank orders the statements that different fixes put at one point, by giving
// each an offset of its own.
type rank uint8

const (
	releasing rank = iota // the end of the line before
	leaving               // the start of the next line
	preparing             // the end of that line's indentation
)

// put inserts statements at a point, above any comment on the next statement.
func (d *draft) put(p point, r rank, lines ...string) {
	indent := d.indent(p.owner.Pos()) + "\t"
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n"+indent)

	end := d.lineEnd(p.pos())
	if rest := strings.TrimSpace(d.between(p.pos(), end)); rest != "" && len(d.comments(p.pos(), end)) == 0 ||
		p.next() != nil && p.next().Pos() < end {
		d.insertLines(p.pos(), "\n"+indent+text+"\n") // the block is written on one line
		return
	}
	first := d.nextToken(end)
	switch r {
	case releasing:
		d.insertLines(end, "\n"+indent+text)
	case leaving:
		d.insertLines(d.lineStart(first), indent+text+"\n")
	case preparing:
		d.insertLines(first, strings.TrimPrefix(indent, d.indent(first))+text+"\n"+d.indent(first))
	}
}

// declare puts declarations before a statement, unless a goto would jump over them.
func (d *draft) declare(stmt ast.Node, r rank, lines ...string) {
	p := d.before(stmt)
	d.spoiled = d.spoiled || d.isJumpedOver(p)
	d.put(p, r, lines...)
}

func (s *source) isJumpedOver(p point) bool {
	return some(direct[*ast.BranchStmt](s.functionOf(p.owner).body), func(jump *ast.BranchStmt) bool {
		return jump.Tok == token.GOTO && jump.Pos() < p.pos() && s.info.Uses[jump.Label].Pos() >= p.pos()
	})
}

// ifThen spells an if statement.
func ifThen(cond string, body ...string) string {
	return "if " + cond + " {\n\t" + strings.ReplaceAll(strings.Join(body, "\n"), "\n", "\n\t") + "\n}"
}

// operand returns the text of e, in parentheses if an operator of the given
// precedence would otherwise take it apart.
func (s *source) operand(e ast.Expr, op token.Token) string {
	if binary, ok := e.(*ast.BinaryExpr); ok && binary.Op.Precedence() < op.Precedence() {
		return "(" + s.text(e) + ")"
	}
	return s.text(e)
}
