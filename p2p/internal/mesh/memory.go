package mesh

import (
	"net/netip"

	"lanset/consensus"
)

// Memory is what a peer needs to find the others again after a restart.
type Memory struct {
	Port    uint16         `json:"port"`
	Addr    netip.AddrPort `json:"addr,omitzero"` // our own
	Counter uint64         `json:"counter"`
	Peers   []Remembered   `json:"peers"`
}

// Remembered is where one member was.
type Remembered struct {
	Key    []byte           `json:"key"`
	Addrs  []netip.AddrPort `json:"addrs"`
	Record []byte           `json:"record,omitempty"` // signed by that member
}

// Memory returns what to save.
func (m *Mesh) Memory() Memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	memory := Memory{Port: m.bound.Port(), Addr: m.router.own.Addrs[0], Counter: m.router.own.Counter}
	for _, p := range m.router.peers {
		if !p.member {
			continue
		}
		one := Remembered{Key: p.key[:], Addrs: p.candidates()}
		if p.record.Counter > 0 {
			one.Record = encode(p.record)
		}
		memory.Peers = append(memory.Peers, one)
	}
	return memory
}

// recall skips whatever does not check out: the peers will say where they are.
func (r *router) recall(peers []Remembered) {
	for _, one := range peers {
		if len(one.Key) != len(consensus.Key{}) {
			continue
		}
		p := r.add(consensus.Key(one.Key))
		if p == nil {
			continue
		}
		p.member = true
		p.hint(one.Addrs)
		var rec record
		if decoder.Unmarshal(one.Record, &rec) == nil && rec.Key == p.key && r.validRecord(rec) {
			p.record = rec
		}
	}
}
