package output

import (
	"encoding/json"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/ruledoc"
)

const source = "\ufeffpackage p\r\n\t/*😀é*/ wait(1) // \x1b[2J\r\n"

// sample returns a finding on "wait(1)", in an awkward file under a new directory.
func sample(t *testing.T, message string) (string, Finding) {
	t.Helper()
	dir := t.TempDir()
	name := filepath.Join(dir, "a, b#.go")
	require.NoError(t, os.WriteFile(name, []byte(source), 0o666))
	call := strings.Index(source, "wait")
	at := func(offset int) token.Position { return sources{}.position(name, offset) }
	return dir, Finding{
		Package: "p", Rule: rule.NoJitter, Func: "f",
		Note:    Note{at(call), at(call + 7), "nojitter: " + message},
		Related: []Note{{at(len(bom)), at(len(bom) + 7), "see here"}},
		Fix:     &Fix{"Add jitter", name, []edit.Edit{{Start: call + 5, End: call + 6, New: "\nj"}}},
	}
}

func TestTerminal(t *testing.T) {
	dir, f := sample(t, "too regular")
	assert.Equal(t, `a, b#.go:2:13: nojitter: too regular
  2 |     /*😀é*/ wait(1) // \x1b[2J
    |            ^^^^^^^
  a, b#.go:1:4: see here
  fix: Add jitter

`, string(Terminal{Dir: dir}.Findings([]Finding{f})))
	assert.Contains(t, string(Terminal{Dir: dir, Colour: true}.Findings([]Finding{f})), "\x1b[1;33m^^^^^^^\x1b[0m")
	assert.Contains(t, string(Terminal{Dir: dir, Context: 5}.Findings([]Finding{f})), "\n  1 | package p\n  2 | ")

	f.Start.Filename = "from-a-line-directive.y"
	assert.NotContains(t, string(Terminal{Dir: dir}.Findings([]Finding{f})), "^")
}

func TestSummary(t *testing.T) {
	findings := []Finding{{Rule: rule.Unbounded}, {Rule: rule.NoJitter, Fix: &Fix{}}, {Rule: rule.NoJitter}}
	assert.Contains(t, Terminal{}.Summary(findings, 2), "3 findings: 2 nojitter, 1 unbounded.\n1 fixable")
	assert.Equal(t, "No findings in 1 package.\n", Terminal{}.Summary(nil, 1))
}

func TestUsersTextStaysText(t *testing.T) {
	dir, f := sample(t, "100%\n::error::[x](y) {0}")
	f.Related = nil
	assert.Equal(t, `a, b#.go:2:13: nojitter: 100%\n::error::[x](y) {0}`+"\n", string(Plain([]Finding{f}, dir, -1)))
	assert.Equal(t,
		"::error file=a%2C b#.go,line=2,endLine=2,col=13,endColumn=20,title=retrylint (nojitter)::a, b#.go:2:13: nojitter: 100%25%0A::error::[x](y) {0}\n"+
			"::error title=retrylint::one%0Atwo\n",
		string(GitHub([]Finding{f}, []Problem{{"p", "one\ntwo"}}, dir)))
	assert.Equal(t, "nojitter: 100%\n::error::\\[x\\](y) {{0}}", sarif(t, dir, f).Results[0].Message.Text)
}

func sarif(t *testing.T, root string, findings ...Finding) sarifRun {
	t.Helper()
	var log sarifLog
	docs := []ruledoc.Doc{{Name: rule.Unbounded}, {Name: rule.NoJitter}}
	require.NoError(t, json.Unmarshal(SARIF{Root: root, Rules: docs}.Log(findings, nil), &log))
	return log.Runs[0]
}

func TestSARIFCountsUTF16(t *testing.T) {
	dir, f := sample(t, "")
	result := sarif(t, dir, f).Results[0]
	assert.Equal(t, 1, result.RuleIndex)
	assert.Equal(t, sarifPhysical{sarifArtifact{"a,%20b%23.go", sarifBase}, sarifRegion{2, 10, 2, 17}}, result.Locations[0].Physical)
	assert.Equal(t, sarifRegion{1, 1, 1, 8}, result.Related[0].Physical.Region)
	assert.Equal(t, []sarifReplacement{{sarifRegion{2, 15, 2, 16}, sarifText{Text: "\r\nj"}}}, result.Fixes[0].Changes[0].Replacements)

	f.NeedsInit = true
	result = sarif(t, dir, f).Results[0]
	assert.Empty(t, result.Fixes)
	assert.Contains(t, result.Message.Text, "retrylint init")
}

func TestSARIFFingerprints(t *testing.T) {
	dir, f := sample(t, "old words")
	elsewhere, moved := sample(t, "new words")
	moved.Start.Line += 10
	twice := sarif(t, dir, f, f).Results
	assert.Equal(t, twice[0].Fingerprints, sarif(t, elsewhere, moved).Results[0].Fingerprints)
	assert.NotEqual(t, twice[0].Fingerprints, twice[1].Fingerprints)
}
