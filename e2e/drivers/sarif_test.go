package drivers

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sarifSchema compiles OASIS's schema, of which gosec, one of golangci-lint's
// modules, carries a copy.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const gosec = "github.com/securego/gosec/v2"
	here := project{t: t, dir: "."}
	here.must("go", "mod", "download", gosec)
	dir := strings.TrimSpace(here.must("go", "list", "-m", "-f", "{{.Dir}}", gosec))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(dir, "report/sarif/testdata/sarif-schema-2.1.0.json"))
	require.NoError(t, err)
	return schema
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	schema, p := sarifSchema(t), shop(t)
	validate := func(log string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		require.NoError(t, err)
		return schema.Validate(value)
	}
	p.must(retrylint(t), "init")

	log := p.must(retrylint(t), "-format=sarif", "-strict", "./...")
	require.NoError(t, validate(log))
	require.Error(t, validate(strings.Replace(log, `"ruleId"`, `"rule_id"`, 1)), "the schema has teeth")
	for _, part := range []string{`"uri": "orders/orders.go"`, `"partialFingerprints"`, `"deletedRegion"`} {
		assert.Contains(t, log, part)
	}
	require.NoError(t, validate(p.must(retrylint(t), "-format=sarif", "./pause")), "with no findings")

	p.write("pause/broken.go", "package pause\n\nvar x = y\n")
	out, status := p.run(retrylint(t), "-format=sarif", "./...")
	assert.Equal(t, 1, status)
	log, _, _ = strings.Cut(out, "\n}\n") // the error follows, on standard error
	require.NoError(t, validate(log+"}"))
	assert.Contains(t, log, `"executionSuccessful": false`)
}
