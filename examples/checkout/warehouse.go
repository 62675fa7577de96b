package main

import (
	"fmt"
	"net"
	"time"
)

// connect dials the warehouse.
//
// nojitter: after an outage, every replica comes back in the same instant.
func (s *server) connect() (conn net.Conn, err error) {
	for range 5 {
		conn, err = net.Dial("tcp", s.warehouse)
		if err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

// ship tells the warehouse to send an item.
func (s *server) ship(sku string) error {
	conn, err := s.connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "SHIP %q\n", sku)
	return err
}
