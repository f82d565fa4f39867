package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
)

// cacheVersion must grow whenever Game, or the way it is worked out, changes.
const cacheVersion = 4

// maxCache, in bytes, holds some twenty thousand games.
const maxCache = 32 << 20

// A cache holds the games of sound transcripts, by the SHA-256 of their bytes.
// Its file is a line with the version and a checksum, and then a gob.
type cache map[[sha256.Size]byte][]Game

func cacheHeader(body []byte) []byte {
	return fmt.Appendf(nil, "lanset history cache %d %x\n", cacheVersion, sha256.Sum256(body))
}

// readCache returns nothing for a file that is missing, too large, damaged or of
// another version. It is then written afresh.
func readCache(path string) (c cache) {
	data, _ := smallfile.Read(path, maxCache)
	_, body, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.HasPrefix(data, cacheHeader(body)) || gob.NewDecoder(bytes.NewReader(body)).Decode(&c) != nil {
		return nil
	}
	return c
}

// writeCache may fail in silence: the next Load is then only slower.
func writeCache(path string, c cache) {
	var body bytes.Buffer
	if gob.NewEncoder(&body).Encode(c) == nil {
		_ = atomicfile.Write(path, append(cacheHeader(body.Bytes()), body.Bytes()...))
	}
}
