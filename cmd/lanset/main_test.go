package main

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asProgram, in the environment, makes the test binary act as lanset itself.
const asProgram = "LANSET_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	// These tests wait for much of their time, so a small machine can run more at once.
	if err := flag.Set("test.parallel", strconv.Itoa(max(runtime.GOMAXPROCS(0), 4))); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// lansetCommand prepares the real program with an empty home folder of its own.
// It is killed when the test ends. It shares the test's network, so outside a
// namespace give it --listen 127.0.0.1:0 --no-mdns.
func lansetCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "HOME="+home, "USERPROFILE="+home,
		"XDG_DATA_HOME="+filepath.Join(home, "data"), "XDG_CONFIG_HOME="+filepath.Join(home, "config"),
		"GORACE=atexit_sleep_ms=0")
	return cmd
}

// outcome is what a finished run of the program left.
type outcome struct {
	stdout, stderr string
	code           int
}

// runLanset runs the real program to its end.
func runLanset(t testing.TB, stdin string, args ...string) outcome {
	t.Helper()
	return runToEnd(t, lansetCommand(t, args...), stdin)
}

func runToEnd(t testing.TB, cmd *exec.Cmd, stdin string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// failsWith checks for one line on standard error, and the exit code.
func (o outcome) failsWith(t testing.TB, code int, text string) {
	t.Helper()
	assert.Equal(t, code, o.code, o.stderr)
	assert.Contains(t, o.stderr, text)
	assert.Equal(t, 1, strings.Count(o.stderr, "\n"), "not one line: %q", o.stderr)
}

func TestVersion(t *testing.T) {
	got := runLanset(t, "", "version")
	assert.Equal(t, exitDone, got.code)
	assert.Regexp(t, `^lanset \S+ \(.*\)\n$`, got.stdout)
	assert.Equal(t, got, runLanset(t, "", "--version"))
}

func TestWrongUsage(t *testing.T) {
	runLanset(t, "", "versoin").failsWith(t, exitUsage, `did you mean "version"?`)
	runLanset(t, "", "version", "--loud").failsWith(t, exitUsage, "unknown flag: --loud")
	runLanset(t, "", "version", "extra").failsWith(t, exitUsage, `"extra"`)
}
