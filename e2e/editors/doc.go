// Package editors tests the language server at full size: by scripts that drive
// real editors, and by measurements on a package that imports gRPC.
package editors
