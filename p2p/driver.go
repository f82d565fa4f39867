package p2p

import (
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/p2p/node"
)

// options are what a driver starts with.
type options struct {
	session *Session
	cfg     Config
	rules   engine.Rules // of a table that we open
	bots    []engine.Level
	mustSit bool // a table that has no seat for us is a failure, whatever it has to show
}

// driver runs a table of Set on a node. Only the node's goroutine touches it.
type driver struct {
	options

	table    *table.Table
	resumed  bool
	changes  uint64 // beside the table's
	snapshot table.Snapshot
	backlog  int
	actions  int  // taken from the session since the last Publish
	agreed   bool // to carry on, in this pause
	lab      table.Lab

	proved, newsCount int // as of the latest frame
	proof             *proof
}

// proof is the table at the step that proved a game.
type proof struct {
	view      engine.View
	step      int
	hash      [32]byte
	newsCount int
}

// reset starts afresh, and returns the config for a table.
func (d *driver) reset(c consensus.Config) table.Config {
	*d = driver{options: d.options}
	return table.Config{Name: c.Name, Secret: c.Secret, Disk: c.Disk, Bot: d.cfg.Bot, Stay: d.cfg.Stay, OnFrame: d.noteFrame}
}

func (d *driver) adopt(t *table.Table, err error) (*consensus.Replica, error) {
	if err != nil {
		return nil, err
	}
	d.table, d.backlog = t, d.newsCount
	return t.Replica(), nil
}

func (d *driver) Open(c consensus.Config, name string) (*consensus.Replica, error) {
	return d.adopt(table.Open(d.reset(c), name, d.rules, d.bots))
}

func (d *driver) Join(c consensus.Config, id consensus.ID, via consensus.Key, watch bool) (*consensus.Replica, error) {
	return d.adopt(table.Join(d.reset(c), id, via, watch))
}

func (d *driver) Resume(c consensus.Config) (*consensus.Replica, error) {
	cfg := d.reset(c)
	d.resumed = true
	return d.adopt(table.Resume(cfg))
}

func (d *driver) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	return d.table.Flush(now)
}

func (d *driver) Version() uint64 { return d.table.Version() + d.changes }

func (d *driver) do(now time.Duration, intent table.Intent) {
	d.table.Do(now, intent)
	d.changes++
}

func (d *driver) Progress(now time.Duration) node.Progress {
	s := d.table.Snapshot(now)
	if d.resumed && !d.mustSit && !s.Ready && s.View.Phase == engine.Over && s.Err != nil && s.Link.Halted == nil {
		// There is no seat to get back, but there is a result to show and to save.
		s.Ready, s.Err = true, nil
	}
	if s.Ready && !d.snapshot.Ready && (!d.resumed || d.mustSit) {
		d.backlog = s.NewsCount
	}
	d.snapshot = s

	p := node.Progress{
		Link: s.Link, Ready: s.Ready, Err: s.Err, Pending: len(s.Pending) > 0,
		Game: s.View.Game, Phase: node.Playing, Name: s.Table, Mode: string(s.View.Next.Mode),
	}
	if s.View.Phase == engine.Lobby || s.View.Phase == engine.Over {
		p.Phase = node.Phase(s.View.Phase)
	}
	if s.View.You >= 0 {
		p.Player = s.View.Seats[s.View.You].Name
	}
	for _, seat := range s.View.Seats {
		if !seat.Removed && seat.Status <= game.Away {
			p.Seats++
		}
	}
	return p
}

func (d *driver) Publish(now time.Duration, status node.Status) {
	s := d.snapshot
	s.Addr, s.Locked, s.Saved, s.Warning, s.Lab = status.Addr, status.Locked, status.Saved, status.Warning, table.Lab(status.Faults)
	s.Backlog, s.Outcome = d.backlog, d.outcome(s)
	d.session.publish(published{s, now, status.Ended}, d.actions)
	d.actions = 0
	if status.Ended {
		return
	}
	if s.Lab != d.lab {
		d.lab = s.Lab
		d.do(now, table.Intent{Lab: new(s.Lab)})
	}
	// Carrying on without a majority takes everyone within reach, and a bot has
	// nobody to ask. So it agrees once somebody else wants to.
	wanted := slices.ContainsFunc(s.Link.Peers, func(p consensus.PeerInfo) bool { return p.CarriesOn })
	if len(s.Link.Waiting) == 0 {
		d.agreed = false
	} else if d.cfg.Bot != "" && wanted && !d.agreed {
		d.agreed = true
		d.do(now, table.Intent{CarryOn: true})
	}
}

// noteFrame sees every step, where snapshots skip those that come in one batch.
func (d *driver) noteFrame(f table.Frame) {
	d.newsCount += len(f.News)
	if f.Step.Peer >= 0 || f.Match.Finished() == d.proved {
		return
	}
	d.proved, d.proof = f.Match.Finished(), nil
	if d.snapshot.Ready {
		d.proof = &proof{f.Match.View(d.snapshot.View.You, nil), f.Step.Number, f.Step.Hash, d.newsCount}
	}
}

func (d *driver) outcome(s table.Snapshot) *table.Snapshot {
	p := d.proof
	if p == nil || s.Saved == "" || p.view.Game != s.View.Game || s.View.Phase != engine.Over {
		return nil
	}
	s.View, s.Link.Step, s.Link.Hash, s.Link.Waiting = p.view, p.step, p.hash, nil
	s.News, s.NewsCount = s.News[:max(len(s.News)-(s.NewsCount-p.newsCount), 0)], p.newsCount
	return &s
}
