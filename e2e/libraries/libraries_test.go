package libraries

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var defaultRules = []string{"nojitter", "nodelay", "unbounded", "retry4xx", "txretry", "nonidempotent", "nestedretry", "bodyreuse"}

// TestLibraries is one test because each step costs a load of every library.
func TestLibraries(t *testing.T) {
	binary, dir := filepath.Join(t.TempDir(), "retrylint"), t.TempDir()
	run(t, "../..", "go", "build", "-o", binary, "./cmd/retrylint")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	run(t, dir, binary, "init")
	files := sources(t)

	before, strictBefore := lint(t, binary, dir)
	t.Run("findings", func(t *testing.T) {
		wanted := wants(t, files)
		assert.ElementsMatch(t, slices.Collect(maps.Keys(wanted)), slices.Collect(maps.Keys(before)))
		for key, d := range before {
			assert.Contains(t, d.Message, wanted[key], "%v", key)
		}
	})

	fix := exec.Command(binary, "-fix", "./...")
	fix.Dir = dir
	output, _ := fix.CombinedOutput()
	require.Equal(t, 3, fix.ProcessState.ExitCode(), "some findings have no fix:\n%s", output)
	t.Run("golden files", func(t *testing.T) {
		for _, name := range files {
			if filepath.Base(name) != "loops.go" && !strings.HasPrefix(name, "tx/") && !strings.HasPrefix(name, "errs/") {
				compareWithGolden(t, dir, name)
			}
		}
	})

	// A package that does not type-check is an error in the output, which lint refuses.
	after, strictAfter := lint(t, binary, dir)
	t.Run("fixes remove their findings", func(t *testing.T) {
		var unfixed, left []string
		for key, d := range before {
			if len(d.Fixes) == 0 {
				unfixed = append(unfixed, key.file+" "+key.rule)
			}
		}
		for key := range after {
			left = append(left, key.file+" "+key.rule)
		}
		assert.ElementsMatch(t, unfixed, left)
	})
	t.Run("fixes add no strict finding", func(t *testing.T) {
		require.NotEmpty(t, strictBefore)
		for key, count := range strictAfter {
			assert.LessOrEqual(t, count, strictBefore[key], key)
		}
	})
}

func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s", &stderr)
	return output
}

func sources(t *testing.T) (names []string) {
	require.NoError(t, fs.WalkDir(os.DirFS("testdata"), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".go" {
			names = append(names, name)
		}
		return err
	}))
	return names
}

type finding struct{ file, line, rule string }

type diagnostic struct {
	Posn, Message string
	Fixes         []json.RawMessage `json:"suggested_fixes"`
}

var position = regexp.MustCompile(`^(.*):(\d+):\d+$`)

// lint returns the findings of the default rules, and counts the strict rules' by
// package and rule.
func lint(t *testing.T, binary, dir string) (found map[finding]diagnostic, strict map[string]int) {
	t.Helper()
	output := run(t, dir, binary, "-strict", "-json", "./...")
	var packages map[string]map[string][]diagnostic
	require.NoError(t, json.Unmarshal(output, &packages), "%s", output)

	found, strict = map[finding]diagnostic{}, map[string]int{}
	for pkg, rules := range packages {
		for rule, diagnostics := range rules {
			if !slices.Contains(defaultRules, rule) {
				strict[pkg+" "+rule] = len(diagnostics)
				continue
			}
			for _, d := range diagnostics {
				at := position.FindStringSubmatch(d.Posn)
				key := finding{strings.TrimPrefix(pkg, "example.com/libraries/") + "/" + filepath.Base(at[1]), at[2], rule}
				require.NotContains(t, found, key, "reported twice")
				found[key] = d
			}
		}
	}
	return found, strict
}

var expectation = regexp.MustCompile(`(\w+)(?::"([^"]*)")?`)

// wants returns the findings that comments ask for, with a part of each message.
func wants(t *testing.T, files []string) map[finding]string {
	wanted := map[finding]string{}
	for _, name := range files {
		for i, line := range strings.Split(read(t, "testdata", name), "\n") {
			_, comment, _ := strings.Cut(line, "// want ")
			for _, match := range expectation.FindAllStringSubmatch(comment, -1) {
				wanted[finding{name, fmt.Sprint(i + 1), match[1]}] = match[2]
			}
		}
	}
	return wanted
}

func compareWithGolden(t *testing.T, dir, name string) {
	fixed, want, golden := read(t, dir, name), read(t, "testdata", name), filepath.Join("testdata", name+".golden")
	if *update {
		require.NoError(t, os.RemoveAll(golden))
		if fixed != want {
			require.NoError(t, os.WriteFile(golden, []byte(fixed), 0o644))
		}
	}
	if content, err := os.ReadFile(golden); err == nil {
		want = string(content)
	}
	assert.Equal(t, want, fixed, name)
}

func read(t *testing.T, dir, name string) string {
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(content)
}
