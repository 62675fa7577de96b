package editors

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestManualShowsTheSnippetsThatTheScriptsUse(t *testing.T) {
	manual, err := os.ReadFile("../../docs/editors.md")
	require.NoError(t, err)
	for _, name := range []string{"neovim/retrylint.lua", "neovim/fix-on-save.lua", "helix/languages.toml"} {
		snippet, err := os.ReadFile("../../editors/" + name)
		require.NoError(t, err)
		assert.Contains(t, string(manual), string(snippet), name)
	}
}
