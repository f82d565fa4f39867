package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The program runs itself again with this set: once as "inside" to measure, and
// then as each process of a baseline.
const roleVariable = "LANSET_BENCH_ROLE"

// programVariable names another build to measure, such as a release.
const programVariable = "LANSET_BENCH_PROGRAM"

// bench is one run.
type bench struct {
	dir     string // for the program and the peers' data
	program string
	folders int
	sync    time.Duration // added to each sync of the peers
}

type part struct {
	name    string
	measure func(*bench) error
}

var parts = []part{
	{"latency", (*bench).latency},
	{"pair", (*bench).pair},
	{"loss", (*bench).loss},
	{"wifi", (*bench).wifi},
	{"busy", (*bench).busy},
	{"disk", (*bench).disk},
	{"growth", (*bench).growth},
	{"idle", (*bench).idle},
	{"rounds", (*bench).rounds},
	{"start", (*bench).startUp},
	{"hands", (*bench).hands},
	{"guests", (*bench).guests},
	{"browser", goBench("./cmd/lanset", "BrowserAgainstLaptop", "-benchtime=1x")},
	{"races", goBench("./consensus/sim", "Races")},
	{"wifi-sim", goBench("./consensus/sim", "WiFi|Packets")},
	{"repair", goBench("./consensus/sim", "Repair")},
	{"sim", goBench("./consensus/sim", "SimulatorSpeed", "-cpu=1", "-benchtime=30x")},
	{"screen", goBench("./ui", "KeyToScreen", "-benchtime=2000x")},
	{"recovery", goBench("./cmd/lanset", "Recovery", "-benchtime=5x")},
	{"class", goBench("./cmd/lanset", "ClassSeats", "-benchtime=3x")},
	{"sealed", goBench("./consensus/internal/deal", ".")},
	{"shuffle", goBench("./consensus/internal/sealed/compare", ".")},
}

func run(args []string) error {
	switch role := os.Getenv(roleVariable); role {
	case "":
		return reenter(args)
	case "inside":
		return measure(args)
	default:
		return baseline(role, args)
	}
}

// reenter runs the program again where it is root, and has no network at all.
func reenter(args []string) error {
	for _, arg := range args {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == arg }) {
			var names []string
			for _, p := range parts {
				names = append(names, p.name)
			}
			return fmt.Errorf("there is no part %q: choose from %s", arg, strings.Join(names, ", "))
		}
	}
	// Modules can only be fetched from out here.
	for _, dir := range []string{".", "consensus/internal/sealed/compare"} {
		if out, err := exec.Command("go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
			return fmt.Errorf("run this from the root of the repository: %s", out)
		}
	}
	cmd := self("inside", args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return cmd.Run()
}

func self(role string, args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func measure(names []string) error {
	// Not the temporary folder, which may be in memory, where a sync costs nothing.
	dir, err := os.MkdirTemp(".", ".bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	b := &bench{dir: dir, program: os.Getenv(programVariable)}
	if b.program == "" {
		b.program = filepath.Join(dir, "lanset")
		err = command("go", "build", "-o", b.program, "./cmd/lanset")
	}
	if err := errors.Join(err, command("ip", "link", "set", "lo", "up")); err != nil {
		return err
	}
	var failures []error
	for _, p := range parts {
		if len(names) == 0 || slices.Contains(names, p.name) {
			fmt.Printf("\n== %s\n", p.name)
			began, before := time.Now(), stolen()
			if err := p.measure(b); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
			}
			if share := float64(stolen()-before) / float64(time.Since(began)); share > 0.02 {
				fmt.Printf("(noisy: the hypervisor took %.0f%% of a core)\n", 100*share)
			}
		}
	}
	return errors.Join(failures...)
}

// stolen is how long this virtual machine has waited for a real CPU, or 0.
func stolen() time.Duration {
	stat, _ := os.ReadFile("/proc/stat")
	var hundredths time.Duration
	if fields := strings.Fields(string(stat)); len(fields) > 8 {
		_, _ = fmt.Sscan(fields[8], &hundredths)
	}
	return hundredths * 10 * time.Millisecond
}

func command(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, out)
	}
	return nil
}

// goBench runs the Go benchmarks of one package, which need no links of ours.
func goBench(dir, pattern string, flags ...string) func(*bench) error {
	return func(*bench) error {
		out, err := exec.Command("go", append([]string{"-C", dir, "test", "-run=^$", "-bench=" + pattern}, flags...)...).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
		for line := range strings.Lines(string(out)) {
			if strings.HasPrefix(line, "Benchmark") {
				fmt.Println(strings.Join(strings.Fields(line), " "))
			}
		}
		return nil
	}
}

func (b *bench) folder() string {
	b.folders++
	return filepath.Join(b.dir, fmt.Sprint(b.folders))
}

func percentile[T time.Duration | int64](samples []T, percent int) T {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[min(len(sorted)*percent/100, len(sorted)-1)]
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", float64(d)/float64(time.Millisecond)) }
