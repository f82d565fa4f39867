/*
 * One epoch of the protocol, for Spin: finality, and the Paxos that closes it.
 * .ci/model runs it, and docs/protocol.md says what it leaves out.
 *
 * Three peers take any step that is allowed, in any order, so every timeout is a
 * free choice. A peer that takes no more steps has crashed, or lost its link.
 *
 * -DEVENTS=n    events in all, at most two of each peer
 * -DBALLOTS=n   0, 1 or 2. Peer 0 owns ballot 1, and peer 1 ballot 2
 * -DNO_FREEZE, -DNO_OWN_COUNT, -DNO_ADOPTION, -DRESTART_UNFROZEN, -DNO_MAJORITY
 *               each put in one mistake, which must break an assertion
 */

#define PEERS  3
#define EACH   2
#define STAMPS 3

#define max(a, b) (((a) > (b)) -> (a) : (b))
#define has(set, peer) (((set) >> (peer)) & 1)
#define size(set) (has(set, 0) + has(set, 1) + has(set, 2))

#ifdef NO_MAJORITY
#define majority(set) (size(set) > 0)
#else
#define majority(set) (2 * size(set) > PEERS)
#endif

/* A count of events for each author. */
typedef Counts { byte n[PEERS] };

/* The chains. Events go by stamp, and by author in a tie. */
typedef Chain { byte length; byte stamp[EACH] };
Chain chain[PEERS];
#define place(author, index) (chain[author].stamp[index] * PEERS + (author))
#define written (chain[0].length + chain[1].length + chain[2].length)

/* Each peer. */
byte last[PEERS];     /* the latest stamp that it has written or acknowledged */
Counts status[PEERS]; /* what it has acknowledged, and published */
bool frozen[PEERS];
byte restarted = PEERS; /* who has, if anyone */
byte promised[PEERS], accepted[PEERS];

/*
 * Each ballot. A status may be read however late, so the votes are sets of peers that
 * only grow. A value goes by the ballot in which it was composed.
 */
typedef Ballot {
	byte free;      /* have promised it or a higher one, with nothing accepted */
	byte bound;     /* have promised it, with ballot 1's value accepted */
	byte acceptors;
	byte value;
	Counts cut      /* of the value that was composed here, if one was */
};
Ballot ballot[3];
#define owner(b) ((b) - 1)
byte decided;

/*
 * The reader stands for any peer or spectator that shows events as final. It has a
 * stale copy of each status, and holds only the events that those copies count: to
 * hold more could only make it wait.
 */
Counts seen[PEERS];
Counts final;
byte lastFinal;
#define held(author) max(seen[0].n[author], max(seen[1].n[author], seen[2].n[author]))

hidden byte i, j;

/* Whatever is final is in the decided cut. */
inline checkCut() {
	for (i : 0 .. PEERS - 1) {
		assert(decided == 0 || final.n[i] <= ballot[decided].cut.n[i])
	}
}

/*
 * A frozen peer may still write a claim, until it accepts a value or restarts. Its
 * statuses no longer count it.
 */
#define mayWrite(p) (!frozen[p] || restarted != p && accepted[p] == 0)

inline write(p, at) {
	d_step {
		written < EVENTS && chain[p].length < EACH && at > last[p] && mayWrite(p);
		chain[p].stamp[chain[p].length] = at;
		assert(place(p, chain[p].length) > lastFinal); /* nothing comes before a final event */
		chain[p].length++;
		last[p] = at;
#ifndef NO_OWN_COUNT
		status[p].n[p] = (frozen[p] -> status[p].n[p] : chain[p].length)
#endif
	}
}

inline acknowledge(p, author) {
	d_step {
		author != p && !frozen[p] && status[p].n[author] < chain[author].length;
		last[p] = max(last[p], chain[author].stamp[status[p].n[author]]);
		status[p].n[author]++
	}
}

/* The journal keeps events and votes, but not the clock. A frozen peer would only write less. */
inline restart(p) {
	d_step {
		restarted == PEERS && !frozen[p];
		restarted = p;
		last[p] = 0;
#ifndef RESTART_UNFROZEN
		frozen[p] = true
#endif
	}
}

