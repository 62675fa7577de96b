package baseline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/rule"
)

// stored is a baseline as the first release wrote it. It must always open.
const stored = `{
  "version": 1,
  "findings": [
    {"file":"a/é.go","func":"Client.Do","rule":"nojitter","site":"0123456789ab"},
    {"file":"b.go","func":"f","rule":"unbounded","site":"ba9876543210"}
  ]
}
`

func TestFormat(t *testing.T) {
	entries, err := parse([]byte("\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, Entry{"a/é.go", "Client.Do", rule.NoJitter, "0123456789ab"}, entries[0])
	assert.Equal(t, stored, string(Encode([]Entry{entries[1], entries[0]}))) //nolint:testifylint // the layout matters
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "line 1: unexpected end",
		"[]":                               "want an object",
		`{"findings": []}`:                 "version 1, not 0",
		`{"version": 2, "findings": "?"}`:  "version 1, not 2",
		`{"version": 1}`:                   `want a "findings" list`,
		`{"version": 1, "findings": [{}]}`: "finding 1 needs",
		`{"version": 1, "findings": [{"file": "../a.go", "rule": "nocap"}]}`: "relative file name",
	} {
		_, err := parse([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestCovers(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a_windows.go"), nil, 0o666))
	b := &Baseline{filepath.Join(dir, FileName), []Entry{
		{"a.go", "f", rule.NoJitter, "old"},
		{"a_windows.go", "w", rule.NoJitter, "win"},
		{"sub/a.go", "s", rule.NoJitter, "sub"},
	}}
	at := func(file, fn, site string) Entry { return Entry{file, fn, rule.NoJitter, site} }
	for name, test := range map[string]struct {
		found []Entry
		want  []bool
	}{
		"moved to another file": {[]Entry{at("b.go", "f", "old")}, []bool{true}},
		"function renamed":      {[]Entry{at("a.go", "g", "old")}, []bool{true}},
		"loop edited":           {[]Entry{at("a.go", "f", "new")}, []bool{true}},
		"both changed":          {[]Entry{at("a.go", "g", "new")}, []bool{false}},
		"another loop above":    {[]Entry{at("a.go", "f", "new"), at("a.go", "f", "old")}, []bool{false, true}},
		"loop pasted elsewhere": {[]Entry{at("a.go", "g", "old"), at("a.go", "f", "old")}, []bool{false, true}},
		"another rule":          {[]Entry{{"a.go", "f", rule.NoCap, "old"}}, []bool{false}},
		"another platform's":    {[]Entry{at("a.go", "w", "win")}, []bool{false}},
		"another package's":     {[]Entry{at("a.go", "s", "sub")}, []bool{false}},
	} {
		assert.Equal(t, test.want, b.Covers(test.found, func(file string) bool { return filepath.Base(file) == "a.go" }), name)
	}
}

func identify(t *testing.T, decls string) [2]string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+decls, parser.ParseComments)
	require.NoError(t, err)
	for n := range ast.Preorder(file) {
		if loop, ok := n.(*ast.ForStmt); ok {
			fn, site := Identify(file, loop.Pos(), loop.End())
			return [2]string{fn, site}
		}
	}
	require.FailNow(t, "no loop")
	return [2]string{}
}

func TestIdentify(t *testing.T) {
	// The first 6 bytes of the SHA-256 of "wait\n1\n".
	const site = "91cad4cf510c"
	assert.Equal(t, [2]string{"f", site}, identify(t, "func f() { for { wait(1) } }"))
	assert.Equal(t, [2]string{"T.m", site}, identify(t, "func (t *T[K, V]) m(x int) {\n\tbefore()\n\tfor { // why\r\n\t\twait( 1 )\n\t}\n}"))
	assert.Equal(t, [2]string{"b", site}, identify(t, "var (\n\ta = 1\n\tb = func() { for { wait(1) } }\n)"))
	assert.NotEqual(t, site, identify(t, "func f() { for { wait(2) } }")[1])
}

func FuzzParse(f *testing.F) {
	f.Add(stored)
	f.Add(`{"version":1,"findings":null}`)
	f.Add(`{"version":1,"findings":[{"file":"\ud800","rule":"later"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parse([]byte(text))
		if err != nil {
			return
		}
		again, err := parse(Encode(entries))
		require.NoError(t, err)
		assert.ElementsMatch(t, entries, again)
	})
}
