package uitest

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// Run tests the views that show opens, at 80x24 in a bubble of their own.
func Run(t *testing.T, store *settings.Store, show func(*shell.App), test func(*testing.T, *Terminal)) {
	t.Helper()
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "xterm")
	synctest.Test(t, func(t *testing.T) {
		terminal := New(t)
		app, err := shell.New(terminal, store)
		require.NoError(t, err)
		show(app)
		done := make(chan error, 1)
		go func() { done <- app.Run(t.Context()) }()
		t.Cleanup(func() { require.NoError(t, <-done) })
		synctest.Wait()
		test(t, terminal)
	})
}
