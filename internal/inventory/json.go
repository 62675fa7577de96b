package inventory

import (
	"encoding/json"

	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/site"
)

// These shapes are a promise to users' scripts: fields may be added, but none
// may be renamed or change its meaning.
type (
	jsonInventory struct {
		Sites  []jsonSite  `json:"sites"`
		Errors []jsonError `json:"errors"`
	}
	jsonSite struct {
		Package  string      `json:"package"`
		File     string      `json:"file"`
		Line     int         `json:"line"`
		Column   int         `json:"column"`
		Function string      `json:"function"`
		Form     string      `json:"form"`
		Callee   string      `json:"callee,omitempty"`
		Kind     string      `json:"kind"`
		Reason   string      `json:"reason"`
		Policy   *jsonPolicy `json:"policy,omitempty"`
	}
	jsonPolicy struct {
		Limit    string      `json:"limit"`
		Attempts *int        `json:"attempts"`
		Delay    string      `json:"delay"`
		MinDelay float64     `json:"min_delay_seconds,omitempty"`
		MaxDelay float64     `json:"max_delay_seconds,omitempty"`
		Jitter   string      `json:"jitter"`
		Layers   []jsonLayer `json:"layers"`
		Total    *int        `json:"total_attempts"`
	}
	jsonLayer struct {
		Name     string `json:"name"`
		Attempts *int   `json:"attempts"`
	}
	jsonError struct {
		Package string `json:"package"`
		Message string `json:"message"`
	}
)

// JSON returns the entries, and the packages that they leave out. File names
// are relative to dir.
func JSON(entries []Entry, problems []output.Problem, dir string) string {
	doc := jsonInventory{Sites: []jsonSite{}, Errors: []jsonError{}}
	for _, e := range entries {
		s := jsonSite{
			Package: e.Package, File: output.Short(dir, e.Position.Filename), Line: e.Position.Line, Column: e.Position.Column,
			Function: e.Func, Form: e.Form.String(), Callee: e.Callee, Kind: e.Kind.String(), Reason: e.Reason,
		}
		if !e.IsLookAlike() {
			s.Policy = e.policy()
		}
		doc.Sites = append(doc.Sites, s)
	}
	for _, p := range problems {
		doc.Errors = append(doc.Errors, jsonError(p))
	}
	data, _ := json.MarshalIndent(doc, "", "\t") // only strings and finite numbers
	return string(data) + "\n"
}

func (e Entry) policy() *jsonPolicy {
	p := &jsonPolicy{
		Limit: e.Limit.String(), Attempts: orNull(e.Attempts), Delay: e.Pace.String(), Jitter: e.Jitter.String(),
		Layers: []jsonLayer{}, Total: orNull(e.Total),
	}
	if e.Pace == site.Constant {
		p.MinDelay, p.MaxDelay = e.Shortest.Seconds(), e.Longest.Seconds()
	}
	for _, layer := range e.Layers {
		p.Layers = append(p.Layers, jsonLayer{layer.Name, orNull(layer.Attempts)})
	}
	return p
}

// orNull keeps an unknown count from being summed as zero.
func orNull(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}
