package sim

import (
	"math/rand/v2"
	"time"
)

// WiFi is one way for a wireless network to be bad.
type WiFi struct {
	Name string
	Loss float64 // the share of packets that is lost all the time
	// Each machine loses everything for 0.1 to 0.4 s about every Bursts, and has its
	// packets held up for 0.5 to 2 s about every Spikes. Zero means never.
	Bursts, Spikes time.Duration
	// Rate is how many packets a second the one shared channel carries, or 0 for any.
	Rate int
}

// WiFis lists the networks that the simulator and the benchmark play on.
func WiFis() []WiFi {
	return []WiFi{
		{Name: "clean"},
		{Name: "30% loss", Loss: 0.3},
		{Name: "bursts of loss", Bursts: 10 * time.Second},
		{Name: "delay spikes", Spikes: 30 * time.Second},
		{Name: "1,000 packets a second", Rate: 1000},
		{Name: "party", Loss: 0.02, Bursts: 10 * time.Second, Spikes: 30 * time.Second, Rate: 2000},
	}
}

// maxQueue is how long a packet may wait for the channel before it is dropped.
const maxQueue = 500 * time.Millisecond

// Air decides the fate of each packet on a WiFi. It is not safe for concurrent use.
type Air struct {
	wifi           WiFi
	random         *rand.Rand
	bursts, spikes map[int]episode // by machine: the one under way, or the next
	busyUntil      time.Duration
}

type episode struct{ from, until time.Duration }

// NewAir returns the channel of a network. The seed sets its luck.
func NewAir(wifi WiFi, seed uint64) *Air {
	return &Air{wifi: wifi, random: rand.New(rand.NewPCG(seed, 1)), bursts: map[int]episode{}, spikes: map[int]episode{}}
}

// Carry says whether a packet between two machines is lost, and if not, how much
// longer than usual it takes. The time must never go back.
func (a *Air) Carry(now time.Duration, from, to int) (delay time.Duration, lost bool) {
	if a.wifi.Rate > 0 {
		if delay = max(a.busyUntil-now, 0); delay > maxQueue {
			return 0, true
		}
		a.busyUntil = now + delay + time.Second/time.Duration(a.wifi.Rate)
	}
	lost = a.random.Float64() < a.wifi.Loss
	for _, machine := range [...]int{from, to} {
		lost = a.left(a.bursts, machine, now, a.wifi.Bursts, 100*time.Millisecond) > 0 || lost
		delay = max(delay, a.left(a.spikes, machine, now, a.wifi.Spikes, 500*time.Millisecond))
	}
	return delay, lost
}

// left returns what is left of a machine's episode, if it is in one. They come at
// random, and last from the shortest time to four times that.
func (a *Air) left(episodes map[int]episode, machine int, now, every, shortest time.Duration) time.Duration {
	e, ok := episodes[machine]
	if every > 0 && (!ok || now >= e.until) {
		e.from = now + time.Duration(a.random.ExpFloat64()*float64(every))
		e.until = e.from + shortest + time.Duration(a.random.Int64N(int64(3*shortest)))
		episodes[machine] = e
	}
	if now < e.from {
		return 0
	}
	return max(e.until-now, 0)
}
