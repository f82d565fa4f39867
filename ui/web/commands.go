package web

import (
	"lanset/engine"
	"lanset/ui/internal/model"
)

// command is a button, and the line that it sends.
type command struct {
	Label   string `json:"label"`
	Send    move   `json:"send"`
	Why     string `json:"why,omitempty"`  // it cannot be done now
	Sure    string `json:"sure,omitempty"` // what to ask before doing it
	Key     string `json:"key,omitempty"`
	Primary bool   `json:"primary,omitempty"`
}

type move struct {
	Do    engine.Verb  `json:"do"`
	Level engine.Level `json:"level,omitempty"`
}

func offer(t model.Table, verb engine.Verb, label, key string) command {
	return command{Label: label, Send: move{Do: verb}, Why: t.Why(verb), Key: key}
}

func primary(c command) command {
	c.Primary = true
	return c
}

// actions are the buttons under the board. Within a game they keep their places.
func actions(t model.Table) []command {
	trouble, _, _ := t.Trouble()
	call := offer(t, engine.DoCall, "Set!", " ")
	call.Sure = t.CallStakes()
	switch {
	case t.View.You == engine.NoSeat || trouble != "" || t.InClass():
		return []command{}
	case t.View.Phase == engine.Lobby:
		return []command{addBot(t, engine.Normal, "Add a bot", "+"), primary(offer(t, engine.DoStart, "Start", "Enter"))}
	case t.Can(engine.DoUnready):
		return []command{offer(t, engine.DoUnready, "Not ready after all", "Enter")}
	case t.Over():
		return []command{primary(offer(t, engine.DoRematch, "Ready for the next game", "Enter"))}
	case t.View.Phase == engine.Paused:
		return []command{primary(offer(t, engine.DoPause, "Vote to go on", "Enter"))}
	case t.Tactical() && t.Can(engine.DoPass):
		return []command{offer(t, engine.DoPass, "Pass", "+"), primary(call)}
	case t.Tactical():
		return []command{offer(t, engine.DoDiscard, "Discard", "-"), primary(call)}
	case t.View.Rules.Flow() == engine.PuzzleFlow:
		return []command{offer(t, engine.DoHint, "Hint", "!"), primary(call)}
	}
	return []command{offer(t, engine.DoNoSet, "No set", "+"), offer(t, engine.DoHint, "Hint", "!"), primary(call)}
}

func addBot(t model.Table, level engine.Level, label, key string) command {
	c := offer(t, engine.DoAddBot, label, key)
	c.Send.Level = level
	return c
}

// menu holds the commands that are needed less often.
func menu(t model.Table) []command {
	list := []command{}
	if t.View.You != engine.NoSeat && t.UnderWay() {
		end := offer(t, engine.DoEnd, "Vote to end the game", "")
		end.Sure = "Sure? Press again"
		list = append(list, offer(t, engine.DoPause, "Vote to "+t.VoteName(engine.DoPause), ""), end)
		if t.Tactical() && t.Can(engine.DoHint) {
			list = append(list, offer(t, engine.DoHint, "Vote for a hint", ""))
		}
	}
	if t.Can(engine.DoAddBot) {
		list = append(list, addBot(t, engine.Easy, "Add an easy bot", ""), addBot(t, engine.Normal, "Add a normal bot", ""), addBot(t, engine.Hard, "Add a hard bot", ""))
	}
	return list
}
