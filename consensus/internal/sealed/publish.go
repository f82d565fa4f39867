package sealed

// A member that leaves for good may publish its share. It then counts towards every
// lock, so that one member fewer is needed to open a card.

// Publish returns a share as a message for AddPublished.
func (s *KeyShare) Publish() []byte { return encode(nil, s.x) }

// AddPublished checks a member's published share, and keeps it.
func (k *Key) AddPublished(member int, data []byte) error {
	r := reader{data: data}
	x := r.scalar()
	if err := r.finish(equal(mulG(x), k.public(member))); err != nil {
		return err
	}
	k.published = append(k.published, KeyShare{member, x})
	return nil
}

// AddPublished gives a lock the decryption shares that anybody can work out.
func (l *Lock) AddPublished() {
	for _, share := range l.key.published {
		if l.Needs(share.member) {
			l.members, l.shares = append(l.members, share.member), append(l.shares, mul(share.x, l.base))
		}
	}
}
