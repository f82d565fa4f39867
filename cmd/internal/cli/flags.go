package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os/signal"
	"os/user"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p/node"
	"lanset/p2p/share"
	"lanset/ui/guests"
	"lanset/ui/jsonl"
)

// Flags are those of every playing command, in any game.
type Flags struct {
	node.Config
	JSON, Plain, ASCII bool
	Web, NoWeb         bool
}

// Add gives a command the flags that it needs with or without a network.
func (f *Flags) Add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Name, "name", "", "play as `NAME` (default: the name in the settings, or your login)")
	flags.StringVar(&f.Listen, "listen", "",
		"listen on `HOST:PORT`; port 0 picks one (default: every interface, port 7381)")
	flags.BoolVar(&f.NoMDNS, "no-mdns", false, "neither advertise the table nor look for others")
	flags.StringVar(&f.Password, "password", "", "lock the table with `TEXT`, or get into a locked one")
	flags.BoolVar(&f.JSON, "json", false, "no screen: one JSON object a line, each way")
	flags.BoolVar(&f.Stay, "stay", false,
		"with no screen, stay when the game is over; with join, watch a game that has no seat until it has")
	flags.BoolVar(&f.ASCII, "ascii", false, "draw with plain ASCII characters")
	flags.BoolVar(&f.Plain, "plain", false, "play line by line in words, as for a screen reader")
}

// AddNetwork adds the flags for guests and for faults.
func (f *Flags) AddNetwork(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Web, "web", false, "let guests in from a browser, and show them the address")
	flags.BoolVar(&f.NoWeb, "no-web", false, "serve no guests from this machine, even if the table lets them in")
	flags.DurationVar(&f.Faults.Delay, "delay", 0, "lab: hold each of your packets for `TIME`, such as 100ms, each way")
	flags.IntVar(&f.Faults.Loss, "loss", 0, "lab: drop `PERCENT` of your packets, each way")
	flags.BoolVar(&f.Faults.Cut, "cut", false, "lab: cut yourself off once seated")
}

// Lines prepares a command to play with no screen: by JSON lines, or else in words.
func (f *Flags) Lines(cmd *cobra.Command, words jsonl.Style, bot bool) jsonl.Options {
	// A reader that goes away should make us leave the table, not vanish from it.
	signal.Ignore(syscall.SIGPIPE)
	opts := jsonl.Options{
		In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), ErrOut: cmd.ErrOrStderr(), Program: cmd.Root().Name(),
		Stay: f.Stay, Bot: bot, CheckLab: func(lab driver.Faults) error { return node.Config{Faults: lab}.Check() },
	}
	if !f.JSON {
		opts.Style = words
	}
	return opts
}

// Check reports flags that make no sense. It opens nothing.
func (f *Flags) Check(cmd *cobra.Command) error {
	switch err := f.Config.Check(); {
	case err != nil:
		return Usagef("%w", err)
	case cmd.Flags().Changed("password") && f.Password == "":
		return Usagef("--password is empty, which would lock nothing")
	case f.Web && f.NoWeb:
		return Usagef("--web lets guests in and --no-web serves none: choose one")
	}
	return nil
}

// Laptop is what the flags say about guests.
func (f Flags) Laptop() guests.Laptop { return guests.Laptop{Listen: f.ListenForGuests, Invite: f.Web} }

// ListenForGuests opens a port on the interface of --listen, or on all.
func (f Flags) ListenForGuests(before netip.AddrPort) (net.Listener, error) {
	if f.NoWeb {
		return nil, errors.New("this machine serves no guests, because of --no-web; another player's can")
	}
	if before.Addr().IsLoopback() { // as after resume, which keeps a loopback --listen
		f.Listen = before.String()
	}
	listener, err := share.ListenBeside(f.Listen, before.Port())
	if err != nil {
		return nil, fmt.Errorf("cannot serve guests: %w", err)
	}
	return listener, nil
}

// Joining is the flags that say how to arrive at a table.
type Joining struct{ Watch, Reclaim bool }

// Add gives them to a command.
func (j *Joining) Add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&j.Watch, "watch", false, "watch without a seat")
	cmd.Flags().BoolVar(&j.Reclaim, "reclaim", false, "ask for the seat of the away player who has your name")
}

// Arrival says what to do about an away player of the same name. Only a person can be asked.
func (j *Joining) Arrival(person bool) seats.Arrival {
	switch {
	case j.Reclaim:
		return seats.Reclaiming
	case person:
		return seats.Unsure
	}
	return seats.Newcomer
}

// LoginName is the name for a player who has given none.
func LoginName() string {
	var login string
	if current, err := user.Current(); err == nil {
		login = current.Username[strings.LastIndex(current.Username, `\`)+1:] // Windows puts a domain first
	}
	return cmp.Or(login, "player")
}
