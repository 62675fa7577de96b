package output

import (
	"encoding/json"
	"strings"
)

// The shapes of x/tools' -json output.
type (
	jsonDiagnostic struct {
		jsonNote
		Fixes   []jsonFix  `json:"suggested_fixes,omitempty"`
		Related []jsonNote `json:"related,omitempty"`
	}
	jsonNote struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	jsonFix struct {
		Message string     `json:"message"`
		Edits   []jsonEdit `json:"edits"`
	}
	jsonEdit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
	jsonError struct {
		Error string `json:"error"`
	}
)

// A Problem is a reason why a package was not checked, or not in full.
type Problem struct{ Package, Message string }

// JSON returns the findings by package and rule, as x/tools' drivers do. A
// package's problems are the error of an analyzer named "retrylint".
func JSON(findings []Finding, problems []Problem) []byte {
	type key struct{ pkg, analyzer string }
	diagnostics, failures := map[key][]jsonDiagnostic{}, map[key][]string{}
	for _, f := range findings {
		k := key{f.Package, string(f.Rule)}
		diagnostics[k] = append(diagnostics[k], toJSON(f.hosted()))
	}
	for _, p := range problems {
		k := key{p.Package, "retrylint"}
		failures[k] = append(failures[k], p.Message)
	}

	tree := map[string]map[string]json.RawMessage{}
	put := func(k key, value json.RawMessage) {
		if tree[k.pkg] == nil {
			tree[k.pkg] = map[string]json.RawMessage{}
		}
		tree[k.pkg][k.analyzer] = value
	}
	for k, list := range diagnostics {
		put(k, marshal(list))
	}
	for k, messages := range failures {
		put(k, marshal(jsonError{strings.Join(messages, "\n")}))
	}
	return marshal(tree)
}

func toJSON(f Finding) jsonDiagnostic {
	note := func(n Note) jsonNote { return jsonNote{n.Start.String(), n.End.String(), n.Message} }
	d := jsonDiagnostic{jsonNote: note(f.Note)}
	for _, related := range f.Related {
		d.Related = append(d.Related, note(related))
	}
	if f.Fix != nil {
		fix := jsonFix{Message: f.Fix.Title}
		for _, e := range f.Fix.Edits {
			fix.Edits = append(fix.Edits, jsonEdit{f.Fix.File, e.Start, e.End, e.New})
		}
		d.Fixes = []jsonFix{fix}
	}
	return d
}

func marshal[T any](value T) []byte {
	data, _ := json.MarshalIndent(value, "", "\t") // our types hold only strings and numbers
	return append(data, '\n')
}
