package drivers

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mentionsInit(line string) bool { return strings.Contains(line, "retrylint init") }

// fixWith runs a driver's fix, after which the code must build.
func (p project) fixWith(d driver) {
	p.t.Helper()
	out, status := p.run(d.fix...)
	require.Contains(p.t, []int{0, d.onFindings}, status, out)
	p.must("go", "vet", "./...")
}

func TestFixAfterInit(t *testing.T) {
	fixed := map[string]string{}
	for _, d := range drivers(t) {
		t.Run(d.name, func(t *testing.T) {
			p := shop(t)
			before := p.lint(d)
			assert.True(t, slices.ContainsFunc(before, mentionsInit), before)

			p.must(retrylint(t), "init")
			assert.False(t, slices.ContainsFunc(p.lint(d), mentionsInit), "a cached finding was replayed")

			p.fixWith(d)
			after := p.lint(d)
			assert.NotContains(t, brief(after), "orders.go nojitter")
			assert.Subset(t, brief(before), brief(after))

			fixed[d.name] = read(t, p.dir, "orders/orders.go")
			assert.Equal(t, fixed["standalone"], fixed[d.name])
			p.fixWith(d)
			assert.Equal(t, fixed[d.name], read(t, p.dir, "orders/orders.go"), "a second run changed it")
		})
	}
}

func TestFixWithoutInit(t *testing.T) {
	for _, d := range drivers(t) {
		t.Run(d.name, func(t *testing.T) {
			p := shop(t)
			p.fixWith(d)
			// Only the standalone command can make the copy that this fix needs.
			assert.Equal(t, d.name != "standalone", slices.Contains(brief(p.lint(d)), "orders.go nojitter"))
		})
	}
}
