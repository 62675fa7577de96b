//go:build release

// These tests need the archives that `goreleaser release --snapshot` puts in
// dist/, and pre-commit on the PATH. They install the last commit.

package drivers

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// example returns the example service as a module of its own.
func example(t *testing.T) project {
	t.Helper()
	p := copyOf(t, filepath.Join(repository, "examples/checkout"))
	p.must("go", "mod", "init", "example.com/checkout")
	return p
}

func findsAndFixesTheExample(t *testing.T, tool string) {
	t.Helper()
	p := example(t)
	before, status := p.run(tool, "./...")
	require.Equal(t, 3, status, before)
	for _, rule := range []string{"nojitter", "unbounded", "retry4xx", "txretry", "nonidempotent"} {
		assert.Contains(t, before, " "+rule+": ")
	}
	out, _ := p.run(tool, "-fix", "./...")
	assert.Contains(t, out, "Copied the helper")
	p.must("go", "vet", "./...")
	after, _ := p.run(tool, "./...")
	assert.NotContains(t, after, " nojitter: ")
	assert.Less(t, len(findings(after)), len(findings(before)))
}

// gitURL returns the URL of a new repository whose main branch is the last commit.
func gitURL(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	checkout := project{t: t, dir: repository}
	checkout.must("git", "init", "--quiet", "--bare", "--initial-branch=main", dir)
	checkout.must("git", "-C", dir, "fetch", "--quiet", "--update-shallow", strings.TrimSpace(checkout.must("git", "rev-parse", "--show-toplevel")), "HEAD:main")
	return "file://" + dir
}

func TestInstallFromArchive(t *testing.T) {
	dist, err := filepath.Abs(filepath.Join(repository, "dist"))
	require.NoError(t, err)
	sums := read(t, dist, "checksums.txt")
	for _, platform := range []string{"linux_amd64.tar.gz", "linux_arm64.tar.gz", "darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip", "windows_arm64.zip"} {
		assert.Contains(t, sums, platform)
	}
	archives, err := filepath.Glob(filepath.Join(dist, "retrylint_*_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	require.NoError(t, err)
	require.Len(t, archives, 1)

	home := project{t: t, dir: t.TempDir()}
	home.must("tar", "-xzf", archives[0])
	tool := filepath.Join(home.dir, "retrylint")
	assert.Regexp(t, `^retrylint v\S+SNAPSHOT`, home.must(tool, "version"))
	assert.FileExists(t, filepath.Join(home.dir, "LICENSE"))
	assert.FileExists(t, filepath.Join(home.dir, "docs/rules/nojitter.md"))
	findsAndFixesTheExample(t, tool)
}

func TestInstallFromGitURL(t *testing.T) {
	bin := t.TempDir()
	home := project{t, t.TempDir(), []string{"GOBIN=" + bin}}
	home.must("git", "clone", "--quiet", gitURL(t), "retrylint")
	home.must("go", "-C", "retrylint", "install", "./cmd/retrylint")
	home.must("rm", "-rf", "retrylint") // the binary needs nothing of it
	findsAndFixesTheExample(t, filepath.Join(bin, "retrylint"))
}

func TestInstallAsPreCommitHook(t *testing.T) {
	p, url := example(t), gitURL(t)
	// pre-commit has a GOPATH of its own, where it would download every module again.
	p.env = []string{"PRE_COMMIT_HOME=" + t.TempDir(), "GOMODCACHE=" + strings.TrimSpace(p.must("go", "env", "GOMODCACHE"))}
	p.write(".pre-commit-config.yaml", "repos:\n  - {repo: '"+url+"', rev: main, hooks: [{id: retrylint}, {id: retrylint-fix}]}\n")
	p.must("git", "init", "--quiet")
	p.must("git", "add", ".")

	out, status := p.run("pre-commit", "run", "retrylint")
	assert.Equal(t, 1, status, out)
	assert.Contains(t, out, " nojitter: ")
	out, _ = p.run("pre-commit", "run", "retrylint-fix")
	assert.Contains(t, out, "files were modified by this hook")
	p.must("go", "vet", "./...")
}
