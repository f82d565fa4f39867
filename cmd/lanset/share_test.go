package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startShare returns the address that the command prints.
func startShare(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if url := strings.TrimSpace(lines.Text()); strings.HasPrefix(url, "http://") {
			require.True(t, strings.HasPrefix(url, "http://127.0.0.1:"), url)
			return url
		}
	}
	require.FailNow(t, "share printed no address")
	return ""
}

func download(t *testing.T, method, url string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestShareServesBuildsAndNothingElse(t *testing.T) {
	cmd := lansetCommand(t, "share", "--listen", "127.0.0.1:0")
	program, err := os.ReadFile(cmd.Path)
	require.NoError(t, err)

	// Run a copy, so that the test decides what lies beside it.
	dir, own := t.TempDir(), "lanset-"+runtime.GOOS+"-"+runtime.GOARCH
	if runtime.GOOS == "windows" {
		own += ".exe"
	}
	cmd.Path = filepath.Join(dir, filepath.Base(cmd.Path))
	require.NoError(t, os.WriteFile(cmd.Path, program, 0o755))
	builds := map[string]string{"lanset-1.0.0-windows-arm64.zip": "a zip", "lanset-1.0.0-darwin-arm64": "a program"}
	for name, content := range builds {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	builds[own] = string(program)
	private := []string{"notes.txt", "lanset-notes.zip", "lanset-1.0.0-linux-amd64.journal"}
	for _, name := range private {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("private"), 0o644))
	}
	require.NoError(t, os.Mkdir(filepath.Join(dir, "lanset-1.0.0-linux-arm64"), 0o755))
	if err := os.Symlink("notes.txt", filepath.Join(dir, "lanset-2-linux-arm64")); runtime.GOOS != "windows" {
		require.NoError(t, err)
	}
	url := startShare(t, cmd)

	_, page := download(t, http.MethodGet, url)
	_, sums := download(t, http.MethodGet, url+"SHA256SUMS")
	assert.Equal(t, len(builds), strings.Count(sums, "\n"))
	for name, content := range builds {
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		status, body := download(t, http.MethodGet, url+name)
		assert.Equal(t, http.StatusOK, status)
		assert.Equal(t, sum, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), name)
		assert.Contains(t, sums, sum+"  "+name+"\n")
		assert.Contains(t, page, sum)
		assert.Contains(t, page, url+name, "the line to paste")
	}

	for _, path := range append(private, "lanset-2-linux-arm64", "lanset-1.0.0-linux-arm64", "lanset-1.0.0-linux-arm64/",
		own+"/../notes.txt", "%2e%2e/"+filepath.Base(dir)+"/notes.txt") {
		status, _ := download(t, http.MethodGet, url+path)
		assert.Equal(t, http.StatusNotFound, status, path)
	}
	status, _ := download(t, http.MethodPut, url+own)
	assert.Equal(t, http.StatusMethodNotAllowed, status)

	taken := strings.Trim(strings.TrimPrefix(url, "http:"), "/")
	runLanset(t, "", "share", "--listen", taken).failsWith(t, exitFailed, "cannot listen on "+taken)
}

func TestShareFromMissingFolder(t *testing.T) {
	runLanset(t, "", "share", "--listen", "127.0.0.1:0", "--from", filepath.Join(t.TempDir(), "none")).
		failsWith(t, exitFailed, "cannot look for other builds")
}
