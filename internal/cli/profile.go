package cli

import (
	"errors"
	"flag"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
)

// profiles holds the profiling flags of x/tools' multichecker.
type profiles struct{ cpu, memory, trace string }

func (p *profiles) define(set *flag.FlagSet) {
	set.StringVar(&p.cpu, "cpuprofile", "", "write a CPU profile to this `file`")
	set.StringVar(&p.memory, "memprofile", "", "write a memory profile to this `file`")
	set.StringVar(&p.trace, "trace", "", "write an execution trace to this `file`")
}

// record runs work under the profilers that were asked for.
func (p *profiles) record(work func() error) error {
	around := func(name string, start func(io.Writer) error, stop func(), work func() error) func() error {
		return toFile(name, work, func(w io.Writer) error {
			if err := start(w); err != nil {
				return err
			}
			defer stop()
			return work()
		})
	}
	timed := around(p.cpu, pprof.StartCPUProfile, pprof.StopCPUProfile, around(p.trace, trace.Start, trace.Stop, work))
	return toFile(p.memory, timed, func(w io.Writer) error {
		err := timed()
		runtime.GC() // brings the statistics up to date
		return errors.Join(err, pprof.WriteHeapProfile(w))
	})()
}

// toFile returns plain if there is no name, or else recorded, bound to that file.
func toFile(name string, plain func() error, recorded func(io.Writer) error) func() error {
	if name == "" {
		return plain
	}
	return func() error {
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		return errors.Join(recorded(file), file.Close())
	}
}
