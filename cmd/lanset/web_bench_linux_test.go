package main

import (
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// farPhone delays a page's socket by 100 ms each way. It touches a set 690 or 710 ms
// after the frame that paints a new board, and notes how long it really took.
const farPhone = `
window.WebSocket = class extends WebSocket {
  send(line) { setTimeout(() => super.send(line), 100) }
  set onmessage(f) { super.onmessage = f && (event => setTimeout(() => f(event), 100)) }
};
let seen = "", turn = 0;
new MutationObserver(() => {
  const cards = [...document.querySelectorAll("#board button[data-card]")], ids = cards.map(e => e.dataset.card);
  if (ids.join() == seen) return;
  seen = ids.join();
  const set = [], painted = new MessageChannel();
  for (let i in ids) for (let j = 0; j < i; j++) for (let k = 0; k < j; k++)
    if ([0, 1, 2, 3].every(f => new Set([ids[i][f], ids[j][f], ids[k][f]]).size != 2)) set.push(i, j, k);
  requestAnimationFrame(() => painted.port2.postMessage(0));
  painted.port1.onmessage = () => {
    const zero = performance.now();
    setTimeout(() => {
      if (ids.join() != seen || !set.length) return;
      const touches = [0, 1, 2].map(() => new PointerEvent("pointerdown"));
      window.reaction = touches[2].timeStamp - zero;
      touches.forEach((touch, n) => cards[set[n]].dispatchEvent(touch));
    }, turn++ % 2 ? 690 : 710);
  };
}).observe(document, {subtree: true, childList: true, attributeFilter: ["data-card"]})`

// BenchmarkBrowserAgainstLaptop races Chromium, 100 ms from its peer, against the
// player of another peer, who takes 700 ms. Each side times itself, and a race
// counts if they were at least 5 ms apart. Then the page's peer freezes.
func BenchmarkBrowserAgainstLaptop(b *testing.B) {
	const races, reaction, margin = 40, 700 * time.Millisecond, 5 * time.Millisecond
	for b.Loop() {
		lan := newLAN(b)
		p1 := lan.machine().start("host", "--name", "p1", "--web", "--players", "4", "--rounds", "20", "--auto-deal", "0s")
		p2 := lan.machine().start("join", p1.addr(), "--name", "p2")
		lan.machine().start("join", p1.addr(), "--name", "p3").webURL()
		page := startBrowser(b, lan.machine())
		page.call("Page.addScriptToEvaluateOnNewDocument", `{"source":%q}`, farPhone)
		page.phone(p1.webURL())
		page.enter("name", "guest")

		run, fair, quicker := 0, 0, 0
		for last, boards := (line{}), 0; run < races; boards++ {
			require.Less(b, boards, 3*races, "the page takes part in too few races")
			s := p2.until("a new set", func(s line) bool {
				return s.Phase == "playing" && s.aSet() != nil && !slices.Equal(s.Board, last.Board)
			})
			shown, verdicts := time.Now(), len(p2.all("verdict"))
			page.text(`window.reaction = 0`)
			time.Sleep(reaction - time.Since(shown))
			laptop := time.Since(shown)
			p2.claim(s.aSet())
			winner := p2.nth("verdict", verdicts)
			for i := verdicts; winner.Result != "won"; i++ {
				winner = p2.nth("verdict", i)
			}
			ms, err := strconv.ParseFloat(page.text(`window.reaction`), 64)
			require.NoError(b, err)
			// The first board came before the clock here was watching.
			if phone := time.Duration(ms * float64(time.Millisecond)); last.Type != "" && phone > 0 && (phone-laptop).Abs() >= margin {
				if run++; (winner.Player == "guest") == (phone < laptop) {
					fair++
				}
				if phone < laptop {
					quicker++
				}
			}
			last = s
		}
		b.ReportMetric(100*float64(fair)/races, "%fair")
		b.ReportMetric(float64(quicker), "phone-quicker")

		page.call("Page.addScriptToEvaluateOnNewDocument", `{"source":"window.moved = true"}`)
		began := time.Now()
		p1.signal(syscall.SIGSTOP)
		page.await(`window.moved && document.querySelector("#scores .you:not(.away)")`)
		b.ReportMetric(time.Since(began).Seconds(), "s-to-move")
		p1.kill()
	}
}
