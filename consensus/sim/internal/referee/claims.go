package referee

import (
	"cmp"
	"math"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/game"
)

const (
	// hair is what a reaction may be off by, since screens and programs take a moment.
	hair = 10 * time.Millisecond
	// clearly is more than a person's link takes while all is well.
	clearly = 400 * time.Millisecond
)

// attempt is a call or a claim, as the table judged it.
type attempt struct {
	engine.News
	who      string
	deed     Deed
	known    bool          // there is a deed: bots and cheats are not watched
	play, at time.Duration // when it was judged
	view     engine.View   // before that
	delay    time.Duration // that it was made to wait
}

func (a attempt) isCall() bool { return len(a.Cards) == 0 }

// checkMoves takes the step's verdicts in order.
func (r *referee) checkMoves() {
	step, answered := r.step, false
	for _, news := range step.News {
		switch {
		case news.Kind == engine.Timeout:
			r.checkTimeout(person(news.Name), news.Seat)
		case news.Event == engine.Called, news.Kind == engine.Won, news.Kind == engine.Wrong, news.Kind == engine.Late:
			r.checkVerdict(r.attempt(news))
		case news.Event == engine.Delayed:
			a := r.attempt(news)
			a.delay, r.game.of(a.who).waiting = delay(r.before, news.Seat), &a
		default:
			continue
		}
		answered = answered || news.Seat == step.Seat
	}
	ignored := !answered && step.Action.Verb == engine.DoClaim && step.Seat < len(r.before.Seats)
	if ignored && len(step.Action.Cards) == r.before.Pick && r.before.Seats[step.Seat].DelayedUntil == 0 {
		name := r.before.Seats[step.Seat].Name
		a := r.attempt(engine.News{At: r.clock, Seat: step.Seat, Name: name, Cards: step.Action.Cards})
		moved := r.Outages[a.who].Touch(min(a.deed.At, a.at-noticed), a.at) // perhaps to another laptop
		r.require(!a.known || moved || r.lateness(a) != never, verdicts, "%s's claim of %v was ignored", a.who, a.Cards)
	}
}

// attempt finds the deed behind a verdict.
func (r *referee) attempt(news engine.News) attempt {
	a := attempt{News: news, who: person(news.Name), play: r.play - max(r.clock-news.At, 0), at: r.step.At, view: r.before}
	if p := r.game.of(a.who); p.waiting != nil && slices.Equal(p.waiting.Cards, a.Cards) && news.Event != engine.Delayed {
		a.deed, a.known, a.delay, p.waiting = p.waiting.deed, p.waiting.known, p.waiting.delay, nil
		return a
	}
	for _, deed := range r.Deeds {
		same := deed.Verb == engine.DoClaim && !a.isCall() && among(a.Cards, deed.Cards) ||
			deed.Verb == engine.DoCall && a.isCall()
		// A move that is made the instant its cards appear may bear the race before.
		inRace := deed.Race <= r.step.Race || !a.known && deed.Race <= r.before.Race
		if same && inRace && deed.By == a.who && deed.By != r.Cheat && deed.At <= a.at {
			a.deed, a.known = deed, true
		}
	}
	return a
}

// lateness is whether the rules call an attempt late, as far as the facts can tell.
type lateness int

const (
	never lateness = iota
	perhaps
	surely
)

