package edit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAddIsAllOrNothing(t *testing.T) {
	var set Set
	require.True(t, set.Add([]Edit{{10, 20, "a"}, {2, 2, "import"}}))
	assert.True(t, set.Add([]Edit{{2, 2, "import"}, {20, 25, "touching"}, {10, 10, "before"}}))
	assert.False(t, set.Add([]Edit{{30, 31, "apart"}, {15, 15, "inside"}}))
	assert.False(t, set.Add([]Edit{{10, 20, "different"}}))
	assert.True(t, set.Add([]Edit{{2, 2, "another"}}))
	assert.Equal(t, []Edit{{2, 2, "import"}, {2, 2, "another"}, {10, 10, "before"}, {10, 20, "a"}, {20, 25, "touching"}}, set.edits)
}

// replace applies an edit for each pair of old and new text.
func replace(src string, pairs ...string) (string, error) {
	var set Set
	for i := 0; i < len(pairs); i += 2 {
		start := strings.Index(src, pairs[i])
		set.Add([]Edit{{start, start + len(pairs[i]), pairs[i+1]}})
	}
	out, err := set.Apply([]byte(src), Names{"time": "time", "math/rand/v2": "rand", "fmt": "fmt"})
	return string(out), err
}

func TestApplyTidiesImports(t *testing.T) {
	const src = `package p

import (
	_ "embed"
	"math/rand/v2"
	. "strings"
	clock "time"
)

func f(time T) { // é
	clock.Sleep(rand.N(time.Second))
}
`
	const want = `package p

import (
	_ "embed"
	"example.com/new"
	"math/rand/v2"
	. "strings"
)

func f(time T) { // é
	pause.For(rand.N(time.Second))
}
`
	for name, dress := range map[string]func(string) string{
		"plain":    func(s string) string { return s },
		"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"with BOM": func(s string) string { return bom + s },
	} {
		got, err := replace(dress(src), "import (", "import (\n\"time\"\n\"example.com/new\"", "clock.Sleep", "  pause.For")
		require.NoError(t, err)
		assert.Equal(t, dress(want), got, name)
	}
}

func TestApplyDropsARepeatedImport(t *testing.T) {
	got, err := replace("package p\n\nimport \"time\"\n\nvar d = 1\n", "\n\nvar", "\nimport \"fmt\"\nimport (\"fmt\")\n\nvar", "1", "fmt.Sprint(time.Hour)")
	require.NoError(t, err)
	assert.Equal(t, "package p\n\nimport (\n\t\"fmt\"\n\t\"time\"\n)\n\nvar d = fmt.Sprint(time.Hour)\n", got)
}

func TestApplyRejectsWhatWouldBreakTheFile(t *testing.T) {
	_, err := replace("package p\n\nvar d = 1\n", "1", "(")
	require.ErrorContains(t, err, "expected")

	set := Set{[]Edit{{5, 500, ""}}}
	_, err = set.Apply([]byte("package p\n"), nil)
	assert.ErrorContains(t, err, "outside the file")
}

func TestApplyFormatsOnlyWhatChanges(t *testing.T) {
	got, err := replace("package p\n\nvar a   = 1\n\nvar b   = 2\n\nvar c   = 3\n", "2", "20+2")
	require.NoError(t, err)
	assert.Equal(t, "package p\n\nvar a   = 1\n\nvar b = 20 + 2\n\nvar c   = 3\n", got)
}
