// Package notimeout defines an Analyzer that reports attempts with no time limit of their own.
//
// # Analyzer notimeout
//
// notimeout: report attempts that have no timeout of their own
//
// An overloaded server more often hangs than refuses. An attempt with no timeout
// then never fails, so the retry never happens. One timeout for all attempts is
// little better: the first uses it up, and the rest fail at once.
//
// Bad:
//
//	for attempt := range 3 {
//		resp, err := http.Get(url)
//		...
//	}
//
// Good:
//
//	client := &http.Client{Timeout: 10 * time.Second}
//	for attempt := range 3 {
//		resp, err := client.Get(url)
//		...
//	}
//
// The rule is silent when the request carries a caller's context, which may have a
// deadline, and when the client has a transport of its own or comes from where
// retrylint cannot see. Beyond HTTP it reports only a timeout that is started
// before a counted retry which never looks at it.
package notimeout