func (r *referee) lateness(a attempt) lateness {
	v, g, p := r.before, r.game, r.game.of(a.who)
	seat := v.Seats[a.Seat]
	// A timer may have run out in this very step.
	heldByOther := v.Caller != engine.NoSeat && v.Caller != a.Seat
	held := heldByOther && a.play+hair < g.call.play+v.Rules.CallTime && !r.step.Epoch
	rung := v.Rules.Mode == engine.Party &&
		(r.after.Phase == engine.Reveal || a.play+a.delay+hair >= g.dealtAt+v.Rules.BoardTime)
	// A claim that a pause met during its delay goes on with the game.
	paused := v.Phase == engine.Paused && (a.delay == 0 || r.after.Phase == engine.Paused)
	barred := !running(v) || paused || v.Phase == engine.Reveal || seat.Dead || seat.Forfeits > 0 ||
		seat.SittingOut || seat.Status != game.Present && a.delay == 0
	// An attempt is stale if it was made before its player had seen some race.
	seenBy := g.firstRace
	if a.isCall() || len(v.Chain) > 0 && shared(a.Cards, v.Chain) != len(a.Cards)/2 {
		seenBy = max(seenBy, g.win.view.Race+1)
	}
	stale := a.known && a.deed.Race < seenBy
	// A machine whose clock jumps cannot tell that its screen is still behind, and a
	// changed program can make its guest's move again.
	skewed := r.Skews.Touch(a.deed.At-a.deed.Reaction, a.at)
	restamped := skewed || r.servedByCheat(seat)
	// A puzzle that is given up takes its sets with it.
	givenUp := a.isCall() && (v.ToFind > 0 && a.deed.Race < v.Race || shared(v.Board, v.Board) == 0)
	// A claim that waited, a clock that jumped or a vote that ran out may have ended the board in this very step.
	voting := slices.ContainsFunc(v.Votes, func(vote engine.Vote) bool { return vote.Verb == engine.DoNoSet })
	swept := (a.delay > 0 || g.win.at == a.at || skewed || voting) && !among(a.Cards, r.after.Board)
	// Tactical's startup has one winner, even of two sets with no card in common.
	startupWon := g.win.view.Startup && a.deed.Race <= g.win.view.Race || a.deed.Race <= g.startupRace && !v.Startup
	switch {
	case barred, held, a.play+hair < p.waitUntil, stale && !restamped, !r.inReach(a):
		return surely
	case stale, swept, givenUp, startupWon, heldByOther, rung, r.servedByCheat(seat),
		a.play <= p.waitUntil+hair, !a.known, r.after.Round != v.Round,
		!running(r.after), r.after.Phase == engine.Paused,
		v.Rules.Mode == engine.Tactical && (a.deed.Race < v.Race || !onTurn(v, a.Seat) || !onTurn(r.after, a.Seat)):
		return perhaps
	}
	return never
}

func onTurn(v engine.View, seat int) bool { return v.Startup || v.Turn == seat && !v.Beat && !v.Took }

// inReach reports whether the cards are there for this player to take.
func (r *referee) inReach(a attempt) bool {
	v := r.before
	same := func(set []engine.Card) bool { return !a.isCall() && among(a.Cards, set) }
	// A turn may have begun in this very step.
	turnBegan := r.after.Turn == a.Seat
	if v.Turn == a.Seat {
		turnBegan = v.Beat && (r.after.Turn != a.Seat || !r.after.Beat)
	}
	switch {
	case slices.ContainsFunc(v.Found, same), slices.ContainsFunc(r.game.of(a.who).found, same), same(v.Chain):
		return false
	case v.Rules.Mode != engine.Tactical || a.isCall() && v.Caller == a.Seat:
		return among(a.Cards, slices.Concat(v.Board, v.Chain))
	case onTurn(v, a.Seat), turnBegan, v.Caller == a.Seat && !isClaim(v.Rules, a.Cards):
		fromHand := len(a.Cards) - shared(a.Cards, v.Board)
		return shared(a.Cards, r.game.taken) == 0 && fromHand <= len(v.Seats[a.Seat].Hand)
	}
	free := a.isCall() || slices.Contains(a.Cards, v.Discarded) || !isClaim(v.Rules, a.Cards)
	return v.Rules.Snatch && among(a.Cards, v.Board) && free
}

