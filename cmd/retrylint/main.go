// Retrylint finds the retry code that causes outages.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/retrylint/retrylint/passes"
)

func main() { multichecker.Main(passes.Default()...) }
