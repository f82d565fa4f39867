package ui

import "lanset/ui/internal/settings"

// SettingsFile returns the settings file in dataDir or, if that is empty, in the
// platform's usual place.
func SettingsFile(dataDir string) string { return settings.Path(dataDir) }

// SavedName returns the player's name from a settings file, or "" if it has
// none. mistakes has a line for each mistake in the file, which costs that line alone.
func SavedName(settingsFile string) (name string, mistakes error) {
	store := settings.Load(settingsFile)
	return store.Get().Name, store.Problem()
}
