package helper_test

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/helper"
)

type files = drivertest.Files

const (
	requiring = drivertest.GoMod + "require (\n\t" + helper.ModulePath + " v0.1.0\n\texample.com/lib v1.0.0\n)\n"
	ownCode   = "package pause\n\nfunc Jitter() {}\n"
	theCopy   = "example.com/m/internal/backoff"
	otherCopy = "example.com/m/internal/retrybackoff"
)

func locate(t *testing.T, root, configured string) *helper.Helper {
	t.Helper()
	h, err := helper.Locate(root, configured)
	require.NoError(t, err)
	return h
}

func TestLocate(t *testing.T) {
	for name, test := range map[string]struct {
		tree             files
		configured, path string
		state            helper.State
	}{
		"nothing yet":      {nil, "", theCopy, helper.Missing},
		"name taken":       {files{"internal/backoff/b.go": ownCode}, "", otherCopy, helper.Missing},
		"name is a file":   {files{"internal/backoff": ""}, "", otherCopy, helper.Missing},
		"both taken":       {files{"internal/backoff/b.go": ownCode, "internal/retrybackoff/b.go": ownCode}, "", "", helper.Unreachable},
		"another module":   {files{"internal/go.mod": "module x\n"}, "", "", helper.Unreachable},
		"required":         {files{"go.mod": requiring}, "", helper.ModulePath, helper.Provided},
		"but not vendored": {files{"go.mod": requiring, "vendor/modules.txt": ""}, "", theCopy, helper.Missing},
		"and vendored": {
			files{"go.mod": requiring, "vendor/modules.txt": "", "vendor/" + helper.ModulePath + "/b.go": ownCode},
			"", helper.ModulePath, helper.Provided,
		},
		"configured, own":      {files{"go.mod": requiring, "pause/p.go": ownCode}, "example.com/m/pause", "example.com/m/pause", helper.Provided},
		"configured, to make":  {nil, "example.com/m/pause", "example.com/m/pause", helper.Missing},
		"configured, required": {files{"go.mod": requiring}, "example.com/lib/backoff", "example.com/lib/backoff", helper.Provided},
		"configured, unknown":  {files{"go.mod": requiring}, "example.com/library", "", helper.Unreachable},
		"configured, in the workspace": {
			files{"go.work": "use (\n.\n./kit\n)\n", "kit/go.mod": "module example.com/kit\n", "kit/pause/p.go": ownCode},
			"example.com/kit/pause", "example.com/kit/pause", helper.Provided,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := locate(t, drivertest.Module(t, test.tree), test.configured)
			assert.Equal(t, test.path, h.Path)
			assert.Equal(t, test.state, h.State)
			assert.Equal(t, test.state == helper.Provided, h.Has("Jitter"))
			assert.Equal(t, test.state != helper.Unreachable, h.WouldHave("Jitter"))
			assert.False(t, h.WouldHave("Jitter", "NoSuchThing"))
		})
	}
}

func TestLifeOfACopy(t *testing.T) {
	stampOf := func(version int) string { return fmt.Sprintf("version %d,", version) }
	restamp := func(version int) func(string) string {
		return func(text string) string { return strings.Replace(text, stampOf(helper.Version()), stampOf(version), 1) }
	}
	for name, test := range map[string]struct {
		change func(string) string
		want   helper.State
	}{
		"checked out on Windows": {func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }, helper.Current},
		"given a licence header": {func(text string) string { return "// Copyright us.\n\n" + text }, helper.Current},
		"from an older release":  {restamp(helper.Version() - 1), helper.Outdated},
		"from a later release":   {restamp(helper.Version() + 1), helper.Current},
		"edited":                 {func(text string) string { return text + "// ours\n" }, helper.Edited},
		"stamp removed":          {func(string) string { return "package backoff\n" }, helper.Edited},
	} {
		t.Run(name, func(t *testing.T) {
			const file = "internal/backoff/http.go"
			root := drivertest.Module(t, nil)
			_, err := helper.Install(root)
			require.NoError(t, err)
			pristine := drivertest.Read(t, root)[file]
			changed := test.change(pristine)
			drivertest.Write(t, root, files{file: changed})

			h, err := helper.Install(root)
			require.NoError(t, err)
			assert.Equal(t, test.want, h.State)
			assert.True(t, h.Has("Jitter", "Policy", "Policy.Tx", "ErrExhausted"))
			if test.want == helper.Outdated {
				changed = pristine
			}
			assert.Equal(t, changed, drivertest.Read(t, root)[file])
		})
	}
}

func TestCopyThatLacksASymbol(t *testing.T) {
	root := drivertest.Module(t, nil)
	before, err := helper.Install(root)
	require.NoError(t, err)
	whole := locate(t, root, "")
	assert.NotEqual(t, before.Key(), whole.Key())

	require.NoError(t, os.Remove(filepath.Join(whole.Dir, "tx.go")))
	partial := locate(t, root, "")
	assert.False(t, partial.Has("Policy.Tx"))
	assert.True(t, partial.WouldHave("Policy.Tx"))
	assert.NotEqual(t, whole.Key(), partial.Key())

	drivertest.Write(t, whole.Dir, files{"tx.go": "package backoff\n"})
	edited := locate(t, root, "")
	assert.False(t, edited.WouldHave("Policy.Tx"))
	assert.Contains(t, edited.Obstacle(), "edited")
}

func TestWhoMayImportIt(t *testing.T) {
	h := locate(t, drivertest.Module(t, nil), "example.com/m/a/internal/backoff")
	for path, want := range map[string]bool{
		"example.com/m/a": true, "example.com/m/a_test": true, "example.com/m/a/b": true, "example.com/m/ab": false, h.Path: false,
	} {
		assert.Equal(t, want, h.For(types.NewPackage(path, "p")).WouldHave("Jitter"), path)
	}
}
