package deal

// Links returns the link that a dealing event reveals and the commitment that it
// makes, for traces. Either is nil if it has none. Any bytes will do.
func Links(body []byte) (link, commitment []byte) {
	switch m, _ := parse(body); {
	case m.kind == kindCommit && len(m.payload) == linkSize:
		return nil, m.payload
	case m.kind == kindReveal && len(m.payload) == 2*linkSize:
		return m.payload[:linkSize], m.payload[linkSize:]
	}
	return nil, nil
}
