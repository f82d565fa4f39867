// Package advert is what a table says of itself to someone who has not joined.
// The same key=value strings serve as the mDNS TXT record and as the answer to a
// handshake. Nothing in them is authenticated.
package advert

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"lanset/consensus"
)

// Protocol is the version of what peers say to each other.
const Protocol = consensus.Protocol

const (
	// maxText is the bytes kept of a text field. Encoded, it must stay under the
	// 255 bytes of a TXT string, beyond which zeroconf silently advertises nothing.
	maxText = 160
	// maxWord is the same for Mode and Phase.
	maxWord  = 16
	maxSeats = 9999
	// MaxGame is the most bytes in the name of a kind of game.
	MaxGame = 32
)

// Kind tells tables from classrooms.
type Kind string

// The kinds.
const (
	Table Kind = "table"
	Room  Kind = "room"
)

// Advert describes a table or a classroom, as one of its members sees it.
type Advert struct {
	Version int // 0 is sent as Protocol
	Kind    Kind
	Game    string // empty for Set
	Name    string
	ID      consensus.ID
	Member  consensus.Key // who is speaking
	Gate    Gate
	// Via is set by a spectator, which cannot let anyone in: a player's address.
	Via netip.AddrPort

	// A locked table keeps these to itself.
	Mode, Way, Phase string
	Seats            int
}

// Names go as base64, because zeroconf hands back anything but ASCII escaped.
var code = base64.RawURLEncoding

func encodeText(text string, maxBytes int) string {
	return code.EncodeToString([]byte(printable(text, maxBytes)))
}

func decodeText(field string, maxBytes int) (string, error) {
	text, err := code.DecodeString(field)
	return printable(string(text), maxBytes), err
}

// Strings encodes the advert. The fields v, game and name are the same in every
// version, so that any lanset can list any table and say who must upgrade.
func (a Advert) Strings() []string {
	fields := []string{
		"v=" + strconv.Itoa(cmp.Or(a.Version, Protocol)),
		"name=" + encodeText(a.Name, maxText),
		"kind=" + string(cmp.Or(a.Kind, Table)),
		"id=" + code.EncodeToString(a.ID[:]),
		"member=" + code.EncodeToString(a.Member[:]),
		"salt=" + code.EncodeToString(a.Gate.Salt[:]),
	}
	if a.Game != "" {
		fields = append(fields, "game="+encodeText(a.Game, MaxGame))
	}
	if a.Via.IsValid() {
		fields = append(fields, "via="+a.Via.String())
	}
	if a.Gate.Locked {
		return append(fields, "lock="+code.EncodeToString(a.Gate.Check[:]))
	}
	if a.Way != "" {
		fields = append(fields, "way="+encodeText(a.Way, MaxGame))
	}
	return append(fields, "mode="+word(a.Mode), "phase="+word(a.Phase), "seats="+strconv.Itoa(a.Seats))
}

// Parse decodes Strings. Of a newer version's advert it reads only Version,
// Game and Name. Unknown fields are ignored, and text comes back printable.
func Parse(fields []string) (Advert, error) {
	values := make(map[string]string)
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		values[strings.ToLower(key)] = value
	}
	version, versionErr := strconv.Atoi(values["v"])
	name, nameErr := decodeText(values["name"], maxText)
	game, gameErr := decodeText(values["game"], MaxGame)
	if cmp.Or(versionErr, nameErr, gameErr) != nil || version < 1 {
		return Advert{}, errors.New("the advert's version, name or game is malformed")
	}
	a := Advert{Version: version, Kind: Table, Game: game, Name: name}
	if version > Protocol {
		return a, nil
	}

	if a.Kind = Kind(values["kind"]); a.Kind != Table && a.Kind != Room {
		return Advert{}, errors.New("the advert is of an unknown kind")
	}
	if via, err := netip.ParseAddrPort(values["via"]); err == nil {
		// A zone is free text, and names an interface of the other machine.
		a.Via = netip.AddrPortFrom(via.Addr().WithZone(""), via.Port())
	}
	binary := map[string][]byte{"id": a.ID[:], "member": a.Member[:], "salt": a.Gate.Salt[:]}
	if _, a.Gate.Locked = values["lock"]; a.Gate.Locked {
		binary["lock"] = a.Gate.Check[:]
	} else {
		seats, _ := strconv.Atoi(values["seats"]) // only for show
		a.Way, _ = decodeText(values["way"], MaxGame)
		a.Mode, a.Phase, a.Seats = word(values["mode"]), word(values["phase"]), min(max(seats, 0), maxSeats)
	}
	for key, into := range binary {
		value, err := code.DecodeString(values[key])
		if err != nil || len(value) != len(into) {
			return Advert{}, fmt.Errorf("the advert's %s is malformed", key)
		}
		copy(into, value)
	}
	return a, nil
}

// printable drops what could steer a terminal, and cuts at a whole character.
func printable(text string, maxBytes int) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			continue
		}
		if out.Len()+len(string(r)) > maxBytes {
			break
		}
		out.WriteRune(r)
	}
	return out.String()
}

func word(text string) string {
	if len(text) > maxWord || strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-") != "" {
		return ""
	}
	return text
}

// Compatible says who must upgrade, unless this program can join.
func (a Advert) Compatible() error {
	const mismatch = "that table runs %s lanset (protocol %d, yours is %d): %s must upgrade"
	switch {
	case a.Version > Protocol:
		return fmt.Errorf(mismatch, "a newer", a.Version, Protocol, "you")
	case a.Version < Protocol:
		return fmt.Errorf(mismatch, "an older", a.Version, Protocol, "its players")
	}
	return nil
}
