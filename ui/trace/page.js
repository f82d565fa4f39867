// @ts-check
"use strict";
// Draws the diagram from the events in the page. Text from the transcript enters
// the document only as text nodes, never as markup.

/**
 * @typedef {{name: string, score: number, status: string}} Player
 * @typedef {{phase: string, way: string, pack: string, game: number, round: number, deck: number, board: string[],
 *   players: Player[]}} State
 * @typedef {{player: string, result: string, cards?: string[], reaction_us: number, lost_to?: number,
 *   margin_us?: number}} Verdict
 * @typedef {{name: string, status: string, key: string}} Member
 * @typedef {{step: number, epoch: number, kind: string, peer: number, name: string, seq: number, race: number,
 *   tick_us: number, at_us: number, cause?: number, hash: string, table?: string, link?: string, commitment?: string,
 *   do?: string, text?: string, cards?: string[], verdicts?: Verdict[], news?: string[], notes?: string[],
 *   roster?: Member[], state?: State}} Step
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {string[]} */
const lanes = JSON.parse(byId("lanes").textContent || "") || [];
/** A step's number is its index, and its row. @type {Step[]} */
const events = JSON.parse(byId("events").textContent || "") || [];
const epochs = events.filter((e) => e.roster);
const diagram = byId("lines"), list = byId("rows");

const ROW = 26, GUTTER = 156;
/** Names stand upright over lanes narrower than this. */
const NARROW = 56;
const LANE = Math.max(22, Math.min(110, Math.floor(400 / Math.max(1, lanes.length))));

/** Each kind of event has its own shape, so that colour is never the only cue. */
const MARKS = {
  won: ["set won", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"],
  late: ["late", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"],
  wrong: ["wrong", "M-5-5 5 5M5-5-5 5"],
  move: ["other move", "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"],
  commit: ["commit", "M-4-4h8v8h-8z"],
  reveal: ["reveal", "M-4-4h8v8h-8z"],
  work: ["sealed-deck work", "M0-5 5 0 0 5-5 0z"],
  timer: ["timer", "M-4-4h8L0 4z"],
};

/** @param {string} tag @param {string} className @param {...(string|Node)} content */
function html(tag, className, ...content) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...content);
  return node;
}

/** @param {string} tag @param {Record<string, string|number>} attributes @param {...(string|Node)} content */
function svg(tag, attributes, ...content) {
  const node = document.createElementNS(diagram.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...content);
  return node;
}

/** Adds a shape to the diagram. @param {string} tag @param {Record<string, string|number>} attributes */
const draw = (tag, attributes) => diagram.appendChild(svg(tag, attributes));

/** @param {number} us */
const span = (us) =>
  us < 1e3 ? `${us} µs` : us < 1e6 ? `${(us / 1e3).toFixed(us < 1e4 ? 2 : 1)} ms` : `${(us / 1e6).toFixed(3)} s`;
/** @param {number} n @param {string} noun */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
/** @param {number} peer */
const laneX = (peer) => (peer + 0.5) * LANE;
/** @param {number} row */
const rowY = (row) => (row + 0.5) * ROW;
/** @param {Step} e */
const lostRace = (e) => e.verdicts?.find((v) => v.lost_to !== undefined);

/** Only moves made on one board have a margin. @param {Step} a @param {Step} b */
const sameRace = (a, b) => a.epoch === b.epoch && a.race === b.race;

/** @param {Step} e @returns {keyof typeof MARKS | "epoch"} */
function kindOf(e) {
  const result = e.verdicts?.at(-1)?.result;
  if (result) return result === "won" || result === "late" ? result : "wrong";
  const kind = e.kind;
  if (kind === "epoch" || kind === "move" || kind === "commit" || kind === "reveal" || kind === "timer") return kind;
  return kind === "remark" ? "move" : "work";
}

