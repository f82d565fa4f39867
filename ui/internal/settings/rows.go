package settings

// Row is one setting as a screen shows it.
type Row struct {
	Label, Help    string
	Value, Default string
	Choices        []string
	Typed          bool // any value may be typed

	field field
}

// Rows returns the settings that a player can change, as they are now.
func (s *Store) Rows() (rows []Row) {
	for _, f := range fields {
		row := Row{f.label, f.help, f.get(s.Get()), f.get(Default()), f.choices, f.typed, f}
		if f.toggle {
			row.Value, row.Choices = map[string]string{"true": "on", "false": "off"}[row.Value], []string{"off", "on"}
		}
		if f.label != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

// Set saves a row's value. valid says whether it is now in use, saved or not.
func (s *Store) Set(row Row, value string, typed bool) (valid bool, err error) {
	trial := s.Get()
	if err := row.field.set(&trial, value); err != nil {
		return false, err
	}
	if typed && row.field.key == "custom_keys" {
		trial.Layout = Custom // whoever types keys means to use them
	}
	return true, s.Save(func(settings *Settings) { *settings = trial })
}

// File is where the settings are kept, or "" if only in memory.
func (s *Store) File() string { return s.path }
