package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
)

// cacheVersion must grow whenever played, or the way it is worked out, changes.
const cacheVersion = 4

// maxCache, in bytes, holds some twenty thousand games.
const maxCache = 32 << 20

// A cache holds the games of sound transcripts, by the SHA-256 of their bytes.
// Its file is a line with the version and a checksum, and then JSON.
type cache map[string][]played

func cacheHeader(body []byte) []byte {
	return fmt.Appendf(nil, "lanset history cache %d %x\n", cacheVersion, sha256.Sum256(body))
}

// readCache returns an empty cache for a file that is missing, too large, damaged
// or of another version. It is then written afresh.
func readCache(path string) cache {
	data, _ := smallfile.Read(path, maxCache)
	return decodeCache(data)
}

func decodeCache(data []byte) cache {
	_, body, _ := bytes.Cut(data, []byte("\n"))
	var c cache
	if !bytes.HasPrefix(data, cacheHeader(body)) || json.Unmarshal(body, &c) != nil || c == nil {
		return cache{}
	}
	return c
}

// writeCache may fail in silence: the next Load is then only slower.
func writeCache(path string, c cache) {
	if body, err := json.Marshal(c); err == nil {
		_ = atomicfile.Write(path, append(cacheHeader(body), body...))
	}
}
