package sealed

import "slices"

// Ceremony makes a Key with no trusted dealer. Each member picks a polynomial,
// and the key's polynomial is their sum. It has three steps, and no member may
// start one until all have finished the one before:
//
//  1. Pledge: the hash of the polynomial's public terms, so that nobody can fit
//     theirs to the others', and a channel key E = eG.
//  2. Part: those terms, and the polynomial's value for each member, encrypted
//     under the two members' Diffie-Hellman secret.
//  3. Share: each member adds up its values, or complains of a bad one.
type Ceremony struct {
	ctx     Context
	members []member
}

type member struct {
	ctx     Context
	pledge  Context
	channel *point
	terms   []*point
	values  []*scalar // by receiver, encrypted
}

// NewCeremony starts a key for the members with these public keys, a majority
// of whom will be able to decrypt. A context must never serve two ceremonies.
func NewCeremony(ctx Context, members [][32]byte) *Ceremony {
	c := &Ceremony{ctx: ctx.with("ceremony")}
	for _, key := range members {
		c.ctx = c.ctx.with("member", key[:])
	}
	for m := range members {
		c.members = append(c.members, member{ctx: c.ctx.with("index", counter(uint64(m)))})
	}
	return c
}

// Threshold is how many members it will take to open a card.
func (c *Ceremony) Threshold() int { return len(c.members)/2 + 1 }

// secrets returns a member's channel secret and its polynomial.
func (c *Ceremony) secrets(secret Secret, me int) (e *scalar, f []*scalar) {
	dice := c.members[me].ctx.with("secrets", secret[:]).dice()
	return dice.scalar(), list(c.Threshold(), dice.scalar)
}

func encodeTerms(f []*scalar) []byte {
	var data []byte
	for _, coefficient := range f {
		data = encode(data, mulG(coefficient))
	}
	return data
}

// Pledge returns a member's first message.
func (c *Ceremony) Pledge(secret Secret, me int) []byte {
	ctx := c.members[me].ctx
	e, f := c.secrets(secret, me)
	pledge, channel := ctx.with("pledge", encodeTerms(f)), mulG(e)
	// Without this proof a member could copy another's channel key, provoke a
	// complaint, and so have a third member publish what those two share.
	return prove(ctx.with("channel"), e, pair{generator, channel}).appendTo(encode(pledge[:], channel))
}

// AddPledge checks and keeps a member's first message.
func (c *Ceremony) AddPledge(from int, data []byte) error {
	m, r := &c.members[from], reader{data: data}
	pledge, channel, pr := Context(r.word()), r.point(), r.proof()
	if err := r.finish(pr.holds(m.ctx.with("channel"), pair{generator, channel})); err != nil {
		return err
	}
	m.pledge, m.channel = pledge, channel
	return nil
}

// pad is the one-time pad on the value that one member sends another.
func (c *Ceremony) pad(from, to int, shared *point) *scalar {
	return c.members[from].ctx.with("pad", counter(uint64(to)), shared.Encode(nil)).dice().scalar()
}

// Part returns a member's second message.
func (c *Ceremony) Part(secret Secret, me int) []byte {
	e, f := c.secrets(secret, me)
	data := encodeTerms(f)
	for to, receiver := range c.members {
		value := dot(f, powers(to, len(f)))
		data = encode(data, plus(value, c.pad(me, to, mul(e, receiver.channel))))
	}
	return prove(c.members[me].ctx.with("part"), f[0], pair{generator, mulG(f[0])}).appendTo(data)
}

// AddPart checks and keeps a member's second message. Only their receivers can
// check the values in it.
func (c *Ceremony) AddPart(from int, data []byte) error {
	m, r := &c.members[from], reader{data: data}
	terms := list(c.Threshold(), r.point)
	pledge := m.ctx.with("pledge", r.seen())
	values, pr := list(len(c.members), r.scalar), r.proof()
	if err := r.finish(pledge == m.pledge && pr.holds(m.ctx.with("part"), pair{generator, terms[0]})); err != nil {
		return err
	}
	m.terms, m.values = terms, values
	return nil
}

// Key returns the joint key, once every part is in.
func (c *Ceremony) Key() *Key {
	terms := slices.Repeat([]*point{identity}, c.Threshold())
	for _, m := range c.members {
		for i, term := range m.terms {
			terms[i] = add(terms[i], term)
		}
	}
	return &Key{terms: terms, publics: make([]*point, len(c.members))}
}

func (c *Ceremony) value(from, to int, shared *point) *scalar {
	return minus(c.members[from].values[to], c.pad(from, to, shared))
}

func (c *Ceremony) fair(from, to int, shared *point) bool {
	return equal(mulG(c.value(from, to, shared)), evaluate(c.members[from].terms, to))
}

// Share returns a member's share of the key or, if it was sent a bad value, a
// complaint for Judge.
func (c *Ceremony) Share(secret Secret, me int) (share *KeyShare, complaint []byte) {
	e, _ := c.secrets(secret, me)
	x := zero
	for from, m := range c.members {
		x = plus(x, c.value(from, me, mul(e, m.channel)))
	}
	// Only the sum matters, so the values are checked singly only if it is wrong.
	if !equal(mulG(x), c.Key().public(me)) {
		for from, m := range c.members {
			if !c.fair(from, me, mul(e, m.channel)) {
				return nil, c.complain(e, me, from)
			}
		}
	}
	return &KeyShare{me, x}, nil
}

// complain publishes two members' Diffie-Hellman secret. One of the two is a
// cheat, who knew all that it opens.
func (c *Ceremony) complain(e *scalar, me, accused int) []byte {
	shared := mul(e, c.members[accused].channel)
	pr := prove(c.members[me].ctx.with("complaint"), e, c.channelPairs(me, accused, shared)...)
	return pr.appendTo(encode(encode(nil, number(accused)), shared))
}

func (c *Ceremony) channelPairs(accuser, accused int, shared *point) []pair {
	return []pair{{generator, c.members[accuser].channel}, {c.members[accused].channel, shared}}
}

// Judge returns the member that a complaint shows to have sent a bad value. An
// error means that the complaint itself is false.
func (c *Ceremony) Judge(accuser int, complaint []byte) (int, error) {
	r := reader{data: complaint}
	name, shared, pr := r.scalar(), r.point(), r.proof()
	for accused := range c.members {
		if number(accused).Equal(name) == 1 &&
			pr.holds(c.members[accuser].ctx.with("complaint"), c.channelPairs(accuser, accused, shared)...) &&
			!c.fair(accused, accuser, shared) {
			return accused, r.finish(true)
		}
	}
	return 0, r.finish(false)
}
