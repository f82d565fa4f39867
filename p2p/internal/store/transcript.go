package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"lanset/consensus"
)

// To write all of a transcript after each game would cost the square of an evening's
// length, and to add to it in place would let a power cut tear it. So two files take
// turns: a hidden spare, which is one save behind, is brought up to date and swapped in.

// written is what we last left in one of those files.
type written struct {
	mark consensus.Mark
	info fs.FileInfo
}

func (s *Slot) sparePath() string { return filepath.Join(s.dir, gamesDir, "."+s.name+".spare") }

// SaveTranscript brings this session's transcript up to date, and returns its path. It
// takes [consensus.Replica.TranscriptAfter].
func (s *Slot) SaveTranscript(after func(consensus.Mark) (consensus.Tail, error)) (string, error) {
	dir, spare := filepath.Join(s.dir, gamesDir), s.sparePath()
	path, old := filepath.Join(dir, s.name+transcriptExt), spare+"-old"
	next, err := s.spare.extend(spare, after)
	if err == nil {
		os.Remove(old)
		_ = os.Link(path, old) // a file system with no links gets the whole transcript each time
		// Windows refuses a rename while a reader holds the file, so robustio retries.
		err = robustio.Rename(spare, path)
	}
	if err != nil {
		os.Remove(spare)
		os.Remove(old)
		return "", fmt.Errorf("cannot save the transcript in %s: %w", dir, reason(err))
	}
	_ = os.Rename(old, spare)
	s.transcript, s.spare = next, s.transcript
	syncDir(dir) // the journal may be removed next
	return path, nil
}

// extend writes what a file lacks, or makes a new one if it is not as we left it.
func (w written) extend(path string, after func(consensus.Mark) (consensus.Tail, error)) (written, error) {
	info, err := os.Stat(path)
	same := err == nil && os.SameFile(info, w.info)
	if !same || info.Size() != w.info.Size() || !info.ModTime().Equal(w.info.ModTime()) {
		os.Remove(path)
		w = written{}
	}
	tail, err := after(w.mark)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return w, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return w, err
	}
	_, err = file.WriteAt(tail.Data, tail.At)
	err = errors.Join(err, file.Truncate(tail.At+int64(len(tail.Data))), file.Sync())
	info, _ = file.Stat() // with none, the next save starts afresh
	return written{tail.Mark, info}, errors.Join(err, file.Close())
}
