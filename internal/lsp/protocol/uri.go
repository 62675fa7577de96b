package protocol

import (
	"net/url"
	"path/filepath"
	"strings"
)

// A URI names a document. Editors escape it differently, so only its Path can
// be compared.
type URI string

// FileURI returns the URI of an absolute file name.
func FileURI(name string) URI {
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(name)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	u.Path = "/" + strings.TrimPrefix(u.Path, "/")
	return URI(u.String())
}

// Path returns the name of the file, or "" if the URI is not a file's.
func (uri URI) Path() string {
	u, err := url.Parse(string(uri))
	switch {
	case err != nil || u.Scheme != "file" || u.Path == "":
		return ""
	case u.Host != "" && u.Host != "localhost":
		return filepath.Clean("//" + u.Host + u.Path)
	}
	// VS Code spells a drive in lower case, and the go command does not.
	if drive := filepath.VolumeName(u.Path[1:]); drive != "" {
		return filepath.Clean(strings.ToUpper(drive) + u.Path[1+len(drive):])
	}
	return filepath.Clean(u.Path)
}
