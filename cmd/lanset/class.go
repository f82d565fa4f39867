package main

import (
	"cmp"
	"errors"
	"fmt"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"lanset/engine"
	"lanset/p2p/classroom"
	"lanset/ui/jsonl"
	"lanset/ui/leaderboard"
)

// ruleOfTheTeacher is the one rule that a class lacks: no table starts by itself.
const ruleOfTheTeacher = "players"

func init() { register(newClassCommand) }

type classFlags struct {
	room             classroom.Config
	rules            ruleFlags
	dir              dataDir
	csv              string
	json, ascii, web bool
}

func newClassCommand() *cobra.Command {
	var f classFlags
	cmd := &cobra.Command{
		Use:   "class",
		Short: "Seat a class at small tables, and show its leaderboard",
		Long: "Open a room. Pupils run lanset join with its name, and are seated at tables of one size.\n" +
			"The same command takes up a class that was not dismissed.",
		Example: "  lanset class --table maths --size 4",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.room.Name, "table", "class", "the `NAME` that pupils join")
	flags.IntVar(&f.room.Size, "size", classroom.DefaultSize, fmt.Sprintf("seat `N` pupils at each table, 2 to %d", classroom.MaxSize))
	flags.BoolVar(&f.room.Fresh, "fresh", false, "start anew, rather than take up an earlier class of this name")
	flags.StringVar(&f.csv, "csv", "", "save the results in `FILE` (default: in the data folder)")
	flags.StringVar(&f.room.Peer.Password, "password", "", "lock the room and its tables with `TEXT`")
	flags.StringVar(&f.room.Peer.Listen, "listen", "", "listen on `HOST:PORT`; port 0 picks one (default: every interface, port 7381)")
	flags.BoolVar(&f.room.Peer.NoMDNS, "no-mdns", false, "do not advertise the room: pupils join by address")
	flags.BoolVar(&f.web, "web", false, "seat pupils from their browsers too")
	flags.BoolVar(&f.json, "json", false, "no screen: one JSON object a line, each way")
	flags.BoolVar(&f.ascii, "ascii", false, "draw with plain ASCII characters")
	f.dir.addFlag(cmd)
	f.rules = addRuleFlags(cmd, ruleOfTheTeacher)
	return cmd
}

// config leaves out what was not given, so that a class taken up again keeps its own.
func (f *classFlags) config(cmd *cobra.Command) (classroom.Config, error) {
	cfg, given := f.room, cmd.Flags().Changed
	cfg.Peer.DataDir = f.dir.path()
	switch err := cfg.Peer.Check(); {
	case err != nil:
		return cfg, usageError{err}
	case engine.Clean(cfg.Name, 1) == "":
		return cfg, usagef("--table needs a name for pupils to join")
	case cfg.Size < 2 || cfg.Size > classroom.MaxSize:
		return cfg, usagef("--size must be from 2 to %d, not %d", classroom.MaxSize, cfg.Size)
	case given("password") && cfg.Peer.Password == "":
		return cfg, usagef("--password is empty, which would lock nothing")
	}
	if !f.json {
		cfg.Countdown = engine.UsualCountdown
	}
	if slices.ContainsFunc(f.rules, func(o engine.Option) bool { return given(o.Name) }) {
		cfg.Rules = new(engine.DefaultRules())
		cfg.Rules.Players, cfg.Rules.Countdown = cfg.Size, cfg.Countdown
		if err := f.rules.apply(cmd, cfg.Rules); err != nil {
			return cfg, err
		}
	}
	if !given("size") {
		cfg.Size = 0
	}
	if !f.json && !onTerminal(cmd) {
		return cfg, errors.New("this is not a terminal: run lanset class in one, or use --json")
	}
	return cfg, nil
}

func (f *classFlags) run(cmd *cobra.Command) error {
	cfg, err := f.config(cmd)
	if err != nil {
		return err
	}
	room, err := classroom.Open(cfg)
	if err != nil {
		return err
	}
	t, out := teacher{room, cmp.Or(f.csv, room.ResultsFile()), !cfg.Peer.NoMDNS, ""}, cmd.OutOrStdout()
	stopWeb := func() {}
	if f.web {
		if t.url, stopWeb, err = serveClass(room, cfg); err != nil {
			return errors.Join(err, room.Close())
		}
	}
	if f.json {
		signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not cost the results
		err = t.runJSON(cmd.Context(), cmd.InOrStdin(), out)
	} else {
		err = leaderboard.Run(cmd.Context(), t, nil, f.ascii)
	}
	stopWeb()
	err = errors.Join(err, room.Close())

	if s := room.Standings(); len(s.Pupils) == 0 && len(s.Games) == 0 {
		return err
	}
	// A mistyped --csv must not lose a lesson.
	if saveErr := t.save(t.csv); saveErr != nil {
		if t.csv, err = room.ResultsFile(), errors.Join(err, saveErr); t.save(t.csv) != nil {
			return err
		}
	}
	if f.json {
		jsonl.Writer{Out: out}.Saved(t.csv)
	} else {
		fmt.Fprintf(out, "The results are in %s, and each game's in %s\n", t.csv, gamesFile(t.csv))
	}
	return err
}

// teacher is a room as the leaderboard sees it.
type teacher struct {
	*classroom.Room
	csv    string
	byName bool
	url    string // for browsers, with --web
}

func (t teacher) Board() leaderboard.Board {
	s := t.Standings()
	b := leaderboard.Board{Name: s.Name, Addr: s.Addr, ByName: t.byName, Locked: s.Locked, Size: s.Size, Rules: s.Rules, Warning: s.Warning, Waiting: s.Waiting, WebURL: t.url}
	for _, row := range s.Pupils {
		b.Pupils = append(b.Pupils, leaderboard.Row(row))
	}
	for _, table := range s.Tables {
		b.Tables = append(b.Tables, leaderboard.Table(table))
	}
	for _, game := range s.Games {
		b.Games = append(b.Games, leaderboard.Game(game))
	}
	return b
}

func (t teacher) Export() (string, error) { return t.csv, t.save(t.csv) }

// save writes a row for each pupil to path, and beside it a row for each pupil and game.
func (t teacher) save(path string) error {
	board := t.Board()
	if err := t.SaveResults(path, board.CSV()); err != nil {
		return err
	}
	return t.SaveResults(gamesFile(path), board.GamesCSV())
}

func gamesFile(path string) string {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(path, ext) + "-games" + ext
}
