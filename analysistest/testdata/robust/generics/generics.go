package generics

import (
	"context"
	"net"
	"time"
)

func retry[T any](op func() (T, error)) (v T, err error) {
	for range 3 { // want `nojitter`
		if v, err = op(); err == nil {
			return v, nil
		}
		time.Sleep(time.Second)
	}
	return v, err
}

func inferred(addr string) (net.Conn, error) {
	return retry(func() (net.Conn, error) { return net.Dial("tcp", addr) })
}

var instance = retry[[]string]

type Pool[K comparable, C interface{ Connect(context.Context) error }] struct{ conns map[K]C }

func (p *Pool[K, C]) Connect(ctx context.Context, key K) (err error) {
	for range 3 { // want `nojitter`
		if err = p.conns[key].Connect(ctx); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func (p *Pool[_, _]) methodValue() any { return p.Connect }

// Operands whose type is a parameter have an interface for an underlying type.
func operands[F ~func() error, D ~int64, S ~[]D, A ~[2]D, P ~*A, M ~map[string]D, C ~chan time.Time, I ~func(func(D) bool), N ~int](
	op F, d D, s S, a A, p P, m M, c C, seq I, n N,
) {
	for _, d := range s {
		time.Sleep(time.Duration(d))
	}
	for range a {
		<-c
	}
	for range m {
		_ = op()
	}
	for range c {
		_ = op()
	}
	for d := range seq {
		time.Sleep(time.Duration(d))
	}
	for range n {
		time.Sleep(time.Duration(d + (*p)[0] + a[1] + s[0] + m[""] + S{1, 2}[0] + A{1, 2}[0]))
	}
	select {
	case <-c:
	case c <- time.Now():
	}
	go op()
	defer op()
}

func literals[T ~struct{ Wait time.Duration }, P *struct{ Wait time.Duration }, B ~string | ~[]byte](b B) (T, []P) {
	time.Sleep(time.Duration(b[0]) * time.Duration(len(b[1:])))
	return T{Wait: time.Second}, []P{{Wait: time.Second}}
}

func typedError[E interface {
	comparable
	error
}](op func() E) (err E) {
	var none E
	if err = op(); err != none {
		time.Sleep(time.Second)
		_, _ = any(err).(E)
	}
	return err
}

type Adder[A Adder[A]] interface{ Add(A) (A, error) }

func Sum[A Adder[A]](sum A, all ...A) (A, error) {
	if len(all) == 0 {
		return sum, nil
	}
	next, err := A.Add(sum, all[0])
	if err != nil {
		return sum, err
	}
	return Sum(next, all[1:]...)
}

type Tree[T any] struct {
	Children []*Tree[T]
	*Pool[int, interface{ Connect(context.Context) error }]
}

func promoted(ctx context.Context, t Tree[string]) error { return (Tree[string]).Connect(t, ctx, 0) }
