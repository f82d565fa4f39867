package consensus

import (
	"slices"
)

// gather has a peer start a ballot and collect the promises of all who are up, but
// propose nothing by itself.
func (m *room) gather(p *tester) {
	m.t.Helper()
	p.closer.voter.Voters = 1000
	p.prepare()
	m.until("all have promised", func() bool {
		return !slices.ContainsFunc(m.peers, func(other *tester) bool {
			return !other.down && other.present() && !p.closer.promised(other.ledger.self)
		})
	})
}
