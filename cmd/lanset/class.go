package main

import (
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/p2p/classroom"
	"lanset/p2p/node"
	"lanset/ui/classjson"
	"lanset/ui/jsonl"
	"lanset/ui/leaderboard"
	"lanset/ui/web"
)

// classOptions say which class to open, and how to show it.
type classOptions struct {
	classroom.Config
	json, ascii, web bool
}

type classFlags struct {
	classOptions
	rules ruleFlags
	dir   dataDir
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
	flags.StringVar(&f.Name, "table", "class", "the `NAME` that pupils join")
	flags.IntVar(&f.Size, "size", class.DefaultSize, fmt.Sprintf("seat `N` pupils at each table, 2 to %d", class.MaxSize))
	flags.BoolVar(&f.Fresh, "fresh", false, "start anew, rather than take up an earlier class of this name")
	flags.StringVar(&f.Results, "csv", "", "save the results in `FILE` (default: in the data folder)")
	flags.StringVar(&f.Peer.Password, "password", "", "lock the room and its tables with `TEXT`")
	flags.StringVar(&f.Peer.Listen, "listen", "",
		"listen on `HOST:PORT`; port 0 picks one (default: every interface, port 7381)")
	flags.BoolVar(&f.Peer.NoMDNS, "no-mdns", false, "do not advertise the room: pupils join by address")
	flags.BoolVar(&f.web, "web", false, "seat pupils from their browsers too, and serve /screen for a projector")
	flags.BoolVar(&f.json, "json", false, "no screen: one JSON object a line, each way")
	flags.BoolVar(&f.ascii, "ascii", false, "draw with plain ASCII characters")
	f.dir.addFlag(cmd)
	f.rules = addRuleFlags(cmd, class.NoRule)
	return cmd
}

// run leaves out what was not given, so that a class taken up again keeps its own.
func (f *classFlags) run(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	f.Peer.DataDir = f.dir.path()
	switch err := f.Peer.Check(); {
	case err != nil:
		return usagef("%w", err)
	case seats.Clean(f.Name, 1) == "":
		return usagef("--table needs a name for pupils to join")
	case f.Size < 2 || f.Size > class.MaxSize:
		return usagef("--size must be from 2 to %d, not %d", class.MaxSize, f.Size)
	case given("password") && f.Peer.Password == "":
		return usagef("--password is empty, which would lock nothing")
	}
	if !f.json {
		f.Countdown = engine.UsualCountdown
	}
	if slices.ContainsFunc(f.rules, func(o engine.Option) bool { return given(o.Name) }) {
		f.Rules = new(engine.DefaultRules())
		f.Rules.Players, f.Rules.Countdown = f.Size, f.Countdown
		if err := f.rules.apply(cmd, f.Rules); err != nil {
			return err
		}
	}
	if !given("size") {
		f.Size = 0
	}
	if !f.json && !onTerminal(cmd) {
		return errors.New("this is not a terminal: run lanset class in one, or use --json")
	}
	return runClass(cmd, f.classOptions)
}

// runClass holds a class open until its teacher leaves, and then saves the results.
func runClass(cmd *cobra.Command, o classOptions) error {
	room, err := classroom.Open(o.Config)
	if err != nil {
		return err
	}
	out, stopWeb := cmd.OutOrStdout(), func(error) {}
	if o.web {
		listener, err := room.Listen(cli.Flags{Config: node.Config{Listen: o.Peer.Listen}}.ListenForGuests)
		if err != nil {
			return errors.Join(err, room.Close())
		}
		stopWeb = web.ServeClass(listener, room, room.Enter, o.Peer.Password, downloads())
	}
	if o.json {
		signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not cost the results
		err = classjson.Run(cmd.Context(), room, cmd.InOrStdin(), out)
	} else {
		err = leaderboard.Run(cmd.Context(), room, nil, o.ascii)
	}
	err = errors.Join(err, room.Close())
	s := room.Standings()
	if s.Dismissed {
		stopWeb(errors.New("the class is over"))
	}
	if stopWeb(nil); len(s.Pupils) == 0 && len(s.Games) == 0 {
		return err
	}
	// A mistyped --csv must not lose a lesson.
	path, saveErr := room.Export("")
	if err = errors.Join(err, saveErr); saveErr != nil {
		if path, saveErr = room.Export(room.ResultsFile()); saveErr != nil {
			return err
		}
	}
	if o.json {
		jsonl.Writer{Out: out}.Saved(path)
	} else {
		fmt.Fprintf(out, "The results are in %s, and each game's in %s\n", path, class.GamesFile(path))
	}
	return err
}
