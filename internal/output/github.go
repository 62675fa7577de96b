package output

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub returns workflow commands that annotate a pull request. File names
// are relative to root, the top of the repository.
func GitHub(findings []Finding, problems []Problem, root string) []byte {
	var out bytes.Buffer
	for _, f := range findings {
		f = f.hosted()
		fmt.Fprintf(&out, "::error file=%s,line=%d,endLine=%d", escapeProperty.Replace(Short(root, f.Start.Filename)), f.Start.Line, f.End.Line)
		if f.Start.Line == f.End.Line && f.Start.Column > 0 { // GitHub takes columns on one line only
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", f.Start.Column, f.End.Column)
		}
		// The job's log shows the message alone, so it repeats the place.
		message := place(root, f.Start) + ": " + f.Message
		for _, related := range f.Related {
			message += "\n" + place(root, related.Start) + ": " + related.Message
		}
		fmt.Fprintf(&out, ",title=retrylint (%s)::%s\n", f.Rule, escapeData.Replace(message))
	}
	for _, p := range problems {
		fmt.Fprintf(&out, "::error title=retrylint::%s\n", escapeData.Replace(p.Message))
	}
	return out.Bytes()
}
