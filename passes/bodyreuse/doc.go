// Package bodyreuse defines an Analyzer that reports retries that send a drained body.
//
// # Analyzer bodyreuse
//
// bodyreuse: report retries that send a body which the first attempt has read
//
// A reader can be read once. The second attempt sends an empty or partial body, so
// it either fails for a reason that hides the first error, or succeeds and stores
// nothing.
//
// Bad:
//
//	body := bytes.NewReader(data)
//	for range 3 {
//		req, _ := http.NewRequest("PUT", url, body)
//		...
//	}
//
// Good:
//
//	for range 3 {
//		req, _ := http.NewRequest("PUT", url, bytes.NewReader(data))
//		...
//	}
//
// The rule also covers loops that follow redirects or fail over to another host.
// It is silent when the reader is rewound, or the request's body is replaced.
package bodyreuse
