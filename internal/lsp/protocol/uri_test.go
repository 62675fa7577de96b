package protocol

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestURI(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a b#c%d+é", "x.go")
	uri := FileURI(name)
	assert.True(t, strings.HasSuffix(string(uri), "/a%20b%23c%25d+%C3%A9/x.go"), uri)
	assert.Equal(t, name, uri.Path())
	assert.Equal(t, name, URI(strings.ReplaceAll(string(uri), "+", "%2b")).Path(), "as VS Code escapes it")
	for _, other := range []URI{"untitled:Untitled-1", "git:/a/x.go", "file://", "%", ""} {
		assert.Empty(t, other.Path(), other)
	}
}
