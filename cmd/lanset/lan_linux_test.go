package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// tiedToTest makes the program die with the test, even if that dies by a panic.
const tiedToTest = "LANSET_TEST_TIED"

func init() {
	if os.Getenv(tiedToTest) != "" {
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL), 0)
	}
}

// testLAN is a private network: a bridge in namespaces of its own, which no packet
// can leave. It needs no privilege.
type testLAN struct {
	hub      *machine
	machines int
}

// machine is one network namespace. They all share a host name, as clones do.
type machine struct {
	t   testing.TB
	pid string // of the process that holds the namespaces open
	ip  string
	dir string // its data folder
}

// newLAN skips the test where namespaces are not to be had, unless it must run.
func newLAN(t testing.TB) *testLAN {
	t.Helper()
	hub, err := hold(t, "unshare", "-Urnm")
	if err == nil {
		err = hub.try("ip link add lan type bridge mcast_snooping 0 && ip link set lan up && " +
			"ip link add probe0 type veth peer name probe1 && ip link del probe0 && nft add table inet probe")
	}
	if err != nil {
		if os.Getenv("CI") == "true" || os.Getenv("LANSET_REQUIRE_NETNS") != "" {
			t.Fatalf("network namespaces are required here: %v", err)
		}
		t.Skipf("this test needs unprivileged network namespaces, with unshare, nsenter, ip and nft: %v", err)
	}
	return &testLAN{hub: hub}
}

// long runs a test beside the others, and not at all with -short.
func long(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the longer games between machines")
	}
	t.Parallel()
}

// hold starts a process that keeps new namespaces open until the test ends.
func hold(t testing.TB, launcher ...string) (*machine, error) {
	cmd := exec.Command(launcher[0], append(launcher[1:], "sh", "-c", "echo ready && read end")...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if !bufio.NewScanner(stdout).Scan() {
		return nil, fmt.Errorf("%w: %s", cmd.Wait(), &stderr)
	}
	t.Cleanup(func() {
		stdin.Close()
		_ = cmd.Wait() // read fails at the end of its input
	})
	return &machine{t: t, pid: strconv.Itoa(cmd.Process.Pid), dir: t.TempDir()}, nil
}

// offline adds a machine that has only loopback.
func (l *testLAN) offline() *machine {
	l.hub.t.Helper()
	m, err := hold(l.hub.t, append(l.hub.enter(), "unshare", "-n")...)
	require.NoError(l.hub.t, err)
	m.ip = "127.0.0.1"
	m.sh("ip link set lo up")
	return m
}

// machineAt adds a machine whose eth0 has an address such as 10.0.0.7/24, and no
// default route. Its network has settled: a browser drops its requests at any change.
func (l *testLAN) machineAt(prefix string) *machine {
	l.hub.t.Helper()
	m := l.offline()
	l.machines++
	l.hub.sh("ip link add m%[1]d type veth peer name eth0 netns %[2]s && ip link set m%[1]d master lan up", l.machines, m.pid)
	// The kernel's own link-local address would come a second or two later.
	m.sh("if [ -e /proc/net/if_inet6 ]; then ip link set eth0 addrgenmode none && ip addr add fe80::1:%d/64 dev eth0 nodad; fi && "+
		"ip link set eth0 up", l.machines)
	m.moveTo(prefix)
	m.awaitOutput("state UP", "ip link show eth0")
	l.hub.awaitOutput("state forwarding", fmt.Sprint("ip -details link show m", l.machines))
	return m
}

// machine adds the next machine on 10.0.0.0/24.
func (l *testLAN) machine() *machine {
	l.hub.t.Helper()
	return l.machineAt(fmt.Sprintf("10.0.0.%d/24", l.machines+1))
}

func (m *machine) moveTo(prefix string) {
	m.t.Helper()
	m.sh("ip -4 addr flush dev eth0 && ip addr add %s dev eth0", prefix)
	m.ip, _, _ = strings.Cut(prefix, "/")
}

func (m *machine) enter() []string {
	return []string{"nsenter", "--target", m.pid, "--user", "--net", "--mount", "--preserve-credentials"}
}

func (m *machine) output(script string) (string, error) {
	args := append(m.enter(), "sh", "-c", `PATH="$PATH:/usr/sbin:/sbin"; `+script)
	out, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", script, err, out)
	}
	return string(out), nil
}