func (r *referee) checkVerdict(a attempt) {
	v, late := r.before, r.lateness(a)
	watched := r.watches(v.Seats[a.Seat]) && !r.servedByCheat(v.Seats[a.Seat])
	r.require(a.known || !watched, penalty, "%s never did this: %s", a.who, a.Text)
	if a.Kind == engine.Late {
		r.require(late != never, verdicts, "this was in time: %s", a.Text)
	} else {
		right := a.isCall() || isClaim(v.Rules, a.Cards) && (len(v.Chain) == 0 || shared(a.Cards, v.Chain) == len(a.Cards)/2)
		r.require(late != surely, verdicts, "this was late, and should change nothing: %s", a.Text)
		r.require(right == (a.Kind != engine.Wrong), verdicts, "%v is misjudged: %s", a.Cards, a.Text)
	}
	r.checkRace(a)
	switch {
	case a.Event == engine.Called:
		r.game.call, r.game.of(a.who).call, r.before.Caller = a, a, a.Seat
	case a.Kind == engine.Won:
		r.win(a)
	case a.Kind == engine.Wrong:
		r.before.Caller = engine.NoSeat
		r.punish(a.who, a.Seat, a.play+time.Second<<r.game.of(a.who).slips)
	}
}

// checkRace holds a reaction against the one that was recorded, and against those of
// the call and the claim that last won.
func (r *referee) checkRace(a attempt) {
	shown, hair := a.deed.At-a.deed.Reaction, hair+a.deed.Reaction/50 // clocks drift
	if !a.known {
		return
	}
	calm := r.calmSince(shown-clearly) && r.sawStart(a)
	timed := a.Kind == engine.Won && a.deed.Race == r.before.Race && r.before.Rules.Mode != engine.Tactical
	if took := a.deed.Reaction; timed && calm {
		if call := r.game.call; a.view.Caller == a.Seat && call.deed.Race == a.deed.Race {
			took -= call.delay
		}
		// A move that meets a change of epoch waits for it.
		tooLong := a.Reaction > took+hair && r.epochRace < a.deed.Race
		r.require(!tooLong && a.Reaction >= took-hair, races, "%s took %v: %s", a.who, took, a.Text)
	}
	for _, winner := range []attempt{r.game.win, r.game.call} {
		// A caller's claim comes when it does.
		called := a.view.Caller == a.Seat || winner.view.Caller == winner.Seat
		if called || !winner.known || winner.who == a.who || winner.deed.Race != a.deed.Race {
			continue
		}
		wait := func(a attempt) time.Duration { return cmp.Or(a.delay, delay(winner.view, a.Seat)) }
		lead := winner.deed.Reaction - a.deed.Reaction + wait(winner) - wait(a)
		// After a fault the two screens may disagree on how long the race has run.
		sooner := winner.deed.At - a.deed.At + wait(winner) - wait(a)
		recovered := r.calmSince(a.deed.At-clearly) && !r.Outages[a.who].Touch(a.deed.At-clearly, a.at) &&
			!r.Skews.Touch(shown-clearly, a.at)
		winnerShown := winner.deed.At - winner.deed.Reaction
		if r.backAt[winner.who] > shown || r.backAt[a.who] > winnerShown {
			sooner -= time.Second // one took up the race from the others' clocks, and their screens may be late
		}
		bothSawStart := r.sawStart(winner) && r.backAt[a.who] < winnerShown && r.calmSince(winnerShown)
		fair := calm && bothSawStart || recovered && min(lead, sooner) > clearly
		r.require(!fair || lead <= hair, races, "%s took %v, and lost to %s, who took %v",
			a.who, a.deed.Reaction, winner.who, winner.deed.Reaction)
	}
}

// sawStart reports whether an attempt's player was at the table when its race began.
func (r *referee) sawStart(a attempt) bool {
	began := a.deed.At - a.deed.Reaction - clearly
	return r.backAt[a.who] < began && !r.Outages[a.who].Touch(began, a.deed.At)
}

// delay is how long a seat's claims wait.
func delay(v engine.View, seat int) time.Duration {
	if seat >= len(v.Seats) || v.Caller == seat {
		return 0
	}
	var field []int
	for _, s := range v.Seats {
		if s.Status == game.Present && !s.SittingOut {
			field = append(field, s.Score)
		}
	}
	s := v.Seats[seat]
	if slices.Sort(field); !v.Rules.Even || len(field) == 0 {
		return s.Handicap
	}
	halfPoints := 2*s.Score - field[len(field)/2] - field[(len(field)-1)/2]
	return s.Handicap + time.Duration(min(max(halfPoints, 0), 30))*time.Second
}