/* The owner prepares a ballot by promising it, and the others follow. */
inline promise(p, b) {
	d_step {
		b <= BALLOTS && promised[p] < b && (p == owner(b) || promised[owner(b)] >= b);
		promised[p] = b;
#ifndef NO_FREEZE
		frozen[p] = true;
#endif
		if
		:: accepted[p] > 0 -> ballot[b].bound = ballot[b].bound | 1 << p
		:: else ->
			for (i : 1 .. b) {
				ballot[i].free = ballot[i].free | 1 << p
			}
		fi
	}
}

inline vote(p, b) {
	accepted[p] = b;
	ballot[b].acceptors = ballot[b].acceptors | 1 << p;
	if
	:: majority(ballot[b].acceptors) ->
		assert(decided == 0 || decided == ballot[b].value); /* one value is decided */
		decided = ballot[b].value;
		checkCut()
	:: else
	fi
}

/*
 * A value follows from the promises that it carries. Where two others can speak for a
 * chain, its author's own count is left aside.
 */
inline compose(b, promisers) {
	ballot[b].value = b;
	assert(2 * size(promisers) > PEERS); /* they are the next epoch's present, and stay a majority */
	for (i : 0 .. PEERS - 1) {
		for (j : 0 .. PEERS - 1) {
			if
			:: has(promisers, j) && (i != j || size(promisers) <= 2) ->
				ballot[b].cut.n[i] = max(ballot[b].cut.n[i], status[j].n[i])
			:: else
			fi
		}
	}
}

#define heard(b, set) (has(set, owner(b)) && majority(set) && ((set) & ~(ballot[b].free | ballot[b].bound)) == 0)

/* The owner proposes by accepting, once it has read the promises of some majority. */
inline propose(p, b, promisers) {
	d_step {
		p == owner(b) && promised[p] == b && accepted[p] < b && heard(b, promisers);
		if
#ifndef NO_ADOPTION
		:: (promisers & ballot[b].bound) != 0 -> ballot[b].value = ballot[1].value
		:: else -> compose(b, promisers)
#else
		:: compose(b, promisers)
#endif
		fi;
		vote(p, b)
	}
}

inline accept(p) {
	d_step {
		accepted[p] < promised[p] && ballot[promised[p]].value > 0;
		vote(p, promised[p])
	}
}

active [PEERS] proctype Peer() {
end:	do
	:: write(_pid, 1)
	:: write(_pid, 2)
	:: write(_pid, STAMPS)
	:: acknowledge(_pid, 0)
	:: acknowledge(_pid, 1)
	:: acknowledge(_pid, 2)
	:: restart(_pid)
	:: promise(_pid, 1)
	:: promise(_pid, 2)
	:: propose(_pid, promised[_pid], 7)                            /* from all */
	:: propose(_pid, promised[_pid], (7 - (1 << (_pid + 1) % 3)))  /* from all but one */
	:: propose(_pid, promised[_pid], (7 - (1 << (_pid + 2) % 3)))
	:: propose(_pid, promised[_pid], (1 << _pid))                  /* from itself alone */
	:: accept(_pid)
	od
}

inline read(p) {
	d_step {
		seen[p].n[0] != status[p].n[0] || seen[p].n[1] != status[p].n[1] || seen[p].n[2] != status[p].n[2];
		for (i : 0 .. PEERS - 1) {
			seen[p].n[i] = status[p].n[i]
		}
		skip
	}
}

#ifdef NO_OWN_COUNT
#define covers(p, author) (p == author || seen[p].n[author] > final.n[author])
#else
#define covers(p, author) (seen[p].n[author] > final.n[author])
#endif
#define next(author) place(author, final.n[author])
#define notAfter(author, other) (final.n[other] >= held(other) || next(author) <= next(other))

/* An event is final once every status covers it, and no earlier one is held. */
inline finalize(author) {
	d_step {
		covers(0, author) && covers(1, author) && covers(2, author) &&
		notAfter(author, 0) && notAfter(author, 1) && notAfter(author, 2);
		lastFinal = next(author);
		/*
		 * It is the earliest of all the events that anyone has written. So what any two
		 * readers show are prefixes of one order, and of each other.
		 */
		for (i : 0 .. PEERS - 1) {
			assert(final.n[i] == chain[i].length || next(i) >= lastFinal)
		}
		final.n[author]++;
		checkCut();
		skip
	}
}

active proctype Reader() {
end:	do
	:: read(0)
	:: read(1)
	:: read(2)
	:: finalize(0)
	:: finalize(1)
	:: finalize(2)
	od
}
