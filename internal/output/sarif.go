package output

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/ruledoc"
)

// The parts of SARIF 2.1.0 that we write.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation        `json:"invocations"`
		Bases       map[string]sarifArtifact `json:"originalUriBaseIds"`
		ColumnKind  string                   `json:"columnKind"`
		Results     []sarifResult            `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    rule.Name `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       rule.Name         `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifLocation struct {
		ID       int           `json:"id,omitempty"`
		Physical sarifPhysical `json:"physicalLocation"`
		Message  sarifText     `json:"message,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region,omitzero"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
)

const sarifBase = "%SRCROOT%"

// A SARIF describes the run that a SARIF log records.
type SARIF struct {
	// Root is the top of the repository, which file names are relative to.
	Root    string
	Version string
	// Rules must include the rule of every finding.
	Rules []ruledoc.Doc
}

// Log returns a SARIF 2.1.0 log of sorted findings.
func (s SARIF) Log(findings []Finding, problems []Problem) []byte {
	run := sarifRun{
		Bases:      map[string]sarifArtifact{sarifBase: {URI: strings.TrimSuffix(fileURI(s.Root), "/") + "/"}},
		ColumnKind: "utf16CodeUnits",
		Results:    []sarifResult{},
	}
	run.Tool.Driver = sarifDriver{Name: "retrylint", Version: s.Version}
	for _, doc := range s.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			doc.Name, sarifText{Text: doc.Summary}, sarifText{Text: doc.Harm()}, sarifText{doc.Text(), doc.Markdown()},
		})
	}
	invocation := sarifInvocation{Successful: len(problems) == 0}
	for _, p := range problems {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(p.Message)})
	}
	run.Invocations = []sarifInvocation{invocation}

	src, seen := sources{}, map[string]int{}
	for _, f := range findings {
		result := s.result(src, f.hosted())
		// An alert stays the same alert while its function keeps its name and file.
		identity := fmt.Sprintln(s.artifact(f.Start.Filename).URI, f.Func, f.Rule)
		seen[identity]++
		result.Fingerprints = map[string]string{"retrylint/v1": fmt.Sprintf("%.16x:%d", sha256.Sum256([]byte(identity)), seen[identity])}
		run.Results = append(run.Results, result)
	}
	return marshal(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (s SARIF) result(src sources, f Finding) sarifResult {
	physical := func(n Note) sarifPhysical {
		return sarifPhysical{s.artifact(n.Start.Filename), src.region(n.Start, n.End)}
	}
	result := sarifResult{
		RuleID:    f.Rule,
		RuleIndex: slices.IndexFunc(s.Rules, func(doc ruledoc.Doc) bool { return doc.Name == f.Rule }),
		Level:     "warning",
		Message:   sarifMessage(f.Message),
		Locations: []sarifLocation{{Physical: physical(f.Note)}},
	}
	for i, related := range f.Related {
		result.Related = append(result.Related, sarifLocation{i + 1, physical(related), sarifMessage(related.Message)})
	}
	if f.Fix != nil {
		change := sarifChange{Artifact: s.artifact(f.Fix.File)}
		lines := src.lines(f.Fix.File)
		for _, e := range f.Fix.Edits {
			if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
				e.New = strings.ReplaceAll(strings.ReplaceAll(e.New, "\r\n", "\n"), "\n", "\r\n")
			}
			deleted := src.region(src.position(f.Fix.File, e.Start), src.position(f.Fix.File, e.End))
			change.Replacements = append(change.Replacements, sarifReplacement{deleted, sarifText{Text: e.New}})
		}
		result.Fixes = []sarifFix{{sarifMessage(f.Fix.Title), []sarifChange{change}}}
	}
	return result
}

// sarifMessage escapes what SARIF would read as a placeholder or a link.
func sarifMessage(text string) sarifText {
	text = strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{Text: text}
}

func (s SARIF) artifact(name string) sarifArtifact {
	if rel, inside := project.Rel(s.Root, name); inside {
		return sarifArtifact{(&url.URL{Path: rel}).String(), sarifBase}
	}
	return sarifArtifact{URI: fileURI(name)}
}

func fileURI(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}

func (s sources) region(start, end token.Position) sarifRegion {
	column := func(pos token.Position) int {
		if text, ok := s.before(pos); ok {
			return len(utf16.Encode([]rune(text))) + 1
		}
		return pos.Column
	}
	return sarifRegion{start.Line, column(start), end.Line, column(end)}
}

// position returns the line and column of a byte of a file.
func (s sources) position(name string, offset int) token.Position {
	pos := token.Position{Filename: name, Line: 1}
	for _, line := range s.lines(name) {
		if offset < len(line) || !strings.HasSuffix(line, "\n") {
			break
		}
		offset -= len(line)
		pos.Line++
	}
	pos.Column = offset + 1
	return pos
}
