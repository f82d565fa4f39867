package main

import (
	"fmt"
	"log"
	"maps"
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

var (
	scratch string // the folder for the program and the peers' data
	program string // the build that is being measured
)

var parts = map[string]func(){
	"latency":  eachBuild(latency),
	"servers":  servers,
	"crowd":    eachBuild(crowd),
	"wifi":     eachBuild(wifi),
	"disk":     eachBuild(disk),
	"growth":   eachBuild(growth),
	"idle":     eachBuild(idle),
	"evening":  eachBuild(evening),
	"start":    eachBuild(startUp),
	"hands":    eachBuild(hands),
	"guests":   guests,
	"party":    party,
	"leavers":  leavers,
	"browser":  goBench("./cmd/lanset", "BrowserAgainstLaptop", "1x"),
	"races":    goBench("./consensus/sim", "Races|Repair|Packets", "1x"),
	"sim":      goBench("./consensus/sim", "SimulatorSpeed", "30x"),
	"screen":   goBench("./ui/screen", "KeyToScreen", "2000x"),
	"recovery": goBench("./cmd/lanset", "Recovery", "5x"),
	"class":    goBench("./cmd/lanset", "ClassSeats", "3x"),
	"pupils":   goBench("./cmd/lanset", "ClassOfBrowsers", "1x"),
	"sign":     goBench("./consensus/internal/wire", ".", "1s"),
	"sealed":   goBench("./consensus/internal/deal", ".", "1s"),
	"shuffle":  goBench(kyberModule, ".", "1s"),
}

const kyberModule = "consensus/internal/sealed/compare"

func main() {
	log.SetFlags(0)
	ok, args := true, os.Args[1:]
	switch role := os.Getenv(roleVariable); role {
	case "":
		ok = attempt(func() { reenter(args) })
	case "inside":
		ok = measure(args)
	default:
		baseline(role, args[0])
	}
	if !ok {
		os.Exit(1)
	}
}

// check ends a measure that cannot go on. The others still run: see attempt.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// attempt reports whether a measure came to its end, and prints why not.
func attempt(measure func()) (ok bool) {
	defer func() {
		if !ok {
			fmt.Println("failed:", recover())
		}
	}()
	measure()
	return true
}

// reenter runs the program again where it is root, and has no network at all.
func reenter(names []string) {
	all := slices.Sorted(maps.Keys(parts))
	for _, name := range names {
		if parts[name] == nil {
			log.Fatalf("there is no part %q: choose from %s", name, strings.Join(all, ", "))
		}
	}
	if len(names) == 0 {
		names = all
	}
	// Modules can only be fetched from out here.
	command("go", "list", "-deps", "-test", "./...")
	if slices.Contains(names, "shuffle") {
		command("go", "-C", kyberModule, "mod", "download")
	}
	cmd := self("inside", names...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	check(cmd.Run())
}

func self(role string, args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func measure(names []string) bool {
	// Not the temporary folder, which may be in memory, where a sync costs nothing.
	scratch = must(filepath.Abs(must(os.MkdirTemp(".", ".bench"))))
	defer os.RemoveAll(scratch)
	program = filepath.Join(scratch, "lanset")
	command("go", "build", "-o", program, "./cmd/lanset")
	command("ip", "link", "set", "lo", "up")
	ok := true
	for _, name := range names {
		fmt.Println("==", name)
		ok = runPart(parts[name]) && ok
	}
	return ok
}

func runPart(part func()) (ok bool) {
	defer closeLAN()
	return attempt(part)
}

// eachBuild also measures the other build, if one is named. That one may fail.
func eachBuild(measure func()) func() {
	return func() {
		own := program
		if program = os.Getenv("LANSET_BENCH_PROGRAM"); program != "" {
			fmt.Println("--", program)
			attempt(measure)
			fmt.Println("-- this source")
		}
		program = own
		measure()
	}
}

func command(name string, args ...string) string {
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		panic(fmt.Errorf("%s %s: %w: %s", name, args, err, out))
	}
	return string(out)
}

// goBench runs the Go benchmarks of one package, which need no links of ours.
func goBench(dir, pattern, length string) func() {
	return func() {
		fmt.Print(command("go", "-C", dir, "test", "-run=^$", "-bench", pattern, "-benchtime", length))
	}
}

func newFolder() string { return must(os.MkdirTemp(scratch, "")) }

func percentile[T time.Duration | int64](samples []T, percent int) T {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[min(len(sorted)*percent/100, len(sorted)-1)]
}

func printTimes(what string, times []time.Duration) {
	at := func(percent int) time.Duration { return percentile(times, percent).Round(100 * time.Microsecond) }
	fmt.Printf("%s: median %v, 95th %v, worst %v, of %d\n", what, at(50), at(95), at(100), len(times))
}
