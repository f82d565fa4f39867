// Package sealed is the cryptography of a deck that no minority of its players
// can read: threshold ElGamal over ristretto255. It holds no game rules and
// does not decide whose turn it is.
//
// A deck's life, and where to read about it:
//
//   - A [Ceremony] makes a [Key] whose secret is shared among its members.
//   - [NewDeck] lays out the faces in order, and each [Deck.Shuffle] permutes and
//     re-encrypts them, with a proof that [Deck.Verify] checks.
//   - A [Lock] collects a card's decryption shares. Enough of them open the card
//     for all or, if it has a [Mask], for the mask's owner alone.
//
// Nothing here draws on the system's randomness. Every secret and nonce is a
// hash of a peer's [Secret] and of the whole statement at hand, so a peer can
// work them out again after a restart, and no nonce meets two challenges.
//
// In comments, capitals are points and small letters are scalars. G is the
// group's generator and Y = xG is the joint key.
package sealed

import "errors"

// Secret is the root of all of one peer's secrets.
type Secret [32]byte

// The two ways in which a message can be bad.
var (
	ErrMalformed = errors.New("malformed message")
	ErrProof     = errors.New("false proof")
)
