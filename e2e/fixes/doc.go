// Package fixes runs a program before and after retrylint has fixed it, and
// watches from the server's side what has changed.
package fixes
