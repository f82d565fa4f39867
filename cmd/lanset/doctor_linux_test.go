package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asNewerVersion, in the environment, makes the test binary a table of protocol 99
// at that address. The handshake's framing is the same in every version.
const asNewerVersion = "LANSET_TEST_AS_NEWER_VERSION"

func init() {
	addr := os.Getenv(asNewerVersion)
	if addr == "" {
		return
	}
	udp, err := net.ListenPacket("udp", addr)
	if err != nil {
		panic(err)
	}
	fmt.Printf(`{"type":"listening","addr":%q}`+"\n", addr)
	_ = udp.SetDeadline(time.Now().Add(giveUp))
	for question := make([]byte, 2048); ; {
		_, asker, err := udp.ReadFrom(question)
		if err != nil {
			os.Exit(0)
		}
		_, _ = udp.WriteTo(fmt.Appendf(nil, "lanset!\n%s\x00\x04v=99", question[8:16]), asker)
	}
}

type finding struct {
	Check, Grade, Text string
	Advice             []string
}

// examine runs the doctor, and checks that its exit code agrees with its findings.
func (m *machine) examine(args ...string) map[string]finding {
	m.t.Helper()
	got := m.run(append([]string{"doctor", "--json"}, args...)...)
	findings, code := map[string]finding{}, exitDone
	for text := range strings.Lines(got.stdout) {
		var f finding
		require.NoError(m.t, json.Unmarshal([]byte(text), &f))
		if findings[f.Check] = f; f.Grade == "fail" {
			code = exitFailed
		}
	}
	assert.Equal(m.t, code, got.code, got.stderr)
	return findings
}

// diagnoses checks that the doctor names one fault, and none of the others.
func (m *machine) diagnoses(want string, args ...string) (said string) {
	m.t.Helper()
	got := m.run(append([]string{"doctor"}, args...)...)
	assert.Equal(m.t, exitFailed, got.code, got.stderr)
	said = strings.Join(strings.Fields(got.stdout), " ")
	for _, fault := range []string{"no route", "no answer", "nothing listens", "another program", "TCP but no UDP", "wrong version", "wrong password"} {
		assert.Equal(m.t, fault == want, strings.Contains(said, fault), "%q in: %s", fault, said)
	}
	return said
}

func TestDoctorTellsFaultsApart(t *testing.T) {
	if testing.Short() {
		t.Skip("waits out several silences")
	}
	t.Parallel()
	// Each case has a table and a guest of its own, since most wait out a silence.
	for fault, check := range map[string]func(t *testing.T, host, guest *machine, addr string){
		"no route": func(_ *testing.T, _, guest *machine, addr string) {
			guest.moveTo("10.0.9.2/24")
			guest.diagnoses("no route", addr)
		},
		"no answer": func(t *testing.T, host, guest *machine, addr string) {
			host.deafTo(guest)
			said := guest.diagnoses("no answer", addr)
			for _, advice := range []string{"marked Public", "Local Network", "client isolation", "ufw allow 7381"} {
				assert.Contains(t, said, advice)
			}
		},
		"nothing listens": func(_ *testing.T, host, guest *machine, _ string) {
			guest.diagnoses("nothing listens", host.ip+":7000")
		},
		"TCP but no UDP": func(_ *testing.T, host, guest *machine, addr string) {
			host.firewall("meta l4proto udp drop")
			guest.diagnoses("TCP but no UDP", addr, "--password", "chalk")
		},
		"wrong version": func(t *testing.T, host, guest *machine, _ string) {
			cmd := host.command()
			cmd.Env = append(cmd.Env, asNewerVersion+"="+host.ip+":7000")
			assert.Contains(t, guest.diagnoses("wrong version", startPeer(t, cmd).addr()), "you must upgrade")
		},
		"wrong password": func(_ *testing.T, _, guest *machine, addr string) {
			guest.diagnoses("wrong password", addr, "--password", "cheese")
		},
		"none": func(t *testing.T, _, guest *machine, addr string) {
			findings := guest.examine(addr, "--password", "chalk")
			for _, check := range []string{"path", "version", "password"} {
				assert.Equal(t, "ok", findings[check].Grade, check)
			}
			assert.Equal(t, "fail", guest.examine(addr)["password"].Grade)
		},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			lan := newLAN(t)
			host, guest := lan.machine(), lan.machine()
			table := host.start("host", "--password", "chalk")
			table.inPhase("lobby")
			check(t, host, guest, table.addr())
			assert.Len(t, table.latest().Players, 1, "the doctor takes no seat")
		})
	}
}

func TestDoctorChecksThisMachine(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	host, guest := lan.machine(), lan.machine()
	table := host.start("host", "--table", "den")
	table.inPhase("lobby")

	var healthy map[string]finding
	repeat(t, "the table to answer in time", func() bool {
		healthy = guest.examine()
		return healthy["nearby"].Grade == "ok"
	})
	for _, check := range []string{"interfaces", "port", "data folder", "multicast"} {
		assert.Equal(t, "ok", healthy[check].Grade, healthy[check])
	}
	assert.Equal(t, "eth0 10.0.0.2/24", healthy["interfaces"].Text)
	assert.Equal(t, fmt.Sprintf(`"den" at %s`, table.addr()), healthy["nearby"].Text)
	assert.Equal(t, "the output is not a terminal", healthy["terminal"].Text)

	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	guest.firewall("udp dport 5353 drop", "udp sport 5353 drop")
	sick := guest.examine("--data-dir", file)
	assert.Equal(t, "fail", sick["multicast"].Grade)
	assert.Contains(t, strings.Join(sick["multicast"].Advice, " "), "lanset join HOST:PORT")
	assert.Equal(t, "warn", sick["nearby"].Grade)
	assert.Equal(t, "fail", sick["data folder"].Grade)

	assert.Equal(t, "7381 is taken, so a table here would use 7382", host.examine("--no-mdns")["port"].Text)
	assert.Equal(t, "fail", host.examine("--no-mdns", "--listen", "10.0.0.99:0")["interfaces"].Grade)
	assert.Equal(t, "warn", lan.offline().examine("--no-mdns")["interfaces"].Grade)
}

func TestDoctorKeepsToListenAndNoMDNS(t *testing.T) {
	t.Parallel()
	m := newLAN(t).machine()
	m.sh("nft 'table ip sent { chain out { type filter hook output priority 0; oif eth0 counter; }; }'")
	silent := func() bool { return strings.Contains(m.sh("nft list table ip sent"), "packets 0 ") }

	assert.Equal(t, "skip", m.examine("--no-mdns")["multicast"].Grade)
	assert.Equal(t, "ok", m.examine("--listen", "127.0.0.1:0")["multicast"].Grade)
	m.diagnoses("no route", "10.0.0.2:7381", "--listen", "127.0.0.1:0")
	assert.True(t, silent())
	m.examine()
	assert.False(t, silent(), "the counter counts")
}
