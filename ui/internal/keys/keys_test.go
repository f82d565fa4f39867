package keys

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/settings"
)

func TestTheManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/playing.md")
	require.NoError(t, err)
	var want strings.Builder
	want.WriteString("| Where | Key | Does |\n|---|---|---|\n")
	for _, group := range Table {
		if group == home { // whose screen lists its own keys
			continue
		}
		where := group.Name
		for _, binding := range group.Bindings {
			fmt.Fprintf(&want, "| %s | `%s` | %s |\n", where, binding.Label, binding.Help)
			where = ""
		}
	}
	if !strings.Contains(strings.ReplaceAll(string(manual), "\r\n", "\n"), want.String()+"\n") {
		t.Errorf("docs/playing.md must hold this table:\n%s", want.String())
	}
}

func TestNoCardKeyCanBeACommand(t *testing.T) {
	for _, group := range []*Group{playing, tactical, atTable, everywhere} {
		for _, binding := range group.Bindings {
			for key := '!'; key <= '~'; key++ {
				if binding.Matches(tcell.NewEventKey(tcell.KeyRune, key, 0)) {
					assert.Contains(t, settings.Reserved, string(key), binding.Short)
				}
			}
		}
	}
}

func TestEveryLabelNamesAKey(t *testing.T) {
	names := slices.Collect(maps.Values(tcell.KeyNames))
	for _, group := range Table {
		for _, b := range group.Bindings {
			assert.True(t, len(b.Label) == 1 || twins[b.Label] != nil || slices.Contains(names, b.Label), b.Label)
		}
	}
}
