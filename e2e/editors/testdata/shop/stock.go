package shop

import (
	"fmt"
	"net"
	"time"
)

// DialStock connects to the stock service.
func DialStock(addr string) (net.Conn, error) {
	var lastErr error
	for attempt := 0; attempt < 5; attempt++ {
		conn, err := net.DialTimeout("tcp", addr, time.Second)
		if err == nil {
			return conn, nil
		}
		lastErr = err
		time.Sleep(2 * time.Second)
	}
	return nil, fmt.Errorf("dial stock: %w", lastErr)
}

// DialBilling connects to the billing service.
func DialBilling(addr string) (net.Conn, error) {
	for {
		conn, err := net.DialTimeout("tcp", addr, time.Second)
		if err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
}
