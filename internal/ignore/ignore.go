// Package ignore reads //retrylint:ignore comments and matches them to sites.
package ignore

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rule"
)

const (
	prefix = "retrylint:"
	usage  = "//retrylint:ignore RULE reason"
)

// A Directive is one ignore comment.
type Directive struct {
	Comment *ast.Comment
	// Rules is empty if Err says what is wrong with the comment.
	Rules []rule.Name
	Err   error

	file      *token.File
	wholeFile bool
	line      int      // of the code that the comment stands above or beside
	node      ast.Node // the largest statement or declaration that starts there, if any
}

// Scan returns the directives of a file, in order.
func Scan(fset *token.FileSet, file *ast.File) []*Directive {
	var directives []*Directive
	var code *codeLines
	for _, group := range file.Comments {
		for _, comment := range group.List {
			rules, err := parse(comment.Text)
			if rules == nil && err == nil {
				continue
			}
			d := &Directive{Comment: comment, Rules: rules, Err: err, file: fset.File(file.FileStart)}
			directives = append(directives, d)
			if d.wholeFile = comment.Pos() < file.Package; d.wholeFile {
				continue
			}
			if code == nil {
				code = indexLines(d.file, file)
			}
			if d.line = lineOf(d.file, comment.Pos()); !code.occupied[d.line] {
				d.line = lineOf(d.file, group.End()) + 1
			}
			d.node = code.starts[d.line]
		}
	}
	return directives
}

// parse returns the rules that a comment names, or nothing at all if it is not
// addressed to retrylint.
func parse(comment string) ([]rule.Name, error) {
	text, _ := strings.CutPrefix(comment, "//")
	if !strings.HasPrefix(text, prefix) && !strings.HasPrefix(text, " "+prefix+"ignore ") {
		return nil, nil
	}
	words := strings.Fields(text)
	if words[0] != prefix+"ignore" {
		return nil, fmt.Errorf("unknown directive %q; write %s", words[0], usage)
	}
	if len(words) == 1 {
		return nil, errors.New("this comment names no rule; write " + usage)
	}
	names, reason := words[1], words[2:]
	for strings.HasSuffix(names, ",") && len(reason) > 0 {
		names, reason = names+reason[0], reason[1:]
	}
	var rules []rule.Name
	for name := range strings.SplitSeq(names, ",") {
		if !rule.Name(name).Known() {
			return nil, fmt.Errorf("unknown rule %q; `retrylint explain` lists the rules", name)
		}
		if !slices.Contains(rules, rule.Name(name)) {
			rules = append(rules, rule.Name(name))
		}
	}
	if strings.Trim(strings.Join(reason, ""), "/-:") == "" {
		return nil, fmt.Errorf("this comment gives no reason for ignoring %s; write %s", names, usage)
	}
	return rules, nil
}

// A Target is the place of a finding.
type Target struct{ At, SitePos, SiteEnd token.Pos }

// Match returns the indices of the targets that the directive silences. It
// takes the narrowest reading that matches any, so that a comment on one loop
// does not silence another in or around it.
func (d *Directive) Match(targets []Target) []int {
	where := func(test func(Target) bool) (indices []int) {
		for i, t := range targets {
			if d.file.Base() <= int(t.At) && int(t.At) <= d.file.Base()+d.file.Size() && test(t) {
				indices = append(indices, i)
			}
		}
		return indices
	}
	if d.wholeFile {
		return where(func(Target) bool { return true })
	}
	if onLine := where(func(t Target) bool {
		return lineOf(d.file, t.At) == d.line || lineOf(d.file, t.SitePos) == d.line
	}); onLine != nil {
		return onLine
	}
	if beneath := where(func(t Target) bool {
		return d.node != nil && d.node.Pos() <= t.At && t.At < d.node.End()
	}); beneath != nil {
		return beneath
	}
	around := where(func(t Target) bool { return t.SitePos <= d.Comment.Pos() && d.Comment.Pos() < t.SiteEnd })
	var innermost token.Pos
	for _, i := range around {
		innermost = max(innermost, targets[i].SitePos)
	}
	return slices.DeleteFunc(around, func(i int) bool { return targets[i].SitePos != innermost })
}

type codeLines struct {
	occupied map[int]bool
	starts   map[int]ast.Node
}

func indexLines(tf *token.File, file *ast.File) *codeLines {
	code := &codeLines{occupied: map[int]bool{}, starts: map[int]ast.Node{}}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		case ast.Stmt, ast.Decl, ast.Spec, *ast.KeyValueExpr:
			if line := lineOf(tf, n.Pos()); code.starts[line] == nil {
				code.starts[line] = n
			}
		}
		code.occupied[lineOf(tf, n.Pos())] = true
		code.occupied[lineOf(tf, n.End())] = true
		return true
	})
	return code
}

// lineOf disregards //line directives, which may give two lines one number.
func lineOf(file *token.File, pos token.Pos) int { return file.PositionFor(pos, false).Line }
