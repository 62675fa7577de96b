package lookalikes

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"rules/remote"
)

func fileBusy(name string) {
	for os.Remove(name) != nil {
		time.Sleep(time.Second)
	}
}

func interrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

func listens(conn net.PacketConn, handle func([]byte)) {
	for buf := make([]byte, 1500); ; {
		n, _, err := conn.ReadFrom(buf)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		handle(buf[:n])
	}
}

func restartsChild() {
	for exec.Command("worker").Run() != nil {
		time.Sleep(time.Second)
	}
}

func uniqueName(p remote.Peer) {
	for p.Send(rand.Text()) != nil {
	}
}

func failureIsOnlyLogged(ready func() bool, logger remote.Peer) {
	for !ready() {
		logger.Send("not yet")
		time.Sleep(time.Second)
	}
}

func again(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func onlyCallerIsLocal(from, to string) error {
	return again(func() error { return os.Rename(from, to) })
}

func prompts(p remote.Peer) {
	for {
		var password string
		fmt.Scanln(&password)
		if p.Send(password) == nil {
			return
		}
	}
}
