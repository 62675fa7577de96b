package ruledoc_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/ruledoc"
	"github.com/retrylint/retrylint/internal/suite"
)

var update = flag.Bool("update", false, "rewrite docs/rules")

const generated = "<!-- Generated from the analyzers' doc.go files by `go generate ./internal/ruledoc`. -->\n\n"

func pages() drivertest.Files {
	files := drivertest.Files{}
	index := generated + "# Rules\n\n`retrylint explain RULE` prints the same text as each page.\n\n| rule | on | summary |\n|---|---|---|\n"
	add := func(name rule.Name) {
		doc := ruledoc.Parse(name, suite.Explain(name))
		on := "by default"
		switch {
		case name.IsStrict():
			on = "with `-strict`"
		case name == rule.BadIgnore:
			on = "always"
		}
		index += fmt.Sprintf("| [%s](%[1]s.md) | %s | %s |\n", name, on, doc.Summary)
		files[string(name)+".md"] = fmt.Sprintf("%s# %s: %s\n\nOn %s.\n\n%s", generated, name, doc.Summary, on, doc.Markdown())
	}
	for _, a := range suite.Rules() {
		add(rule.Name(a.Name))
	}
	add(rule.BadIgnore)
	files["README.md"] = index
	return files
}

func TestPagesAreFresh(t *testing.T) {
	const dir = "../../docs/rules"
	if *update {
		require.NoError(t, os.RemoveAll(dir))
		drivertest.Write(t, dir, pages())
	}
	assert.Equal(t, pages(), drivertest.Read(t, dir), "run go generate ./internal/ruledoc")
}

func TestRendering(t *testing.T) {
	doc := ruledoc.Parse(rule.NoCap, "nocap: report\ngrowth\n\nIt grows *without\nend.\n\nBad:\n\n\td *= 2\n\n\twait(d)\n")
	assert.Equal(t, "report growth", doc.Summary)
	assert.Equal(t, "It grows *without end.", doc.Harm())
	assert.Equal(t, "It grows \\*without end.\n\nBad:\n\n```go\nd *= 2\n\nwait(d)\n```\n", doc.Markdown())
}