// checkTimeout allows a call to cost only if its player could have named a set, and did not.
func (r *referee) checkTimeout(who string, seat int) {
	call, rules := r.game.of(who).call, r.before.Rules
	r.require(call.who == who && r.play+hair >= call.play+rules.CallTime, penalty, "%s had no call that ran out", who)
	if end := call.deed.At + rules.CallTime - clearly; call.known {
		droppedOut := slices.ContainsFunc(r.Outages[who], func(s *Span) bool {
			return s.From > call.at && s.From < end && s.To > end+5*clearly
		})
		r.require(!droppedOut || r.isWholeTable(r.before.Seats[seat]), penalty,
			"%s dropped out during a call, and paid for it", who)
		named := slices.ContainsFunc(r.Deeds, func(d Deed) bool {
			return d.By == who && d.Verb == engine.DoClaim && d.At > call.at && d.At < end && isClaim(rules, d.Cards)
		})
		undisturbed := r.calmSince(call.deed.At) && r.step.At < end+3*clearly
		r.require(!named || !undisturbed, penalty, "%s called and named a true set, and paid for it", who)
	}
	r.punish(who, seat, 0)
}

func (r *referee) win(a attempt) {
	g, p, v := r.game, r.game.of(a.who), r.before
	points := 1
	if v.Rules.Mode == engine.Party {
		if len(p.found) == 0 {
			worth := func(took time.Duration) float64 { return 10 - 5*float64(took)/float64(v.Rules.BoardTime) }
			// A pause restarts the reaction, and a fault may hold a claim up, even through a whole pause.
			looked := r.play - g.dealtAt
			least, most := math.Round(worth(looked+hair)), math.Round(worth(min(a.Reaction, looked)-hair))
			r.require(a.Points >= int(least) && a.Points <= int(most), scores, "%s: %d points", a.Text, a.Points)
			points = a.Points
		}
		p.found = append(p.found, a.Cards)
	} else {
		g.win = a
		r.take(a.Cards)
	}
	if lying := shared(v.Board, v.Board); p.penalties > 0 && lying+v.Deck <= g.board {
		p.penalties--
	}
	p.score, p.sets, g.claimed, g.taken = p.score+points, p.sets+1, true, append(g.taken, a.Cards...)
	p.fine(v.Rules, "make", 1)
	r.addPoints(a.Seat, points)
}

// addPoints is for the delay of a later claim in this step, which follows the new score.
func (r *referee) addPoints(seat, points int) {
	r.before.Seats = slices.Clone(r.before.Seats)
	r.before.Seats[seat].Score += points
}

// take puts a set away, since a claim that waited may be judged in the same step.
func (r *referee) take(cards []engine.Card) {
	v := &r.before
	if v.Caller = engine.NoSeat; v.ToFind > 0 {
		v.Found = append(slices.Clip(v.Found), cards)
		return
	}
	v.Board = slices.DeleteFunc(slices.Clone(v.Board), func(card engine.Card) bool { return slices.Contains(cards, card) })
	if v.Rules.Mode == engine.Chain || v.Rules.Mode == engine.UltraChain {
		v.Chain = cards
	}
}

// punish charges a wrong claim, or a call that ran out.
func (r *referee) punish(who string, seat int, waitUntil time.Duration) {
	p, rules := r.game.of(who), r.before.Rules
	if r.game.claimed = true; r.before.Seats[seat].Gentle {
		return
	}
	p.waitUntil = max(p.waitUntil, waitUntil)
	p.fine(rules, "harsh", 3)
	switch {
	case rules.Mode == engine.Party:
		p.slips++
	case rules.Mode == engine.Tactical && rules.Penalty == "death":
		p.score, p.sets, p.dead = p.score-p.sets, 0, true
	case rules.Mode == engine.Tactical, rules.Mode == engine.Memory:
	case soloPenalties(rules):
		p.penalties++
	default:
		p.score--
		r.addPoints(seat, -1)
	}
}

func soloPenalties(rules engine.Rules) bool {
	return rules.Solo && !rules.Sprint && rules.Mode == engine.Classic
}