/** @param {Step} e */
function describe(e) {
  const members = e.roster?.map((m) => m.status === "present" ? m.name : `${m.name} (${m.status})`);
  if (members) return `Epoch ${e.epoch}: ${members.join(", ")}`;
  if (e.news) return e.news.join(" · ");
  if (e.kind === "commit") return `${e.name} commits to a secret`;
  if (e.kind === "reveal") return `${e.name} reveals a secret${e.state ? ": the cards are dealt" : ""}`;
  if (e.do === "note") return e.text ? `${e.name} notes: ${e.text}` : `${e.name} clears a note`;
  return `${e.name}: ${e.do ?? e.kind}`;
}

/** The state after each step. @type {(State|undefined)[]} */
const states = [];
/** @type {HTMLElement[]} */
const rows = [];
/** The arrow into each step. @type {Map<Step, Element>} */
const arrows = new Map();
const ring = svg("circle", { id: "ring", r: 11 });
/** odd shades every other race. */
let selected = 0, odd = false;

/** @param {Step} e */
function drawRow(e) {
  if (e.step && !sameRace(events[e.step - 1], e)) odd = !odd;
  states.push(e.state ?? states.at(-1));
  const row = html("div", `row ${kindOf(e)}${odd ? " odd" : ""}`,
    html("span", "time", e.roster ? "" : `${e.epoch} · ${e.race} · ${span(e.tick_us)}`),
    html("span", "says", html("span", "note", e.notes ? `${e.notes.join("; ")} · ` : ""), describe(e)));
  row.title = [...e.notes ?? [], describe(e)].join("; ");
  row.id = `step-${e.step}`;
  row.setAttribute("role", "option");
  row.onclick = () => select(e.step);
  rows.push(row);
  list.append(row);
}

/** A lane is solid through the epochs in which its peer was present. @param {Step} e @param {number} i of epochs */
function drawLanes({ roster, step }, i) {
  const y1 = step * ROW, y2 = (epochs[i + 1]?.step ?? events.length) * ROW;
  roster?.forEach(({ status }, peer) =>
    draw("line", { class: status === "present" ? "lane" : "lane absent", x1: laneX(peer), x2: laneX(peer), y1, y2 }));
}

/** @param {string} name */
function drawName(name) {
  const label = html("bdi", "", name);
  label.style.width = `${LANE}px`;
  if (LANE < NARROW) label.style.lineHeight = label.style.width;
  label.title = name;
  return label;
}

/** @param {Step} e */
function drawArrow(e) {
  if (e.cause === undefined) return;
  const x1 = laneX(events[e.cause].peer), y1 = rowY(e.cause), dx = laneX(e.peer) - x1, dy = rowY(e.step) - y1;
  const reach = 1 - 8 / Math.hypot(dx, dy); // stop short of the mark
  arrows.set(e, draw("line", { class: "arrow", x1, y1, x2: x1 + dx * reach, y2: y1 + dy * reach }));
}

/** @param {Step} e */
function drawRace(e) {
  const lost = lostRace(e);
  if (lost?.lost_to === undefined) return;
  const winner = events[lost.lost_to], x1 = laneX(winner.peer), x2 = laneX(e.peer), y = rowY(e.step);
  draw("path", { class: "race", d: `M${x1} ${rowY(winner.step)}V${y}H${x2}` });
  if (!sameRace(e, winner)) return;
  draw("text", { class: "margin", x: Math.max(28, (x1 + x2) / 2), y: y - 4, "text-anchor": "middle" })
    .append(lost.margin_us ? `+${span(lost.margin_us)}` : "tie");
}

/** @param {Step} e */
function drawMark(e) {
  const kind = kindOf(e);
  if (kind === "epoch" || e.peer < 0) return;
  draw("path", { class: `mark ${kind}`, d: MARKS[kind][1], transform: `translate(${laneX(e.peer)} ${rowY(e.step)})` });
}

function drawLegend() {
  for (const [kind, [name, d]] of Object.entries(MARKS)) {
    if (!events.some((e) => kindOf(e) === kind)) continue;
    const sample = svg("svg", { width: 18, height: 18, viewBox: "-9 -9 18 18" },
      svg("path", { class: `mark ${kind}`, d }));
    byId("legend").append(html("li", "", sample, ` ${name}`));
  }
}

