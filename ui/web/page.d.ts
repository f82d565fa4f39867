// What a socket and the page say to each other. present.go makes these values.

type Tone = "" | "quiet" | "strong" | "yours" | "talk" | "good" | "warn" | "bad";

/** A line for the socket, such as {"do":"call"}. */
type Order = { do: string } & Record<string, string | number | boolean | string[] | Record<string, string>>;

/** A card, as its text ("2GSD") and in words. An empty slot is null. */
interface Card { id: string; name: string; down?: boolean; hint?: boolean }

/** Something to press. With a why it cannot be done now; with sure it asks first. */
interface Command { label: string; send: Order; why?: string; sure?: string; key?: string; primary?: boolean }

interface Player {
  name: string; score: number; colour: number; mark: string;
  you?: boolean; away?: boolean; active?: boolean; ready?: boolean;
  tags?: string[]; hand?: Card[]; pile?: Card[][]; kick?: boolean; remove?: boolean;
  /** Present if the guest may change it. */
  handicap?: string;
}

interface Line { who?: string; text: string; cards?: Card[]; tone?: Tone; won?: boolean; fleeting?: boolean; lasts_ms?: number }
interface Strip { label: string; note?: string; cards?: Card[]; sets?: Card[][] }
interface Way { id: string; name: string; line: string; rule: string; usual?: boolean; example: Card[]; changes: Record<string, string> }
interface Rule { name: string; help: string; value: string; choices: string[] }
interface Grid { title: string; head: string[]; rows: string[][] }
interface Feat { label: string; text?: string; sets: Card[][] }
interface Race { colour: number; mark: string; points: [ms: number, score: number][] }

/** What stands in place of the board. Its time is on the game clock. */
interface Panel {
  kind: "lobby" | "countdown" | "paused" | "results" | "trouble";
  title: string; text?: string; tone?: Tone; until_ms?: number;
  feats?: Feat[]; race?: Race[]; grids?: Grid[];
}

/** The table as one page should show it. */
interface View {
  id: string; title: string; facts: string[]; phase: string; race: number; seated: boolean;
  way: Way; lessons: string[]; rules?: Rule[]; summary?: string;
  board: (Card | null)[]; size: number; pick: number; keep_picks?: boolean;
  /** Why no card can be picked, and why a claim cannot be made yet. */
  no_picking?: string; no_claiming?: string;
  /** What a false claim costs, where a claim or a call must be confirmed. */
  stakes?: string;
  strip?: Strip;
  pending?: string[]; last?: Line;
  badge?: string; task: string; until_ms?: number; your_turn?: boolean; warned?: boolean;
  players: Player[]; panel?: Panel; actions: Command[]; menu: Command[];
  no_chat?: string; url: string; peers: string[]; cut_off?: boolean;
}

type Message =
  | { type: "hello"; table: string; about: string; locked: boolean; class: boolean; downloads: boolean; cut_off: boolean }
  | { type: "page"; clock_ms: number; age_ms: number; view: View; news?: Line[] }
  | { type: "ask"; race: number; ms: number }
  | { type: "seated" | "spent" | "ping" }
  | { type: "refused"; reason: "password" | "unknown" | "moved" | "removed" | "closed"; message: string }
  | { type: "error"; message: string };

/** One step of a lesson. verdicts has "" for each right answer, by its sorted cards, and else why not. */
interface Step { text: string; cards: (Card | null)[]; strip?: Strip; given: number; pick: number; praise: string; verdicts: Record<string, string> }
interface Guide { ways: Way[]; lessons: Record<string, { title: string; steps: Step[]; end: string }> }
