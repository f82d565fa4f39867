package engine

// ultra is Classic with claims of four cards: two pairs that the same fifth card
// would complete.
type ultra struct{ classic }

// ultraClaims lists each claim pair by pair. No four cards pair up in two ways,
// so none is listed twice.
func ultraClaims(lying board) [][]Card {
	var claims [][]Card
	for i, a := range lying {
		for j := i + 1; j < len(lying) && a < 81; j++ {
			b := lying[j]
			for k := i + 1; k < len(lying) && b < 81; k++ {
				c := lying[k]
				if c >= 81 || k == j {
					continue
				}
				if d := thirds[thirds[a][b]][c]; lying[k+1:].has(d) {
					claims = append(claims, []Card{a, b, c, d})
				}
			}
		}
	}
	return claims
}

func (u *ultra) lying() [][]Card { return ultraClaims(u.m.round.board) }

func (u *ultra) plan(mv move) (effect, error) {
	why := ""
	if len(ultraClaims(mv.Cards)) == 0 {
		why = "however they are paired, the pairs need different fifth cards"
	}
	return u.judge(mv, why, func() { u.take(mv) }), nil
}
