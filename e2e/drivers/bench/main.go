//go:build linux || darwin

// Bench measures retrylint against go vet, staticcheck and an analyzer that
// does nothing, and prints the tables of docs/speed.md. From the repository:
//
//	go -C e2e run ./drivers/bench [-n RUNS] [-on grpc,std]
package main

import (
	"cmp"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

var patterns = map[string]string{"grpc": "./drivers/bench/grpcapp", "std": "std"}

// A tool is a way to check packages with no analysis result cached.
type tool string

const (
	vetStock     tool = "go vet"
	vetNothing   tool = "go vet, do-nothing analyzer"
	vetRetrylint tool = "go vet, retrylint"
	staticcheck  tool = "staticcheck"
	nothing      tool = "do-nothing analyzer"
	retrylint    tool = "retrylint"
)

var tools = []tool{vetStock, vetNothing, vetRetrylint, staticcheck, nothing, retrylint}

// A cost is the CPU time of a command's processes and the peak memory of the largest.
type cost struct {
	cpu    time.Duration
	memory int64 // bytes
}

type costs map[tool]cost

func (c costs) cpuRatio(a, b tool) float64 { return c[a].cpu.Seconds() / c[b].cpu.Seconds() }

var ratios = []struct {
	name  string
	limit float64
	of    func(costs) float64
}{
	{"under go vet: CPU time against stock go vet", 0.9, func(c costs) float64 { return c.cpuRatio(vetRetrylint, vetStock) }},
	{"under go vet: CPU time against the do-nothing analyzer", 1.5, func(c costs) float64 { return c.cpuRatio(vetRetrylint, vetNothing) }},
	{"standalone: CPU time against staticcheck", 0.6, func(c costs) float64 { return c.cpuRatio(retrylint, staticcheck) }},
	{"standalone: peak memory against the do-nothing analyzer", 1.3, func(c costs) float64 {
		return float64(c[retrylint].memory) / float64(c[nothing].memory)
	}},
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("n", 3, "runs of each tool; the median counts")
	on := flag.String("on", "grpc,std", "the workloads")
	flag.Parse()
	if err := bench(max(*runs, 1), strings.Split(*on, ",")); err != nil {
		log.Fatal(err)
	}
}

func bench(runs int, workloads []string) error {
	if i := slices.IndexFunc(workloads, func(name string) bool { return patterns[name] == "" }); i >= 0 {
		return fmt.Errorf("unknown workload %q: want grpc or std", workloads[i])
	}
	bin, err := os.MkdirTemp("", "retrylint-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	for _, build := range []*exec.Cmd{
		exec.Command("go", "build", "-C", "..", "-o", bin, "./cmd/retrylint"),
		exec.Command("go", "build", "-o", bin, "honnef.co/go/tools/cmd/staticcheck", "./drivers/bench/nothing"),
	} {
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	var results []costs
	for _, workload := range workloads {
		medians, err := compare(bin, workload, runs)
		if err != nil {
			return err
		}
		results = append(results, medians)
	}
	printTables(workloads, results)
	fmt.Printf("\n%s, %s/%s, %d cores, median of %d.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runs)
	return nil
}

// compare lets the tools take turns, so that a busy spell falls on them alike.
func compare(bin, workload string, runs int) (costs, error) {
	// Compiling is no tool's cost, so these fill the build cache beforehand.
	log.Printf("%s: compiling", workload)
	for _, args := range [][]string{{"list", "-export", "-compiled", "-deps"}, {"vet", "-vettool=" + filepath.Join(bin, "nothing")}} {
		if _, err := measure(exec.Command("go", append(args, patterns[workload])...)); err != nil {
			return nil, err
		}
	}
	samples := map[tool][]cost{}
	for range runs {
		for _, t := range tools {
			cmd, err := t.command(bin, patterns[workload])
			if err != nil {
				return nil, err
			}
			c, err := measure(cmd)
			if err != nil {
				return nil, err
			}
			log.Printf("%s: %s: %s", workload, t, c)
			samples[t] = append(samples[t], c)
		}
	}
	medians := costs{}
	for t, all := range samples {
		medians[t] = cost{
			median(all, func(c cost) time.Duration { return c.cpu }),
			median(all, func(c cost) int64 { return c.memory }),
		}
	}
	return medians, nil
}

func median[T cmp.Ordered](all []cost, field func(cost) T) T {
	return field(slices.SortedFunc(slices.Values(all), func(a, b cost) int { return cmp.Compare(field(a), field(b)) })[len(all)/2])
}

// command returns a run that no earlier one can help. go vet's cache key takes
// in its flags and the tool's binary, so one or the other is made unique.
func (t tool) command(bin, pattern string) (*exec.Cmd, error) {
	unique := "x" + rand.Text()
	switch t {
	case vetStock:
		return exec.Command("go", "vet", "-printf.funcs="+unique, pattern), nil
	case staticcheck:
		cmd := exec.Command(filepath.Join(bin, "staticcheck"), "-tests=false", pattern)
		cmd.Env = append(os.Environ(), "STATICCHECK_CACHE="+filepath.Join(bin, unique))
		return cmd, nil
	case nothing:
		return exec.Command(filepath.Join(bin, "nothing"), "-test=false", pattern), nil
	case retrylint:
		return exec.Command(filepath.Join(bin, "retrylint"), pattern), nil
	}
	binary, err := os.ReadFile(filepath.Join(bin, map[tool]string{vetNothing: "nothing", vetRetrylint: "retrylint"}[t]))
	if err != nil {
		return nil, err
	}
	variant := filepath.Join(bin, unique)
	return exec.Command("go", "vet", "-vettool="+variant, pattern), os.WriteFile(variant, append(binary, unique...), 0o755)
}

// measure runs a command. One that failed, rather than found something, may
// have stopped early, and must not pass for a fast one.
func measure(cmd *exec.Cmd) (cost, error) {
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return cost{}, err
	}
	findings := map[string]int{"go": 1, "staticcheck": 1, "retrylint": 3}[filepath.Base(cmd.Path)]
	status := cmd.ProcessState.ExitCode()
	crashed := strings.Contains("\n"+string(out), "\n# ") || strings.Contains(string(out), ": retrylint: ") || strings.Contains(string(out), "(compile)")
	if status != 0 && (status != findings || crashed) {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	memory := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		memory *= 1024
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), memory}, nil
}

func (c cost) String() string { return fmt.Sprintf("%.1f s, %d MB", c.cpu.Seconds(), c.memory/1e6) }

func printTables(workloads []string, results []costs) {
	columns, rules := strings.Join(workloads, " | "), strings.Repeat("---|", len(workloads))
	fmt.Printf("| ratio | limit | %s |\n|---|---|%s\n", columns, rules)
	for _, ratio := range ratios {
		fmt.Printf("| %s | %.1f |", ratio.name, ratio.limit)
		for _, c := range results {
			fmt.Printf(" %.2f |", ratio.of(c))
		}
		fmt.Println()
	}
	fmt.Printf("\n| CPU time, peak memory | %s |\n|---|%s\n", columns, rules)
	for _, t := range tools {
		fmt.Printf("| %s |", t)
		for _, c := range results {
			fmt.Printf(" %s |", c[t])
		}
		fmt.Println()
	}
}
