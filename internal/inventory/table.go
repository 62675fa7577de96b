package inventory

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/site"
)

// Tables returns a table of the retries, and one of the look-alikes if there
// are any. File names are relative to dir.
func Tables(entries []Entry, dir string) string {
	retries := [][]string{{"SITE", "FUNCTION", "KIND", "ATTEMPTS", "DELAY", "JITTER", "TOTAL"}}
	others := [][]string{{"LOOK-ALIKE", "FUNCTION", "KIND", "WHY"}}
	for _, e := range entries {
		place := output.Short(dir, e.Position.Filename) + ":" + strconv.Itoa(e.Position.Line)
		name := e.Func
		if e.Callee != "" {
			name += " → " + e.Callee
		}
		if e.IsLookAlike() {
			others = append(others, []string{place, name, e.Kind.String(), e.Reason})
		} else {
			retries = append(retries, []string{place, name, e.Kind.String(), e.attempts(), e.delay(), e.Jitter.String(), e.total()})
		}
	}
	text := "No retries.\n"
	if len(retries) > 1 {
		text = align(retries)
	}
	if len(others) > 1 {
		text += "\n" + align(others)
	}
	return text
}

func align(rows [][]string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(output.Printable(cell), "\t", `\t`)
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a Builder does not fail
	return out.String()
}

func (e Entry) attempts() string {
	switch e.Limit {
	case site.ByCount:
		return strconv.Itoa(e.Attempts)
	case site.ByDeadline:
		return "until deadline"
	case site.ByStop:
		return "until stopped"
	case site.ByNothing:
		return "unlimited"
	}
	return e.Limit.String()
}

func (e Entry) delay() string {
	switch {
	case e.Pace != site.Constant:
		return e.Pace.String()
	case e.Shortest == e.Longest:
		return e.Longest.String()
	}
	return e.Shortest.String() + " to " + e.Longest.String()
}

// total words the worst case with its factors: "15 = 3 × 5 (fetch)".
func (e Entry) total() string {
	text := count(e.Total)
	if e.Limit == site.ByStop || e.Limit == site.ByNothing {
		text = "∞"
	}
	if len(e.Layers) == 0 {
		return text
	}
	own := text
	if e.Limit == site.ByCount {
		own = count(e.Attempts)
	}
	text += " = " + own
	for _, layer := range e.Layers {
		text += " × " + count(layer.Attempts) + " (" + layer.Name + ")"
	}
	return text
}

func count(n int) string {
	if n == 0 {
		return "?"
	}
	return strconv.Itoa(n)
}
