package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/retrylint/retrylint/internal/rule"
)

// formatVersion is the newest version of the file format that Parse reads.
const formatVersion = "1"

// A FixLevel says which fixes are offered.
type FixLevel string

// The fix levels.
const (
	FixAll    FixLevel = "all"
	FixTiming FixLevel = "timing"
)

// Set implements flag.Value.
func (l *FixLevel) Set(s string) error {
	if level := FixLevel(s); level != FixAll && level != FixTiming {
		return fmt.Errorf("want %q or %q, not %q", FixAll, FixTiming, s)
	}
	*l = FixLevel(s)
	return nil
}

func (l *FixLevel) String() string { return string(*l) }

// Settings is one layer of configuration: a file, flags or a plugin's
// settings. A zero field leaves the layer beneath it in force.
type Settings struct {
	Strict, Tests, Generated *bool
	Rules                    map[rule.Name]bool
	Fix                      FixLevel
	Helper                   string

	Exclude, Waits, Jitter, KeyHeaders, HarmlessPosts []string
}

// An Error is a fault at a line of the configuration.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Parse reads the text of a configuration file. Its errors carry the name.
func Parse(name string, data []byte) (Settings, error) {
	var s Settings
	var doc, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&doc); {
	case errors.Is(err, io.EOF):
		return s, nil
	case err != nil:
		return s, fmt.Errorf("%s: %w", name, err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return s, &Error{name, max(second.Line, 1), "want one YAML document"}
	}
	if err := s.decode(doc.Content[0]); err != nil {
		err.File = name
		return Settings{}, err
	}
	return s, nil
}

// A decoder reads the value of one key.
type decoder func(*yaml.Node) *Error

func (s *Settings) decode(root *yaml.Node) *Error {
	rules := map[string]decoder{}
	for _, name := range rule.All() {
		rules[string(name)] = boolean(func(on bool) {
			if s.Rules == nil {
				s.Rules = map[rule.Name]bool{}
			}
			s.Rules[name] = on
		})
	}
	return mapping("key", map[string]decoder{
		"version":        scalar(checkVersion),
		"strict":         boolean(func(on bool) { s.Strict = &on }),
		"tests":          boolean(func(on bool) { s.Tests = &on }),
		"generated":      boolean(func(on bool) { s.Generated = &on }),
		"rules":          mapping("rule", rules),
		"fix":            scalar(s.Fix.Set),
		"helper":         scalar(func(path string) error { s.Helper = path; return module.CheckImportPath(path) }),
		"exclude":        list(&s.Exclude, "a path pattern", doublestar.ValidatePattern),
		"waits":          list(&s.Waits, wantFunc, funcName.MatchString),
		"jitter":         list(&s.Jitter, wantFunc, funcName.MatchString),
		"key-headers":    list(&s.KeyHeaders, "a header name", headerName.MatchString),
		"harmless-posts": list(&s.HarmlessPosts, "a URL pattern", utf8.ValidString),
	})(root)
}

const wantFunc = "a function such as example.com/pkg.Func or (*example.com/pkg.Type).Method"

var (
	funcName   = regexp.MustCompile(`^([^\s()*]+|\(\*?[^\s()*]+\.[^()]+\))\.[\pL_][\pL\pN_]*$`)
	headerName = regexp.MustCompile(`^[\w.-]+$`)
)

func checkVersion(version string) error {
	if version != formatVersion {
		return fmt.Errorf("this retrylint reads version %s, not %q", formatVersion, version)
	}
	return nil
}

func fault(n *yaml.Node, format string, args ...any) *Error {
	return &Error{Line: n.Line, Message: fmt.Sprintf(format, args...)}
}

// resolve follows an alias to its anchor.
func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func mapping(noun string, keys map[string]decoder) decoder {
	return func(n *yaml.Node) *Error {
		if isNull(n) {
			return nil
		}
		if n.Kind != yaml.MappingNode {
			return fault(n, "want lines of the form %q", noun+": value")
		}
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			key := pair[0]
			decode, ok := keys[key.Value]
			if !ok {
				known := strings.Join(slices.Sorted(maps.Keys(keys)), ", ")
				return fault(key, "unknown %s %q; the %ss are %s", noun, key.Value, noun, known)
			}
			if seen[key.Value] {
				return fault(key, "%s is set twice", key.Value)
			}
			seen[key.Value] = true
			if err := decode(resolve(pair[1])); err != nil {
				err.Message = key.Value + ": " + err.Message
				return err
			}
		}
		return nil
	}
}

func scalar(set func(string) error) decoder {
	return func(n *yaml.Node) *Error {
		if n.Kind != yaml.ScalarNode || isNull(n) || n.Value == "" {
			return fault(n, "want a single value")
		}
		if err := set(n.Value); err != nil {
			return fault(n, "%v", err)
		}
		return nil
	}
}

func boolean(set func(bool)) decoder {
	return func(n *yaml.Node) *Error {
		var on bool
		if isNull(n) || n.Decode(&on) != nil {
			return fault(n, "want true or false, not %q", n.Value)
		}
		set(on)
		return nil
	}
}

func list(to *[]string, want string, valid func(string) bool) decoder {
	item := scalar(func(value string) error {
		if !valid(value) {
			return fmt.Errorf("want %s, not %q", want, value)
		}
		*to = append(*to, value)
		return nil
	})
	return func(n *yaml.Node) *Error {
		if n.Kind != yaml.SequenceNode && !isNull(n) {
			return fault(n, "want a list")
		}
		for _, element := range n.Content {
			if err := item(resolve(element)); err != nil {
				return err
			}
		}
		return nil
	}
}
