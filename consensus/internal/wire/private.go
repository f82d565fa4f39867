package wire

// The records in this file stand only in a peer's own journal.

// Identity is a journal's first record.
type Identity struct {
	_      struct{} `cbor:",toarray"`
	Secret [32]byte
	Name   string
	Watch  bool
	// The table that was joined and the member it was joined through.
	Table Hash
	Via   Key
}

// Boot counts restarts, so that status versions never go back.
type Boot struct {
	_ struct{} `cbor:",toarray"`
}

// Vote is a peer's Paxos state in the epoch that is open.
type Vote struct {
	_                  struct{} `cbor:",toarray"`
	Promised, Accepted uint64
	Value              Item
}

// Final counts the open epoch's events that have been shown as final.
type Final struct {
	_     struct{} `cbor:",toarray"`
	Count int
}

func (*Identity) kind() Kind { return KindIdentity }
func (*Boot) kind() Kind     { return KindBoot }
func (*Vote) kind() Kind     { return KindVote }
func (*Final) kind() Kind    { return KindFinal }

func (i *Identity) valid() bool { return len(i.Name) <= MaxName }
func (*Boot) valid() bool       { return true }
func (*Vote) valid() bool       { return true }
func (f *Final) valid() bool    { return natural(f.Count) }
