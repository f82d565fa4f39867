package wire

// Blame names a peer that was sent away for an offence, in a file of protocol 1 or 2.
type Blame struct {
	_       struct{} `cbor:",toarray"`
	Peer    int
	Offence uint8
}

// Backdating is the last of the offences, which count from 1.
const Backdating = 5

func validBlames(blames []Blame) bool {
	for _, blame := range blames {
		if !natural(blame.Peer) || blame.Offence == 0 || blame.Offence > Backdating {
			return false
		}
	}
	return len(blames) <= MaxActive
}