func (m *machine) try(script string) error {
	_, err := m.output(script)
	return err
}

// sh runs a shell script on the machine, as its root.
func (m *machine) sh(format string, args ...any) string {
	m.t.Helper()
	out, err := m.output(fmt.Sprintf(format, args...))
	require.NoError(m.t, err)
	return out
}

// awaitOutput runs a script until it prints a text.
func (m *machine) awaitOutput(want, script string) {
	m.t.Helper()
	repeat(m.t, script+" to print "+want, func() bool { return strings.Contains(m.sh("%s", script), want) })
}

// firewall replaces the machine's nftables rules for what comes in. With none,
// everything does.
func (m *machine) firewall(rules ...string) {
	m.t.Helper()
	m.sh("nft 'flush ruleset; table inet test { chain in { type filter hook input priority 0; iif lo accept; %s }; }'",
		strings.Join(append(rules, ""), "; "))
}

// deafTo silently drops all that comes from the others.
func (m *machine) deafTo(others ...*machine) {
	m.t.Helper()
	var rules []string
	for _, other := range others {
		rules = append(rules, "ip saddr "+other.ip+" drop")
	}
	m.firewall(rules...)
}

// command is lansetCommand on this machine.
func (m *machine) command(args ...string) *exec.Cmd {
	m.t.Helper()
	cmd := lansetCommand(m.t, args...)
	cmd.Args = slices.Concat(m.enter(), cmd.Args)
	cmd.Path, cmd.Err = exec.LookPath(cmd.Args[0])
	cmd.Env = append(cmd.Env, tiedToTest+"=1")
	return cmd
}

// run runs lanset on this machine to its end.
func (m *machine) run(args ...string) outcome {
	m.t.Helper()
	return runToEnd(m.t, m.command(args...), "")
}

// lists runs lanset list until it names all the tables, which one look may be too short for.
func (m *machine) lists(tables []string, flags ...string) (got outcome) {
	m.t.Helper()
	repeat(m.t, fmt.Sprint("a list with ", tables), func() bool {
		got = m.run(append([]string{"list"}, flags...)...)
		return !slices.ContainsFunc(tables, func(name string) bool { return !strings.Contains(got.stdout, name) })
	})
	return got
}

// start starts a playing command with --json and this machine's data folder.
func (m *machine) start(args ...string) *peer {
	m.t.Helper()
	return startPeer(m.t, m.command(slices.Concat(args, []string{"--json", "--data-dir", m.dir})...))
}

func (p *peer) signal(s syscall.Signal) {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(s))
}

// party is a game of Classic under way, with one player on each machine.
type party struct {
	*testLAN
	at []*machine
	p  []*peer // called p0, p1 and so on
}

// newParty seats n players by address. flags go to all of them.
func newParty(t testing.TB, n int, flags ...string) party {
	t.Helper()
	g := party{testLAN: newLAN(t)}
	for range n {
		g.at = append(g.at, g.machine())
	}
	return g.seat(flags...)
}

func (g party) seat(flags ...string) party {
	g.hub.t.Helper()
	for i, m := range g.at {
		args := []string{"host", "--table", "den", "--players", strconv.Itoa(len(g.at)), "--auto-deal", "0s"}
		if i > 0 {
			args = []string{"join", g.p[0].addr()}
		}
		g.p = append(g.p, m.start(slices.Concat(args, []string{"--name", fmt.Sprint("p", i)}, flags)...))
	}
	for _, p := range g.p {
		p.until("the game under way", func(s line) bool { return s.Phase == "playing" || s.Phase == "over" })
	}
	return g
}
