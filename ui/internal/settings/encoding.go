package settings

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// encodingOf tells how an editor saved a file, so that it is saved that way again.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) && utf8.Valid(data):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	// TOML starts with an ASCII character, so a zero beside it means UTF-16.
	case len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return unicode.UTF8
	default:
		return charmap.Windows1252 // what Notepad calls ANSI
	}
}

// decode returns a file's text. It refuses text that would not be written back
// byte for byte, since saving would then lose something.
func decode(data []byte) (string, encoding.Encoding, error) {
	enc := encodingOf(data)
	text, err := enc.NewDecoder().Bytes(data)
	if err == nil {
		if again, err := enc.NewEncoder().Bytes(text); err == nil && bytes.Equal(again, data) {
			return string(text), enc, nil
		}
	}
	return "", nil, errors.New("its text encoding is unknown; save it as UTF-8")
}
