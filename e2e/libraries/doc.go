// Package libraries tests retrylint against the real modules of the retry
// libraries, database drivers and error packages that it knows.
//
// The code under test is a module of its own, in testdata. A line there that must
// be reported ends in a comment such as
//
//	// want nojitter retry4xx:"404"
//
// in which a quoted text is part of the message. Every other line must not be. A
// file in which -fix changes a library's options has the result beside it, with
// the suffix .golden; go test -update rewrites those.
package libraries
