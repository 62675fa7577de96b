package known

import (
	"iter"
	"math/bits"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// statusCodes are the statuses that stand for all others: those that retry
// code tells apart, and one of each remaining class.
var statusCodes = [...]int{
	200, 201, 202, 204, 206, 301, 302, 304, 307,
	400, 401, 402, 403, 404, 405, 408, 409, 410, 412, 413, 422, 423, 425, 429,
	500, 501, 502, 503, 504, 529,
}

// Statuses is a set of HTTP statuses.
type Statuses uint32

// Classes of statuses.
var (
	AllStatuses = Statuses(1<<len(statusCodes) - 1)
	Successes   = StatusesWhere(func(code int) bool { return code < 300 })
	Failures    = StatusesWhere(func(code int) bool { return code >= 400 })
	// Ambiguous statuses leave it open whether the request took effect.
	Ambiguous = StatusesOf(500, 502, 503, 504)
	// Permanent statuses come back however often the request is repeated.
	Permanent = StatusesOf(400, 401, 403, 404, 405, 410, 422)
)

// StatusesWhere returns the statuses that satisfy a predicate.
func StatusesWhere(holds func(code int) bool) Statuses {
	var set Statuses
	for i, code := range statusCodes {
		if holds(code) {
			set |= 1 << i
		}
	}
	return set
}

// StatusesOf returns the set of the given statuses.
func StatusesOf(codes ...int) Statuses {
	return StatusesWhere(func(code int) bool { return slices.Contains(codes, code) })
}

// Has reports whether the set holds a status.
func (s Statuses) Has(code int) bool { return s&StatusesOf(code) != 0 }

// Len returns the size of the set.
func (s Statuses) Len() int { return bits.OnesCount32(uint32(s)) }

// All yields each status in rising order, with the set that holds it alone.
func (s Statuses) All() iter.Seq2[int, Statuses] {
	return func(yield func(int, Statuses) bool) {
		for i, code := range statusCodes {
			if one := Statuses(1 << i); s&one != 0 && !yield(code, one) {
				return
			}
		}
	}
}

// Example returns the status of the set that a reader will know best, or 0.
func (s Statuses) Example() int {
	for _, code := range []int{404, 400, 403, 503, 500, 429} {
		if s.Has(code) {
			return code
		}
	}
	for code := range s.All() {
		return code
	}
	return 0
}

// StatusLine spells a status as a response does: "404 Not Found".
func StatusLine(code int) string { return strconv.Itoa(code) + " " + http.StatusText(code) }

// A Send describes a function that sends an HTTP request. Positions count the
// arguments after the receiver; -1 means that there is none.
type Send struct {
	Method    string // empty if the first argument is the request
	URL, Body int
}

var sends = map[string]Send{
	"Do":        {URL: -1, Body: -1},
	"RoundTrip": {URL: -1, Body: -1},
	"Get":       {Method: "GET", Body: -1},
	"Head":      {Method: "HEAD", Body: -1},
	"Post":      {Method: "POST", Body: 2},
	"PostForm":  {Method: "POST", Body: 1},
}

// SendOf describes a function of net/http that sends a request.
func SendOf(fn Symbol) (Send, bool) {
	if fn.Pkg != "net/http" {
		return Send{}, false
	}
	switch fn.Owner() {
	case "", "Client", "Transport", "RoundTripper":
		send, ok := sends[fn.Base()]
		return send, ok
	}
	return Send{}, false
}

var separators = strings.NewReplacer("-", "", "_", "")

// Fold spells a header or field name without case, hyphens and underscores.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// IsKeyName reports whether a header or field of this name lets a server
// recognise a repeated request.
func IsKeyName(name string) bool {
	name = Fold(name)
	if len(name) > 48 || strings.ContainsAny(name, " /") {
		return false
	}
	return containsAny(name, "idempoten", "dedup", "clienttoken", "clientrequesttoken", "clientorderid", "clordid") ||
		strings.HasSuffix(name, "requestid")
}

// MentionsKey reports whether the text of a body or URL spells a key's name.
func MentionsKey(text string) bool { return slices.ContainsFunc(words(text, "-_"), IsKeyName) }

// IsRetryAfter reports whether a header tells the client how long to wait.
func IsRetryAfter(header string) bool {
	return containsAny(Fold(header), "retryafter", "ratelimitreset")
}

var harmlessPathWords = setOf(`token tokens oauth oauth2 login authenticate search query lookup
	completion completions embeddings embed rerank tokenize generatecontent streamgeneratecontent
	ping health healthz validate verify introspect`)

// IsHarmlessPost reports whether the constant parts of a request show that
// repeating it changes nothing: a token request, a search, a GraphQL query, a
// model completion, or a ranged or content-addressed upload. The body is
// given as its constant text and field names, the header as its names.
func IsHarmlessPost(url, header, body string) bool {
	url, body = strings.ToLower(url), strings.ToLower(body)
	inBody := words(Fold(body), "")
	has := func(word string) bool { return slices.Contains(inBody, word) }
	switch {
	case has("mutation"):
		return false
	case has("query"), has("granttype"), has("refreshtoken"), has("clientsecret"), has("appsecret"):
		return true
	case has("model") && (has("messages") || has("prompt") || has("input")):
		return true
	case strings.HasSuffix(url, "/v1/messages") && strings.Contains(Fold(url+header), "anthropic"):
		return true
	case containsAny(Fold(header), "contentrange", "uploadoffset"), containsAny(url, "digest=", "sha256", "/blobs/uploads"):
		return true
	}
	path, _, _ := strings.Cut(url, "?")
	last := words(path[strings.LastIndexByte(strings.TrimRight(path, "/{}"), '/')+1:], "")
	return slices.ContainsFunc(last, func(word string) bool {
		return harmlessPathWords[word] || strings.HasSuffix(word, "token")
	})
}

// IsLoopback reports whether a URL or address names this machine.
func IsLoopback(address string) bool {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	return hasAnyPrefix(address, "127.0.0.1", "localhost", "[::1]")
}

// words splits text into runs of ASCII letters, digits and the extra characters.
func words(text, extra string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}
