package iterators

import (
	"iter"
	"net"
	"slices"
	"time"
)

func attempts(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func connect(addr string) (conn net.Conn, err error) {
	for range attempts(3) { // want `nojitter`
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

// A loop inside the body of one over a function is inside a synthetic closure.
func connectAll(addrs []string) (conns []net.Conn, err error) {
	for addr := range slices.Values(addrs) {
		for range 3 { // want `nojitter`
			var conn net.Conn
			if conn, err = net.Dial("tcp", addr); err == nil {
				conns = append(conns, conn)
				break
			}
			time.Sleep(time.Second)
		}
		if err != nil {
			return nil, err
		}
	}
	return conns, nil
}

func jumps(groups iter.Seq2[string, iter.Seq[string]], none func(func() bool)) (n int) {
outer:
	for _, group := range groups {
		for addr := range group {
			for range none {
				switch _, err := net.Dial("tcp", addr); {
				case err != nil:
					break outer
				case addr == "":
					continue outer
				case addr == "-":
					goto done
				}
				go func() { time.Sleep(time.Second) }()
			}
		}
	}
done:
	return n
}

var atStart = func() (n int) {
	for range attempts(2) {
		time.Sleep(time.Millisecond)
		n++
	}
	return n
}()
