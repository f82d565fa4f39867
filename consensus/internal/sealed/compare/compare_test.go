package compare

import (
	"testing"
	"time"

	"github.com/drand/kyber"
	"github.com/drand/kyber/group/edwards25519"
	"github.com/drand/kyber/proof"
	"github.com/drand/kyber/shuffle"

	"lanset/consensus/internal/sealed"
)

const cards = 81

// mixer shuffles 81 encrypted cards with a proof, and returns the proof's check.
type mixer func() (verify func())

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func lansetMixer(b *testing.B) mixer {
	ctx, secret := sealed.NewContext([32]byte{}, 1, 1), sealed.Secret{1}
	ceremony := sealed.NewCeremony(ctx, make([][32]byte, 1))
	must(b, ceremony.AddPledge(0, ceremony.Pledge(secret, 0)))
	must(b, ceremony.AddPart(0, ceremony.Part(secret, 0)))
	deck, _ := sealed.NewDeck(ceremony.Key(), cards).Shuffle(ctx, secret)
	return func() func() {
		_, message := deck.Shuffle(ctx, secret)
		return func() {
			_, err := deck.Verify(ctx, message)
			must(b, err)
		}
	}
}

// kyberMixer is Neff's shuffle on edwards25519. The nil generator selects
// kyber's fast fixed-base tables, and unlike lanset it is not made to encode or
// decode the cards.
func kyberMixer(b *testing.B) mixer {
	suite := edwards25519.NewBlakeSHA256Ed25519()
	random := suite.RandomStream()
	key := suite.Point().Pick(random)
	var x, y []kyber.Point
	for range cards {
		x, y = append(x, suite.Point().Pick(random)), append(y, suite.Point().Pick(random))
	}
	return func() func() {
		newX, newY, prover := shuffle.Shuffle(suite, nil, key, x, y, random)
		message, err := proof.HashProve(suite, "PairShuffle", prover)
		must(b, err)
		return func() {
			must(b, proof.HashVerify(suite, "PairShuffle", shuffle.Verifier(suite, nil, key, x, y, newX, newY), message))
		}
	}
}

// totals is the time spent so far, in milliseconds.
type totals struct{ prove, verify float64 }

func (t *totals) run(mix mixer) {
	start := time.Now()
	verify := mix()
	proved := time.Now()
	verify()
	t.prove += 1000 * proved.Sub(start).Seconds()
	t.verify += 1000 * time.Since(proved).Seconds()
}

// BenchmarkAgainstKyber takes turns between the two, so that a busy machine
// slows both alike.
func BenchmarkAgainstKyber(b *testing.B) {
	lanset, neff := lansetMixer(b), kyberMixer(b)
	var ours, theirs totals
	for b.Loop() {
		ours.run(lanset)
		theirs.run(neff)
	}
	n := float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.prove/n, "prove-ms")
	b.ReportMetric(ours.verify/n, "verify-ms")
	b.ReportMetric(theirs.prove/n, "kyber-prove-ms")
	b.ReportMetric(theirs.verify/n, "kyber-verify-ms")
	b.ReportMetric(theirs.prove/ours.prove, "prove-speedup")
	b.ReportMetric(theirs.verify/ours.verify, "verify-speedup")
}
