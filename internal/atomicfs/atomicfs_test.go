package atomicfs

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// threeChanges returns a directory that holds a and z, and changes to those
// and to a new file between them.
func threeChanges(t *testing.T) (string, []Change) {
	t.Helper()
	dir := t.TempDir()
	changes := []Change{
		{filepath.Join(dir, "a"), []byte("old"), []byte("new")},
		{filepath.Join(dir, "deep", "er", "m"), nil, []byte("new")},
		{filepath.Join(dir, "z"), []byte("old"), []byte("new")},
	}
	require.NoError(t, os.WriteFile(changes[0].Name, changes[0].Old, 0o666))
	require.NoError(t, os.WriteFile(changes[2].Name, changes[2].Old, 0o666))
	return dir, changes
}

// listing returns the content of each entry, which for a directory is empty.
func listing(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		contents[entry.Name()] = string(data)
	}
	return contents
}

func TestApply(t *testing.T) {
	dir, changes := threeChanges(t)
	require.NoError(t, Apply(changes))
	assert.Equal(t, map[string]string{"a": "new", "deep": "", "z": "new"}, listing(t, dir))
	assert.Equal(t, map[string]string{"m": "new"}, listing(t, filepath.Dir(changes[1].Name)))
}

func TestFailedRenameUndoesTheOthers(t *testing.T) {
	dir, changes := threeChanges(t)
	refused := errors.New("refused")
	require.ErrorIs(t, apply(changes, func(from, to string) error {
		if filepath.Base(to) == "z" {
			return refused
		}
		return os.Rename(from, to)
	}), refused)
	assert.Equal(t, map[string]string{"a": "old", "z": "old"}, listing(t, dir))
}

func TestConcurrentEditIsNotOverwritten(t *testing.T) {
	dir, changes := threeChanges(t)
	require.NoError(t, os.WriteFile(changes[2].Name, []byte("own"), 0o666))
	require.ErrorContains(t, Apply(changes), "z changed while")
	changes[0].Old = nil
	require.ErrorContains(t, Apply(changes), "a appeared while")
	assert.Equal(t, map[string]string{"a": "old", "z": "own"}, listing(t, dir))
}

func TestModeAndLinkSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	dir, changes := threeChanges(t)
	link := filepath.Join(dir, "link")
	require.NoError(t, os.Symlink("a", link))
	require.NoError(t, os.Chmod(changes[0].Name, 0o750))
	require.NoError(t, Apply([]Change{{link, []byte("old"), []byte("new")}}))

	assert.Equal(t, map[string]string{"a": "new", "link": "new", "z": "old"}, listing(t, dir))
	info, err := os.Stat(changes[0].Name)
	require.NoError(t, err)
	assert.EqualValues(t, 0o750, info.Mode())
}
