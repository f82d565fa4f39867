package settings

import (
	"cmp"
	"slices"

	"lanset/ui/internal/phrase"
)

// Shown lists the settings that a player can change on the screen.
func Shown() []Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Label == "" })
}

// Value is what a field holds, as a screen shows it.
func (f Field) Value(s Settings) string {
	if f.toggle {
		return cmp.Or(phrase.If(f.get(s) == "true", "on"), "off")
	}
	return f.get(s)
}

// Set saves a field's value. valid says whether it is now in use, saved or not.
func (s *Store) Set(f Field, value string, typed bool) (valid bool, err error) {
	trial := s.Get()
	if err := f.set(&trial, value); err != nil {
		return false, err
	}
	if typed && f.key == "custom_keys" {
		trial.Layout = Custom // whoever types keys means to use them
	}
	return true, s.Save(func(settings *Settings) { *settings = trial })
}

// File is where the settings are kept, or "" if only in memory.
func (s *Store) File() string { return s.path }
