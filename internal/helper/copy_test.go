package helper

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "copy the core from backoff/, and count a new version if it changed")

func TestCoreIsFresh(t *testing.T) {
	changed := false
	for _, name := range []string{"backoff.go", "errors.go", "http.go", "retry.go", "tx.go"} {
		want, err := os.ReadFile(filepath.Join("../../backoff", name))
		require.NoError(t, err)
		got, _ := coreFiles.ReadFile("core/" + name + ".txt")
		if bytes.Equal(want, got) {
			continue
		}
		changed = true
		if assert.True(t, *update, "%s is stale: run go generate ./internal/helper", name) {
			require.NoError(t, os.WriteFile(filepath.Join("core", name+".txt"), want, 0o644))
		}
	}
	if changed && *update {
		require.NoError(t, os.WriteFile("core/version", fmt.Appendln(nil, Version()+1), 0o644))
	}
}
