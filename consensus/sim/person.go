package sim

import (
	"fmt"
	"math"
	"slices"
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/internal/list"
	"lanset/consensus/sim/internal/referee"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// person plays Set at a laptop or on a phone, and knows only what is on their screen.
type person struct {
	w      *world
	e      *evening
	name   string
	laptop *node  // their own, or else
	phone  *phone // a guest's
	eye    *bot.Bot

	seen      table.Snapshot
	drawnBy   *driver.Peer  // on a laptop
	raceAt    time.Duration // when its race came on the screen
	blindAt   time.Duration // when they could last read their hand
	thought   int           // names the one that is scheduled
	busyUntil time.Duration
	renamed   bool
	outage    *referee.Span // the one that is under way
}

// seat adds a person, who is yet to get a screen.
func (e *evening) seat(name string) *person {
	p := &person{w: e.w, e: e, name: name, eye: bot.New(engine.Instant, e.w.random.Uint64())}
	p.seen.View.You, e.people = engine.NoSeat, append(e.people, p)
	p.dropOut()
	p.thinkIn(100 * time.Millisecond)
	return p
}

func (p *person) takePhone() {
	w := p.w
	p.laptop, p.phone = nil, &phone{w: w, name: p.name, typed: p.name, as: seats.Unsure, onShow: p.see, onLost: p.dropOut}
	p.phone.distance = pick(w, 2*time.Millisecond, 2*time.Millisecond, 60*time.Millisecond)
}

func (p *person) takeLaptop(n *node) {
	p.laptop, p.phone, n.lag = n, nil, pick(n.w, 0, 0, 0, 0, 20*time.Millisecond)
	if n.w.chance(0.05) {
		n.lag = 600 * time.Millisecond
	}
}

// see takes a new screen. In each race about two people are quick, and close.
func (p *person) see(s table.Snapshot) {
	w, v := p.w, s.View
	if v.Race != p.seen.View.Race {
		p.raceAt = w.now
		spread := pick(w, 30*time.Millisecond, 200*time.Millisecond)
		reaction := time.Duration(100+v.Race*137%200)*time.Millisecond + w.between(0, spread)
		if v.Turn != v.You && !w.chance(2/float64(len(p.e.people))) {
			reaction += 400 * time.Millisecond
		}
		p.thinkIn(reaction)
	}
	p.seen = s
	leaving := p.laptop != nil && p.laptop.leaving
	if p.outage != nil && !leaving && s.Ready && v.You >= 0 && v.Seats[v.You].Status == game.Present {
		p.outage.To, p.outage = w.now, nil
	}
}

// dropOut begins an outage, which lasts until they see themselves back at the table.
func (p *person) dropOut() {
	if p.outage == nil {
		p.outage = p.e.outage(p.name, math.MaxInt64/2)
	}
}

func (e *evening) outage(name string, lasting time.Duration) *referee.Span {
	span := e.w.span(lasting)
	e.facts.Outages[name] = append(e.facts.Outages[name], span)
	return span
}

func (p *person) thinkIn(wait time.Duration) {
	p.thought++
	thought := p.thought
	p.w.after(wait, func() {
		if p.thought == thought {
			p.thinkIn(p.w.between(100*time.Millisecond, 900*time.Millisecond))
			p.think()
		}
	})
}

// connected reports whether their screen shows a program that is running.
func (p *person) connected() bool {
	if p.phone != nil {
		return p.phone.check()
	}
	if p.laptop.leaving {
		p.dropOut()
	}
	return p.laptop.running() && p.laptop.program == p.drawnBy
}

func (p *person) think() {
	w, v := p.w, p.seen.View
	connected := p.connected()
	if connected && p.phone != nil {
		p.wait()
	}
	playing := connected && v.You >= 0 && p.outage == nil
	dealing := v.Phase == engine.Playing && v.HeldUntil == 0 // a round that stands still deals nothing
	if !playing || !dealing || !slices.Contains(v.Seats[v.You].Hand, engine.NoCard) {
		p.blindAt = w.now
	} else if w.now-p.blindAt > 5*time.Second && !w.storm.trouble.Touch(p.blindAt, w.now) {
		w.fail(secrecy, "%s cannot read their own hand", p.name)
	}
	awaits := len(p.seen.Pending) > 0 || v.Delayed != nil && v.Phase != engine.Paused
	if !playing || w.now < p.busyUntil || awaits {
		return
	}
	for _, name := range p.seen.Reclaims {
		p.send(table.Intent{Seats: &seats.Move{Verb: seats.Vouch, Name: name, On: w.chance(0.9)}})
	}
	action := p.choose(v)
	unlucky := p.e.mishaps > 0 && (w.chance(0.02) || action.Verb == engine.DoCall && w.chance(0.4))
	if unlucky && p.phone != nil && w.chance(0.3) {
		unlucky = false
		p.mishap("delay spike")
	}
	if action.Verb != "" {
		p.do(action)
	}
	if unlucky {
		w.after(w.between(0, 100*time.Millisecond), func() { p.mishap("") })
	}
}

// wait is what a guest may do in the queue, or at a table with no majority.
func (p *person) wait() {
	switch w := p.w; {
	case p.seen.Queued && p.phone.as == seats.Unsure && w.chance(0.1):
		w.say(p.name + " is out of touch in the queue")
		p.phone.suffer(pick(w, "reload", "move", "lost link", "hidden page"), 3*time.Second)
	case len(p.seen.Link.Waiting) > 0 && w.storm.on && w.chance(0.05):
		w.say(p.name + " chooses to carry on")
		p.send(table.Intent{CarryOn: true})
	}
}

func (p *person) do(action engine.Action) {
	e, w := p.e, p.w
	deed := referee.Deed{Action: action, By: p.name, At: w.now, Race: p.seen.View.Race, Reaction: w.now - p.raceAt}
	e.facts.Deeds = append(e.facts.Deeds, deed)
	w.tell(fmt.Sprintf("%s: %s %v, %v into race %d", p.name, action.Verb, action.Cards, deed.Reaction, deed.Race))
	if action.Verb == engine.DoHandicap {
		w.storm.hurt(time.Second) // a race that it meets has no one right winner
	}
	p.renamed, e.kicks = p.renamed || action.Verb == engine.DoRename, e.kicks || action.Verb == engine.DoKick
	p.send(table.Intent{Action: &action})
}

// send has them wait to see what comes of it.
func (p *person) send(intent table.Intent) {
	if p.phone != nil {
		p.busyUntil = max(p.busyUntil, p.phone.send(driver.GuestIntent{}, intent))
		return
	}
	p.busyUntil = max(p.busyUntil, p.w.now+p.laptop.lag+time.Millisecond)
	p.laptop.set().do(intent)
}

// choose returns what to do now, which may be nothing.
func (p *person) choose(v engine.View) (action engine.Action) {
	e, w, me := p.e, p.w, v.Seats[v.You]
	can := func(verb engine.Verb) bool { return slices.Contains(v.Can, verb) }
	between := v.Phase == engine.Lobby || v.Phase == engine.Over
	plays := func(s engine.Seat) bool { return s.Status == game.Present && !s.SittingOut }
	switch {
	case v.Phase == engine.Over && v.Game >= e.games:
	case e.guests > 0 && !p.seen.Invites:
		p.send(table.Intent{Seats: &seats.Move{Verb: seats.Invite, On: true}})
	case v.Phase == engine.Lobby && len(v.Seats) < e.seats && w.now < 2*time.Second:
	case me.Busy:
		action.Verb = engine.DoBusy
	case between && e.mishaps > 0 && w.chance(0.1):
		p.mishap("quit")
	case w.chance(0.1), between && w.chance(0.2):
		return p.whim(v)
	case v.Phase == engine.Over && e.amended < v.Game:
		e.amended = v.Game
		return engine.Action{Verb: engine.DoRules, Rules: e.drawRules().Flags()}
	case can(engine.DoStart):
		action.Verb = engine.DoStart
	case can(engine.DoRematch):
		action.Verb = engine.DoRematch
	case between && !me.Ready && me.SittingOut:
		action.Verb = engine.DoSitOut
	case between && !me.Ready:
		return engine.Action{Verb: engine.DoAddBot, Level: engine.Instant}
	case v.Phase == engine.Paused && can(engine.DoPause):
		action.Verb = engine.DoPause
	case !between && !slices.ContainsFunc(v.Seats, plays) && w.chance(0.1): // only those who sit out are left
		action.Verb = engine.DoEnd
	default:
		return p.play(v)
	}
	return action
}

// play seconds votes, and goes for a set: with a call or without, and now and then a wrong one.
func (p *person) play(v engine.View) engine.Action {
	w := p.w
	for seat, s := range v.Seats {
		if s.KickVotes > 0 && seat != v.You && w.chance(0.5) {
			return engine.Action{Verb: engine.DoKick, Target: seat}
		}
	}
	if calling := v.Caller == v.You; w.chance(0.03) || calling && w.chance(0.3) {
		if calling {
			p.busyUntil = w.now + v.Rules.CallTime
		}
		return p.slip(v)
	}
	action, _ := p.eye.Think(v, p.seen.Clock)
	mayCall := slices.Contains(v.Can, engine.DoCall)
	switch {
	case action == nil && mayCall && v.Discarded != engine.NoCard && w.chance(0.05),
		action != nil && mayCall && action.Verb == engine.DoClaim && w.chance(0.15):
		return engine.Action{Verb: engine.DoCall}
	case action == nil:
		return engine.Action{}
	}
	return *action
}

// slip is nothing, or any cards, or a true set with no thought of whether it is free.
func (p *person) slip(v engine.View) engine.Action {
	w := p.w
	cards := slices.Concat(v.Board, v.Seats[v.You].Hand)
	cards = list.Where(cards, func(c engine.Card) bool { return c != engine.NoCard })
	w.random.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
	v.Found, v.Chain, v.Startup = nil, nil, true
	switch sets := v.Claims(); {
	case len(cards) < v.Pick || w.chance(0.2):
		return engine.Action{}
	case len(sets) > 0 && w.chance(0.6):
		cards = pick(w, sets...)
	}
	return engine.Play(engine.DoClaim, cards[:v.Pick]...)
}

// whim is any move that is on offer, with any arguments.
func (p *person) whim(v engine.View) engine.Action {
	w := p.w
	verb := pick(w, append(slices.Clip(v.Can), engine.DoPass, engine.DoUnready)...)
	drastic := verb == engine.DoEnd || verb == engine.DoAddBot
	spared := verb == engine.DoKick && (w.storm.trick != "" || w.storm.struck["new device"] > 0)
	if verb.Automatic() || verb == engine.DoClaim || drastic && w.chance(0.6) || spared {
		return engine.Action{}
	}
	action := engine.Action{Verb: verb, Target: w.random.IntN(len(v.Seats)), Team: w.random.IntN(3), On: w.chance(0.7)}
	switch verb {
	case engine.DoRules:
		action.Rules = p.e.drawRules().Flags()
	case engine.DoAddBot:
		action.Level = pick(w, engine.Instant, engine.Hard)
	case engine.DoHandicap:
		action.Delay = w.between(0, 500*time.Millisecond)
	case engine.DoChat, engine.DoRename:
		action.Text = p.name + pick(w, "", " again", " ", " ♥")
	}
	return action
}
