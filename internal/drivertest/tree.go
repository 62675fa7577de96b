package drivertest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// GoMod is the go.mod of a test's module.
const GoMod = "module example.com/m\n\ngo 1.22\n"

// Files maps file names, relative and with slashes, to their content.
type Files map[string]string

// Tree writes files to a new directory, with a space in its name, and returns it.
func Tree(t *testing.T, files Files) string {
	t.Helper()
	temp, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	dir := filepath.Join(temp, "my project")
	require.NoError(t, os.Mkdir(dir, 0o777))
	Write(t, dir, files)
	return dir
}

// Module is Tree, with GoMod unless files has its own.
func Module(t *testing.T, files Files) string {
	t.Helper()
	dir := Tree(t, Files{"go.mod": GoMod})
	Write(t, dir, files)
	return dir
}

// Write adds files to a directory.
func Write(t *testing.T, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o666))
	}
}

// Read returns every file under a directory.
func Read(t *testing.T, dir string) Files {
	t.Helper()
	files, tree := Files{}, os.DirFS(dir)
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files[name] = string(content)
		return err
	}))
	return files
}
