package classroom

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lanset/internal/atomicfile"
)

// A pupil offers each saved transcript until the room has settled it. The room asks
// for one window of pieces at a time, and asks again at each report until it has them.
const (
	pieceSize     = 900 // bytes: with its signature, a piece fits a packet
	windowSize    = 16 * pieceSize
	maxTranscript = 8 << 20
)

// handInWait is how long a pupil who leaves, or a room that is dismissed, waits for
// the transcript of a game that has just ended.
const handInWait = 5 * time.Second

// await returns once a condition holds, or after limit.
func await(limit time.Duration, met func() bool) {
	for began := time.Now(); !met() && time.Since(began) < limit; {
		time.Sleep(reportGap)
	}
}

// collected reports whether the room has the transcript of each game just ended.
func (r *Room) collected() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.state.Roll.tables(func(g *group) bool { return g.finished() && g.Games[len(g.Games)-1].Source == reported })) == 0
}

// offer names a transcript that a pupil has.
type offer struct {
	Serial int `cbor:"1,keyasint" json:"serial"` // the table's
	Games  int `cbor:"2,keyasint" json:"games"`
	Size   int `cbor:"3,keyasint" json:"size"`
}

// piece is part of the transcript on offer.
type piece struct {
	Of     offer  `cbor:"1,keyasint"`
	Offset int    `cbor:"2,keyasint"`
	Data   []byte `cbor:"3,keyasint"`
}

// fetch is the room's answer to an offer.
type fetch struct {
	Of      offer `cbor:"1,keyasint"`
	From    int   `cbor:"2,keyasint"` // where the window that it lacks begins
	Settled bool  `cbor:"3,keyasint"`
}

// upload is a transcript on its way from one pupil.
type upload struct {
	fetch
	data   []byte         // the windows that are whole
	window map[int][]byte // by offset
}

// add takes a piece, and reports whether it was the last.
func (u *upload) add(p piece) (whole bool) {
	end := min(u.From+windowSize, u.Of.Size)
	fits := p.Offset >= u.From && p.Offset < end && p.Offset%pieceSize == 0 && len(p.Data) == min(pieceSize, end-p.Offset)
	if u.Settled || p.Of != u.Of || !fits {
		return false
	}
	if u.window[p.Offset] = p.Data; len(u.window)*pieceSize < end-u.From {
		return false
	}
	for ; u.From < end; u.From = len(u.data) {
		u.data = append(u.data, u.window[u.From]...)
	}
	clear(u.window)
	return u.From == u.Of.Size
}

// collect takes a pupil's offer or piece. The caller holds r.mu.
func (r *Room) collect(e *entry, rep report) {
	if rep.Offer != nil && (e.upload == nil || e.upload.Of != *rep.Offer) {
		e.upload = &upload{fetch: fetch{Of: *rep.Offer}, window: map[int][]byte{}}
	}
	u := e.upload
	if u == nil || u.Settled || u.checking() {
		return
	}
	g := r.state.Roll.seatedAt(e, u.Of.Serial)
	if g == nil || !g.needs(u.Of.Games) {
		u.Settled, u.data = true, nil
	} else if rep.Piece != nil && u.add(*rep.Piece) {
		r.checks.Go(func() { r.check(g, u) })
	}
}

func (u *upload) checking() bool { return u.From == u.Of.Size }

// check verifies a transcript, one at a time and apart from the room's goroutine,
// since it takes a while. It keeps one that tells the room something new.
func (r *Room) check(g *group, u *upload) {
	r.checking.Lock()
	defer r.checking.Unlock()
	r.mu.Lock()
	needed := g.needs(u.Of.Games)
	r.mu.Unlock()
	var p proof
	var fault error
	if needed {
		p, fault = readProof(u.data)
	}
	_ = r.command(func(roll *roll) error {
		if needed && fault == nil && roll.prove(g, p) {
			r.keepTranscript(g, u.data)
		}
		u.Settled, u.data = true, nil
		return nil
	})
}

// keepTranscript writes one file for each table, numbered in the order of opening.
func (r *Room) keepTranscript(g *group, data []byte) {
	path := filepath.Join(r.lessonStem(), fmt.Sprintf("%03d-table-%d.lanset", g.Serial, g.Number))
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		r.lost = fmt.Sprintf("A transcript was verified, but not saved: %v", err)
	}
}

// pieces cuts out the window that the room asks for.
func pieces(transcript []byte, want fetch) (list []piece) {
	if want.From < 0 || want.From >= len(transcript) {
		return nil
	}
	for data := range slices.Chunk(transcript[want.From:min(want.From+windowSize, len(transcript))], pieceSize) {
		list = append(list, piece{Of: want.Of, Offset: want.From + len(list)*pieceSize, Data: data})
	}
	return list
}
