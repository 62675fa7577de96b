package drivers

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A driver is a way to run retrylint.
type driver struct {
	name       string
	lint, fix  []string
	onFindings int // its exit status
}

func drivers(t *testing.T) []driver {
	t.Helper()
	tool := retrylint(t)
	vet := []string{"go", "vet", "-vettool=" + tool, "./..."}
	inGolangci := func(flags ...string) []string {
		return append([]string{golangci(t), "run", "--allow-parallel-runners", "--enable-only=retrylint", "--output.text.print-issued-lines=false"}, flags...)
	}
	return []driver{
		{"standalone", []string{tool, "./..."}, []string{tool, "-fix", "./..."}, 3},
		{"go vet", vet, []string{"go", "vet", "-vettool=" + tool, "-fix", "./..."}, 1},
		{"go fix", vet, []string{"go", "fix", "-fixtool=" + tool, "./..."}, 1},
		{"golangci-lint", inGolangci(), inGolangci("--fix"), 1},
	}
}

// shop returns the test module, set up for golangci-lint as the docs advise.
func shop(t *testing.T) project {
	t.Helper()
	p := copyOf(t, "testdata/shop")
	p.write(".golangci.yml", read(t, repository, "examples/ci/.golangci.yml"))
	return p
}

func (p project) lint(d driver) []string {
	p.t.Helper()
	out, status := p.run(d.lint...)
	found, want := findings(out), 0
	if len(found) > 0 {
		want = d.onFindings
	}
	require.Equal(p.t, want, status, "%s:\n%s", d.name, out)
	return found
}

// agreed returns the findings, which must be the same in every driver.
func (p project) agreed() []string {
	p.t.Helper()
	all := drivers(p.t)
	first := p.lint(all[0])
	for _, d := range all[1:] {
		assert.Equal(p.t, first, p.lint(d), d.name)
	}
	return first
}

var (
	inOrders = []string{"orders.go nojitter", "orders.go nonidempotent", "orders.go retry4xx", "orders.go unbounded"}
	inStock  = []string{"stock.go badignore", "stock.go nojitter", "stock.go nojitter"}
)

// The steps share their caches, so each also shows that none goes stale.
func TestDriversAgree(t *testing.T) {
	p := shop(t)
	const waits = "waits: [example.com/shop/stock.idle]\n"
	assert.Subset(t, brief(p.agreed()), inOrders)

	p.write(".retrylint.yaml", waits)
	assert.Equal(t, append(inOrders, inStock...), brief(p.agreed()))

	p.write(".retrylint.yaml", waits+"exclude: [orders]\ntests: true\n")
	assert.Equal(t, append(inStock, "stock_test.go nojitter"), brief(p.agreed()))

	p.write(".retrylint.yaml", "strict: true\nrules: {nojitter: false}\n")
	strict := brief(p.agreed())
	assert.Contains(t, strict, "orders.go notimeout")
	assert.NotContains(t, strict, "orders.go nojitter")

	p.write(".retrylint.yaml", waits)
	p.must(retrylint(t), "baseline")
	assert.Equal(t, []string{"stock.go badignore"}, brief(p.agreed()))

	// The accepted loop moves down, and a copy of it is new.
	orders := read(t, p.dir, "orders/orders.go")
	_, place, _ := strings.Cut(orders, "// Place sends an order.\n")
	p.write("orders/orders.go", strings.Replace(orders, "// Place", strings.Replace(place, "Place", "Amend", 1)+"\n// Place", 1))
	found := p.agreed()
	assert.Equal(t, append(inOrders, "stock.go badignore"), brief(found))
	for _, line := range found[:len(inOrders)] {
		assert.Regexp(t, `^orders/orders.go:1\d:`, line, "the findings are in Amend")
	}

	p.write(".retrylint.yaml", "\nstrikt: true\n")
	for _, d := range drivers(t) {
		out, status := p.run(d.lint...)
		assert.NotZero(t, status, d.name)
		assert.Contains(t, out, `.retrylint.yaml:2: unknown key`, d.name)
	}
}

func TestGolangciShowsEveryFindingByDefault(t *testing.T) {
	p := copyOf(t, "testdata/shop")
	p.write(".golangci.yml", `version: "2"
linters:
  default: none
  enable: [retrylint]
  settings: {custom: {retrylint: {type: module, settings: {exclude: [stock], rules: {nojitter: false}}}}}
`)
	out, status := p.run(golangci(t), "run", "--allow-parallel-runners")
	assert.Equal(t, 1, status, out)
	for _, rule := range []string{"unbounded", "retry4xx", "nonidempotent"} {
		assert.Contains(t, out, " "+rule+": ")
	}
	assert.NotContains(t, out, "nojitter")
	assert.NotContains(t, out, "stock.go")
}

func TestCustomBuildNamesWhatIsTested(t *testing.T) {
	custom := read(t, repository, ".custom-gcl.yml")
	version := project{t: t, dir: "."}.must("go", "list", "-m", "-f", "{{.Version}}", "github.com/golangci/golangci-lint/v2")
	assert.Contains(t, custom, "\nversion: "+version)
	assert.Contains(t, custom, "import: github.com/retrylint/retrylint/plugin\n")
}
