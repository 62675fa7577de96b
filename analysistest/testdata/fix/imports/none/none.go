package none // has no imports

// Retry needs three packages.
func Retry(op func() error) error {
	for {
		err := op()
		if err == nil {
			return nil
		}
	}
}