/** The letters of a card's text after its number, feature by feature. @type {Record<string, string>[]} */
const FEATURES = [
  { R: "red", G: "green", P: "purple", B: "blue" },
  { F: "filled", S: "striped", O: "outline", D: "dotted" },
  { O: "oval", S: "squiggle", D: "diamond", T: "triangle" },
  { N: "", L: "with a line border", D: "with a border of dots" },
];

/**
 * @param {string} code such as "2GSD", or "" for an empty slot
 * @param {boolean} picked
 * @param {number} room the most symbols on a card of this deck
 */
function card(code, picked, room) {
  const width = 34 * room + 24, height = width * 2 / 3, viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  if (!/^[1-4][RGPB][FSOD][OSDT][NLD]?$/.test(code)) return svg("svg", { class: "card empty", viewBox });
  const [number, ...letters] = code, [colour, shading, shape, border = "N"] = letters, n = Number(number);
  const words = letters.map((letter, feature) => FEATURES[feature][letter]);
  if (n > 1) words[2] += "s";
  const fill = shading === "F" ? "currentColor" : shading === "O" ? "none" : `url(#${shading}-${colour})`;
  const face = svg("svg",
    { class: `card ink-${colour}${picked ? " picked" : ""}`, viewBox, role: "img", "data-card": code },
    svg("title", {}, [n, ...words].join(" ").trim()));
  for (let i = 0; i < n; i++) face.append(svg("use", { href: `#shape-${shape}`, x: (i - (n - 1) / 2) * 34, fill }));
  if (border !== "N") face.append(svg("rect", { class: `border-${border}`, x: 6 - width / 2, y: 6 - height / 2,
    width: width - 12, height: height - 12, rx: 5 }));
  return face;
}

/** Adds the stripes and dots that cards refer to. */
function addPatterns() {
  for (const colour of Object.keys(FEATURES[0])) {
    const ink = { class: `ink-${colour}`, fill: "currentColor", patternUnits: "userSpaceOnUse" };
    byId("defs").append(
      svg("pattern", { ...ink, id: `S-${colour}`, width: 4, height: 4 }, svg("rect", { width: 4, height: 1.3 })),
      svg("pattern", { ...ink, id: `D-${colour}`, width: 7, height: 7 }, svg("circle", { cx: 3.5, cy: 3.5, r: 1.8 })));
  }
}

/** A claim is shown on the board before it, or before the move that beat it. @param {Step} e */
function showBoard(e) {
  const state = states[e.step], cards = e.cards ?? [], first = lostRace(e)?.lost_to ?? e.step;
  const room = state?.pack.startsWith("four") ? 4 : 3;
  const board = (e.do === "claim" ? states[first - 1] : state)?.board ?? [];
  byId("board").replaceChildren(...board.map((code) => card(code, cards.includes(code), room)));
  byId("claimed").replaceChildren(...cards.every((code) => board.includes(code)) ? []
    : cards.map((code) => card(code, false, room)));
  byId("where").textContent = !state ? "" : state.phase === "lobby" ? "In the lobby" :
    `${state.way} · game ${state.game}, round ${state.round} · ${state.phase} · ` +
    `${count(state.deck, "card")} in the deck`;
  byId("scores").replaceChildren(...(state?.players ?? []).map((p) =>
    html("li", "", html("bdi", "", p.name), p.status === "present" ? "" : ` (${p.status})`,
      html("b", "", String(p.score)))));
}

/** @param {Step} e */
function showFacts(e) {
  /** @param {number|undefined} step */
  const named = (step) => step === undefined ? "" : `step ${step}, by ${events[step].name}`;
  const lost = lostRace(e);
  const facts = {
    "Epoch": String(e.epoch),
    "Author": e.roster ? "" : `${e.name}, event ${e.seq} of this epoch`,
    "Lamport time": e.roster ? "" : `race ${e.race}, after ${span(e.tick_us)}`,
    "Game clock": span(e.at_us),
    "Had seen": named(e.cause),
    "Lost to": named(lost?.lost_to) + (lost?.margin_us ? `, ${span(lost.margin_us)} faster` : ""),
    "State hash": `${e.hash.slice(0, 16)}…`,
    "Link": e.link,
    [e.link ? "Next commitment" : "Commitment"]: e.commitment,
    "Table": e.table,
  };
  byId("what").textContent = `Step ${e.step}: ${e.do ?? e.kind}`;
  byId("told").replaceChildren(...(e.notes ?? []).map((text) => html("li", "note", text)),
    ...(e.news ?? [describe(e)]).map((text) => html("li", "", text)));
  const keys = (e.roster ?? []).map((m) => [`Key of ${m.name}`, m.key]);
  byId("facts").replaceChildren(...[...Object.entries(facts), ...keys].flatMap(([name, value]) =>
    value ? [html("dt", "", name), html("dd", "", value)] : []));
}

