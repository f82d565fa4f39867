package wire

import (
	"crypto/ed25519"

	fast "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519/extra/cache"

	"lanset/consensus/internal/memo"
)

// Signatures are most of the work behind a verdict. This library makes and checks them
// in half the standard library's time, and with these options it accepts the same ones.
var (
	verifier   = cache.NewVerifier(cache.NewLRUCache(2 * MaxActive))
	asStandard = &fast.Options{Verify: fast.VerifyOptionsStdLib}
)

// Sign encodes and signs a message for one table.
func Sign(m Message, table Hash, key ed25519.PrivateKey) Item {
	item := Wrap(m)
	hash := item.Hash(table)
	item.Sig = fast.Sign(fast.PrivateKey(key), hash[:])
	signatures.Put(signature{Key(key[ed25519.SeedSize:]), hash, [ed25519.SignatureSize]byte(item.Sig)}, true)
	return item
}

// Hash names the item. The kind and the table are its purpose label: a
// signature made for one is worth nothing for another.
func (it Item) Hash(table Hash) Hash { return Sum("item", []byte{byte(it.Kind)}, table[:], it.Body) }

// SignedBy checks the signature, given the item's Hash.
func (it Item) SignedBy(key Key, hash Hash) bool {
	return len(it.Sig) == ed25519.SignatureSize &&
		signatures.Get(signature{key, hash, [ed25519.SignatureSize]byte(it.Sig)}, func() bool {
			return verifier.VerifyWithOptions(key[:], hash[:], it.Sig, asStandard)
		})
}

type signature struct {
	key  Key
	hash Hash
	sig  [ed25519.SignatureSize]byte
}

var signatures = memo.Table[signature, bool]{Size: 1 << 13}
