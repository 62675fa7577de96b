//go:build unix

package drivers

import (
	"io"
	"os/exec"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (p project) onTerminal(env ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), retrylint(p.t), "./...")
	cmd.Dir = p.dir
	cmd.Env = append(append(cmd.Environ(), "TERM=xterm", "NO_COLOR="), env...)
	terminal, err := pty.Start(cmd)
	require.NoError(p.t, err)
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // on Linux, the end of the output is an error
	require.EqualError(p.t, cmd.Wait(), "exit status 3")
	return string(out)
}

func TestTerminal(t *testing.T) {
	p := shop(t)
	assert.Regexp(t, "\x1b\\[1;33m\\^+\x1b\\[0m", p.onTerminal())

	plain := p.onTerminal("NO_COLOR=1")
	assert.NotContains(t, plain, "\x1b")
	assert.Regexp(t, `(?m)^ +\d+ \| +//retrylint:ignore unbounded.*\n +\| +\^+\r$`, plain)
	assert.Regexp(t, `\d+ findings: \d+ nojitter, .*1 badignore\.\r\n\d+ fixable with`, plain)

	p.must(retrylint(t), "baseline")
	p.write("orders/orders.go", "package orders\n")
	assert.Regexp(t, `accepts \d+ more findings?;.*\n.*lists 4 fixed findings`, p.onTerminal())
}
