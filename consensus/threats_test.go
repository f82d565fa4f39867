package consensus

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatTheThreatModelCallsPreventedOrNamedHasATest(t *testing.T) {
	root, tests := os.DirFS(".."), map[string]bool{}
	declared := regexp.MustCompile(`func (Test\w+)`)
	require.NoError(t, fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return nil //nolint:nilerr // another test's temporary file may have gone
		}
		source, err := fs.ReadFile(root, path)
		for _, match := range declared.FindAllSubmatch(source, -1) {
			tests[string(match[1])] = true
		}
		return err
	}))
	page, err := fs.ReadFile(root, "docs/threat-model.md")
	require.NoError(t, err)
	rows := regexp.MustCompile(`\| (?:Prevented|Named)[^|]*\|([^|]*)\|`).FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		assert.True(t, tests[strings.Trim(row[1], " `")], "there is no such test: %s", row[0])
	}
}
