package sealed

import "slices"

// Key is a joint public key. Its secret x is f(0) for a polynomial f that
// nobody knows. Member m holds f(m+1), so as many members as f has terms can
// decrypt together, and fewer learn nothing.
type Key struct {
	terms     []*point   // f's coefficients, each times G; the first is Y
	publics   []*point   // by member: its share times G, worked out when first needed
	published []KeyShare // by members that have left

	// The same members tend to open many cards in a row.
	lastMembers []int
	lastWeights []*scalar
}

// KeyShare is one member's part of a Key's secret.
type KeyShare struct {
	member int
	x      *scalar
}

func (k *Key) y() *point { return k.terms[0] }

func (k *Key) public(member int) *point {
	if k.publics[member] == nil {
		k.publics[member] = evaluate(k.terms, member)
	}
	return k.publics[member]
}

// evaluate returns f(member+1)·G from f's coefficients times G (Feldman).
func evaluate(terms []*point, member int) *point {
	return publicSum(powers(member, len(terms)), terms)
}

// powers returns the first n powers of member+1.
func powers(member, n int) []*scalar {
	at := number(member + 1)
	values := []*scalar{one}
	for len(values) < n {
		values = append(values, times(values[len(values)-1], at))
	}
	return values
}

// lagrange returns the weights that turn these members' values of f into f(0).
func (k *Key) lagrange(members []int) []*scalar {
	if slices.Equal(members, k.lastMembers) {
		return k.lastWeights
	}
	weights := make([]*scalar, len(members))
	for i, m := range members {
		above, below := one, one
		for _, other := range members {
			if other != m {
				above = times(above, number(other+1))
				below = times(below, minus(number(other), number(m)))
			}
		}
		weights[i] = times(above, new(scalar).Invert(below))
	}
	k.lastMembers, k.lastWeights = slices.Clone(members), weights
	return weights
}
