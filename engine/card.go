package engine

import "slices"

// Card is one of the 81 printed cards: a base-3 digit for each feature. Code that
// is to work with every deck uses Face instead.
type Card uint8

// NoCard marks an empty slot, or a card whose face the viewer may not see.
const NoCard Card = 255

// Value is 0, 1 or 2: one, two, three; red, green, purple; filled, striped,
// outline; oval, squiggle, diamond.
func (c Card) Value(f Feature) int { return Face(c).Value(f) }

// Word is the card's value for one feature, such as "purple".
func (c Card) Word(f Feature) string { return Face(c).Word(f) }

// String returns the four-character form, such as "2GSD".
func (c Card) String() string { return Face(c).String() }

// Words names the card in full, such as "two green striped diamonds".
func (c Card) Words() string { return Face(c).Words() }

// ParseCard reads the four-character form in any letter case.
func ParseCard(text string) (Card, error) {
	face, err := FullDeck.Parse(text)
	return Card(face), err
}

// Third returns the one card that makes a set with a and b.
func Third(a, b Card) Card { return Card(thirds[a%81][b%81]) }

// IsSet reports whether three cards are distinct and make a set.
func IsSet(a, b, c Card) bool { return a < 81 && b < 81 && a != b && Third(a, b) == c }

// Differences counts the features in which two cards differ. Any two cards of a
// set give the same count, and the higher it is, the harder the set is to see.
func Differences(a, b Card) int { return len(Differing([]Face{Face(a), Face(b)})) }

// Why names the first feature that keeps three cards from being a set, such as
// "two are purple, one is red". It is empty for a set.
func Why(cards []Card) string { return DefaultRules().Why(Faces(cards)) }

// Faces returns the same cards as faces.
func Faces(cards []Card) []Face { return each(cards, func(c Card) Face { return Face(c) }) }

// asCards is the reverse of Faces. It returns nil for the faces of a larger deck.
func asCards(faces []Face) []Card {
	if slices.ContainsFunc(faces, func(c Face) bool { return c > NoFace }) {
		return nil
	}
	return each(faces, func(c Face) Card { return Card(c) })
}

// each converts every item of a list, and keeps a nil list nil.
func each[From, To any](from []From, convert func(From) To) []To {
	if from == nil {
		return nil
	}
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// Claims is FaceClaims for the full and mini decks, read from the Card fields.
func (v View) Claims() [][]Card {
	if v.Rules.deck().pack != 0 {
		return nil
	}
	return each(v.WithFaces().FaceClaims(), asCards)
}

// WithFaces sets each Face field from its Card field, for a View that was built or
// changed by hand. With a larger deck it changes nothing.
func (v View) WithFaces() View {
	if v.Rules.deck().pack != 0 {
		return v
	}
	v.BoardFaces, v.HintFaces, v.ChainFaces = Faces(v.Board), Faces(v.Hint), Faces(v.Chain)
	v.FoundFaces, v.DiscardedFace = each(v.Found, Faces), Face(v.Discarded)
	v.Seats = each(v.Seats, func(s Seat) Seat {
		s.HandFaces, s.PileFaces = Faces(s.Hand), each(s.Pile, Faces)
		return s
	})
	if v.Result != nil {
		result := *v.Result
		result.MissedFaces = each(result.Missed, Faces)
		v.Result = &result
	}
	return v
}

// fillCards sets each Card field from its Face field, if the deck allows.
func (v *View) fillCards() {
	v.Discarded = NoCard
	if v.Rules.deck().pack != 0 {
		return
	}
	v.Board, v.Hint, v.Chain = asCards(v.BoardFaces), asCards(v.HintFaces), asCards(v.ChainFaces)
	v.Found, v.Discarded = each(v.FoundFaces, asCards), Card(v.DiscardedFace)
	for i := range v.Seats {
		s := &v.Seats[i]
		s.Hand, s.Pile = asCards(s.HandFaces), each(s.PileFaces, asCards)
	}
	if v.Result != nil {
		v.Result.Missed = each(v.Result.MissedFaces, asCards)
	}
}
