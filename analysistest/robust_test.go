package analysistest_test

import (
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/cli"
)

// Each package has a finding among its rare constructs, so that giving up on
// it does not pass for coping with it.
func TestRobustOnRareConstructs(t *testing.T) {
	packages := []string{"./aliases", "./bodiless", "./generics", "./iterators", "./lines", "./oddities"}
	if _, err := exec.LookPath("gcc"); err == nil && build.Default.CgoEnabled {
		packages = append(packages, "./cgo")
	}
	analysistest.Run(t, filepath.Join(analysistest.TestData(), "robust"), allRules(t), packages...)
}

func robustRun(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	app := &cli.App{Dir: dir, Stdout: &stdout, Stderr: &stderr}
	require.Contains(t, []int{0, 3}, app.Run(t.Context(), append(args, "./...")), stderr.String())
	return stdout.String()
}

func TestRobustOutputIsDeterministic(t *testing.T) {
	dir := filepath.Join(analysistest.TestData(), "robust")
	oneAtATime := robustRun(t, dir, "-strict", "-json", "-debug=p")
	require.Contains(t, oneAtATime, "nojitter")
	for range 2 {
		assert.Equal(t, oneAtATime, robustRun(t, dir, "-strict", "-json"))
	}
}

// The command fails if its fixes would not compile.
func TestRobustFixes(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/robust")))
	left := robustRun(t, dir, "-strict", "-fix", "-c=1")
	assert.NotRegexp(t, `generics\.go:\d+:\d+: nojitter`, left)
}
