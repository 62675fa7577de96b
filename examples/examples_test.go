package examples_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/cli"
)

// run runs retrylint at the top of the repository, as the README does.
func run(t *testing.T, wantStatus int, args ...string) string {
	t.Helper()
	t.Chdir("..")
	dir, err := os.Getwd()
	require.NoError(t, err)
	var stdout, stderr strings.Builder
	app := &cli.App{Dir: dir, Stdout: &stdout, Stderr: &stderr}
	require.Equal(t, wantStatus, app.Run(t.Context(), args), stderr.String())
	return stdout.String()
}

func readme(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("README.md")
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestCheckoutHasExactlyTheFiveBugs(t *testing.T) {
	out := run(t, 3, "./examples/checkout")

	var found []string
	for _, match := range regexp.MustCompile(`(\w+\.go):\d+:\d+: (\w+): `).FindAllStringSubmatch(out, -1) {
		found = append(found, match[1]+" "+match[2])
	}
	assert.Equal(t, []string{
		"catalog.go retry4xx",
		"orders.go unbounded",
		"payments.go nonidempotent",
		"stock.go txretry",
		"warehouse.go nojitter",
	}, found)

	quoted := regexp.MustCompile(`(?m)^examples/checkout/(.*)`).FindAllStringSubmatch(readme(t), -1)
	require.NotEmpty(t, quoted)
	for _, line := range quoted {
		assert.Contains(t, out, line[1], "the README quotes a finding that has changed")
	}
}

func TestREADMEShowsARealFix(t *testing.T) {
	patch := run(t, 0, "-fix", "-diff", "./examples/checkout")
	quoted := regexp.MustCompile("(?s)```diff\n(.*?)```").FindStringSubmatch(readme(t))
	require.NotNil(t, quoted)
	assert.Contains(t, strings.ReplaceAll(patch, "\r\n", "\n"), quoted[1])
}
