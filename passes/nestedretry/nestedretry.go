package nestedretry

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries of operations that retry.
var Analyzer = check.New(rule.NestedRetry, doc, judge)

func judge(s *site.Site) *check.Verdict {
	fault := s.Nested
	if fault == nil {
		return nil
	}
	v := &check.Verdict{Advice: "retry at one layer only"}
	var names []string
	factors, product := []string{strconv.Itoa(s.Attempts)}, s.Attempts
	for _, layer := range fault.Layers {
		names, factors = append(names, layer.Name), append(factors, strconv.Itoa(layer.Attempts))
		product *= layer.Attempts
		v.Cite(layer.Pos, layer.Name+" retries here")
	}
	v.Message = "the operation also retries in " + strings.Join(names, " → ") + ", so attempts multiply"
	if product > 0 {
		v.Message += fmt.Sprintf(": %s = %d", strings.Join(factors, " × "), product)
	}
	return v
}
