package ignore

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/rule"
)

func TestParse(t *testing.T) {
	for comment, want := range map[string][]rule.Name{
		"//retrylint:ignore nojitter one replica":              {rule.NoJitter},
		"// retrylint:ignore nojitter one replica":             {rule.NoJitter},
		"//retrylint:ignore nojitter,unbounded // by design":   {rule.NoJitter, rule.Unbounded},
		"//retrylint:ignore\tnocap, nocap, nodelay  für immer": {rule.NoCap, rule.NoDelay},
		"// retrylint: the linter we use":                      nil,
		"// Write //retrylint:ignore to silence it.":           nil,
		"/*retrylint:ignore nojitter why*/":                    nil,
	} {
		got, err := parse(comment)
		require.NoError(t, err, comment)
		assert.Equal(t, want, got, comment)
	}
	for comment, want := range map[string]string{
		"//retrylint:ignore":                     "names no rule",
		"//retrylint:ignore nojitter":            "no reason",
		"//retrylint:ignore nojitter, unbounded": "no reason",
		"//retrylint:ignore nojitter //":         "no reason",
		"//retrylint:ignore nojiter why":         `unknown rule "nojiter"`,
		"//retrylint:ignore badignore why":       `unknown rule "badignore"`,
		"//retrylint:disable nojitter why":       `unknown directive "retrylint:disable"`,
	} {
		_, err := parse(comment)
		assert.ErrorContains(t, err, want, comment)
	}
}

// loops returns a target for each loop, and the name of the variable it ranges over.
func loops(file *ast.File) (targets []Target, names []string) {
	for n := range ast.Preorder(file) {
		if loop, ok := n.(*ast.RangeStmt); ok {
			if id, ok := loop.X.(*ast.Ident); ok {
				targets, names = append(targets, Target{loop.X.Pos(), loop.Pos(), loop.End()}), append(names, id.Name)
			}
		}
	}
	return targets, names
}

// Each @name marks a place where the test puts a directive.
const places = `@file
package p

@doc
// f is documented.
func f() {
	@above
	// More on why.
	for range outer { @beside
		@aboveInner
		for range inner {
			wait() @inInner
		}
		@inOuter
		wait()
	} @afterBrace
	@label
again:
	for range labelled {
	}
	@apart

	for range next {
	}
}

//line other.go:9
func g() {
	for range renumbered {
	}
	@nothing
}
`

func TestMatch(t *testing.T) {
	want := map[string]string{
		"file":       "outer inner labelled next renumbered",
		"doc":        "outer inner labelled next",
		"above":      "outer",
		"beside":     "outer",
		"aboveInner": "inner",
		"inInner":    "inner",
		"inOuter":    "outer",
		"afterBrace": "",
		"label":      "labelled",
		"apart":      "",
		"nothing":    "",
	}
	for place, silenced := range want {
		source := strings.Replace(places, "@"+place+"\n", "//retrylint:ignore nojitter why\n", 1)
		source = strings.ReplaceAll(source, "@", "// ")
		for _, source := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")} {
			fset := token.NewFileSet()
			file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
			require.NoError(t, err)
			directives := Scan(fset, file)
			require.Len(t, directives, 1)

			targets, names := loops(file)
			var got []string
			for _, i := range directives[0].Match(targets) {
				got = append(got, names[i])
			}
			assert.Equal(t, silenced, strings.Join(got, " "), place)
			assert.Empty(t, directives[0].Match([]Target{{At: file.FileEnd + 5}}), "a finding in another file")
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(strings.ReplaceAll(places, "@", "//retrylint:ignore nojitter "))
	f.Add("package p //retrylint:ignore nocap, ,\r\n//retrylint:")
	f.Fuzz(func(t *testing.T, source string) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
		if err != nil {
			return
		}
		targets, _ := loops(file)
		for _, d := range Scan(fset, file) {
			assert.Equal(t, d.Err != nil, len(d.Rules) == 0, "either rules or an error")
			assert.Subset(t, rule.All(), d.Rules)
			assert.LessOrEqual(t, len(d.Match(targets)), len(targets))
		}
	})
}
