// Package bot plays every mode from a seat's View, and sees nothing else.
package bot

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/engine"
)

// Bot plays one seat. It is not safe for concurrent use.
type Bot struct {
	skill skill
	rand  *rand.Rand

	scene   scene
	since   time.Duration         // when the scene last changed
	acted   time.Duration         // when it last did something
	spotted map[key]time.Duration // when each claim in view will be noticed

	forgets map[engine.Card]time.Duration // in Memory: when each card on the board is forgotten
	round   [2]int                        // the game and round that forgets is about
}

// scene is what makes a player stop and look afresh when it changes.
type scene struct {
	race, turn, forfeits int
	beat, took           bool
}

// New returns a bot whose choices and times follow from the seed. An unknown
// level plays as Normal.
func New(level engine.Level, seed uint64) *Bot {
	s := cmp.Or(skills[level], skills[engine.Normal])
	return &Bot{skill: s, rand: rand.New(rand.NewPCG(seed, 0)), forgets: map[engine.Card]time.Duration{}}
}

// Think returns what to do now, or else when to ask again; a wake of 0 means
// only once the view changes. Call it whenever the view changes and at wake, but
// not while the seat has an action pending. Times are on the game clock.
func (b *Bot) Think(v engine.View, now time.Duration) (a *engine.Action, wake time.Duration) {
	if v.You < 0 || v.You >= len(v.Seats) {
		return nil, 0
	}
	if a = answer(v); a != nil {
		return a, 0
	}
	if v.Phase != engine.Playing {
		if v.Phase != engine.Dealing {
			b.spotted = nil
		}
		return nil, 0
	}
	s := scene{v.Race, v.Turn, v.Seats[v.You].Forfeits, v.Beat, v.Took}
	moved := s != b.scene
	if moved {
		b.scene, b.since = s, now
	}
	var next plan
	claims := v.Claims()
	setLies := len(claims) > 0
	if v.FaceDown != nil && b.skill.retain != 0 {
		claims = b.recall(v, now, claims)
		b.planPeek(v, &next)
	}
	if moved && (v.Rules.Flow() == engine.ShuffleFlow || v.FaceDown != nil) {
		b.spotted = nil // it cannot keep its eye on what it had half seen
	}
	claim, at := b.look(v, now, claims)
	if claim != nil && can(v, engine.DoClaim) {
		next.consider(engine.Play(engine.DoClaim, claim...), at)
	}
	if v.Rules.Mode == engine.Tactical {
		b.planTurn(v, &next)
	} else {
		b.planNoSet(v, setLies, &next)
	}
	if v.Delayed != nil {
		return nil, 0 // a discard or a vote would throw its own claim away
	}
	if next.action == nil || next.at > now {
		return nil, next.at
	}
	b.acted = now
	if v.FaceDown != nil {
		b.learn(next.action.Cards, now)
	}
	return next.action, 0
}

// plan keeps the earliest of the things that a bot means to do.
type plan struct {
	action *engine.Action
	at     time.Duration
}

func (p *plan) consider(a engine.Action, at time.Duration) {
	if p.action == nil || at < p.at {
		p.action, p.at = &a, at
	}
}

func can(v engine.View, verb engine.Verb) bool { return slices.Contains(v.Can, verb) }