/** @param {number|undefined} row */
function select(row) {
  if (row === undefined || !events[row]) return;
  rows[selected].removeAttribute("aria-selected");
  selected = row;
  const e = events[row];
  rows[row].setAttribute("aria-selected", "true");
  rows[row].scrollIntoView({ block: "nearest", inline: "nearest" });
  list.setAttribute("aria-activedescendant", rows[row].id);
  for (const [to, arrow] of arrows) arrow.classList.toggle("lit", to === e || to.cause === row);
  ring.setAttribute("transform", `translate(${e.peer < 0 ? -LANE : laneX(e.peer)} ${rowY(row)})`);
  showBoard(e);
  showFacts(e);
}

/** The next row that passes, going round at the ends. @param {(e: Step) => unknown} test @param {number} direction */
function seek(test, direction) {
  for (let i = 1; i <= events.length; i++) {
    const row = (selected + direction * i + events.length) % events.length;
    if (test(events[row])) return row;
  }
  return undefined;
}

/** What there is a button to jump to. Its first letter is its key. @type {Record<string, (e: Step) => unknown>} */
const JUMPS = { race: lostRace, claim: (e) => e.verdicts, epoch: (e) => e.roster };

/** The row that each key leads to. @type {Record<string, (press: {shiftKey: boolean}) => number|undefined>} */
const MOVES = {
  ArrowDown: () => selected + 1,
  ArrowUp: () => selected - 1,
  PageDown: () => Math.min(selected + 20, events.length - 1),
  PageUp: () => Math.max(selected - 20, 0),
  Home: () => 0,
  End: () => events.length - 1,
  ArrowLeft: () => events[selected].cause,
  ArrowRight: () => seek((e) => e.cause === selected, 1),
};

function listen() {
  for (const [name, test] of Object.entries(JUMPS)) {
    const button = byId(`next-${name}`), key = name[0];
    MOVES[key] = (press) => seek(test, press.shiftKey ? -1 : 1);
    button.toggleAttribute("disabled", !events.some(test));
    button.onclick = (click) => select(MOVES[key](click));
  }
  onkeydown = (press) => {
    const move = MOVES[press.key] ?? MOVES[press.key.toLowerCase()];
    if (press.ctrlKey || press.metaKey || press.altKey || !move) return;
    press.preventDefault();
    select(move(press));
  };
}

const measures = { row: ROW, gutter: GUTTER, lanes: LANE * lanes.length };
for (const [name, pixels] of Object.entries(measures)) document.body.style.setProperty(`--${name}`, `${pixels}px`);
diagram.setAttribute("width", String(measures.lanes));
diagram.setAttribute("height", String(ROW * events.length));
const totals = [count(lanes.length, "peer"), count(events.length, "step"), count(epochs.length, "epoch")];
if (!byId("next-race").hidden) totals.push(count(events.filter(lostRace).length, "lost race"));
byId("totals").textContent = totals.join(" · ");
addPatterns();
byId("names").classList.toggle("crowded", LANE < NARROW);
byId("names").append(html("span", "corner", "epoch · race · tick"), ...lanes.map(drawName));
epochs.forEach(drawLanes);
for (const layer of [drawRow, drawArrow, drawRace, drawMark]) events.forEach(layer);
diagram.append(ring);
drawLegend();
listen();
const linked = rows.findIndex((row) => `#${row.id}` === location.hash);
select(linked >= 0 ? linked : Math.max(0, events.findIndex((e) => e.state?.board.some(Boolean))));
list.focus({ preventScroll: true });
