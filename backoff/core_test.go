package backoff_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The core files are copied into other modules, whose go lines may be old.
func TestCoreBuildsAlone(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, text []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	add := func(names ...string) {
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			write(name, text)
		}
	}
	vet := func(version string) {
		write("go.mod", []byte("module example.com/copy\n\ngo "+version+"\n"))
		cmd := exec.Command("go", "vet", ".")
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "GOWORK=off")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", version, err, out)
		}
	}
	add("backoff.go", "errors.go", "retry.go", "http.go", "tx.go")
	vet("1.13")
	add("value.go")
	vet("1.13")
	vet("1.21") // From this version on, vet also reports library symbols that are too new.
}
