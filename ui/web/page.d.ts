// What the page is sent to draw. present.go makes these values, some of them from the model's own.

type Tone = "" | "quiet" | "strong" | "yours" | "talk" | "good" | "warn" | "bad";
/** A card's text, such as "2GSD". An empty slot is "". */
type Card = string;
/** Nanoseconds. A moment is one on the game clock. */
type Duration = number;

/** Something to press, or a row of choices. With a why it cannot be done now, and with sure it asks first. */
interface Command {
  label: string; help?: string; send: Order; why?: string; sure?: string; primary?: boolean;
  choices?: Command[]; chosen?: boolean; example?: Card[];
}

/** A player or a team. flags are classes, as in "you.lead", and gain is what the last board changed. */
interface Player {
  seat: number; name: string; place: number; score: number; hue: number; mark: string;
  flags?: string; tags?: string; gain?: string; hand?: Card[];
}

/** News. An own line is the guest's verdict or refusal. The cards of a fleeting one stay out of the log. */
interface Line {
  who?: string; text: string; cards?: Card[]; tone?: Tone; seat?: number; hue?: number;
  urgency: number; lasts?: Duration; won?: boolean; own?: boolean; fleeting?: boolean;
}

/** What is being waited for. With yours, that is the guest. */
interface Notice { who?: string; badge?: string; until?: Duration; text?: string; tone?: Tone; yours?: boolean }
/** What lies under the board: cards that can be picked, or sets to look at. */
interface Strip { label: string; cards?: Card[]; sets?: Card[][] }
/** missing has the card that each pair of cards lacks. */
interface Claim { cards?: Card[]; missing?: Card[] }
interface Way extends Claim { id: string; name: string; line: string; rule: string }
interface Grid { head: string[]; rows: string[][] }
interface Feat { label: string; text?: string; sets?: Card[][]; player?: Player; percent?: number }
interface Racer { hue: number; mark: string; points: [ms: number, score: number][] }

/** What a panel or a sheet holds under its title. top stands on a podium. */
interface Details { at?: string; top?: Player[]; feats?: Feat[]; race?: Racer[]; grids?: Grid[]; commands?: Command[] }

/** What stands in place of the board. */
interface Panel extends Details {
  kind: "lobby" | "countdown" | "dealing" | "paused" | "reveal" | "results" | "trouble";
  title: string; text?: string; until?: Duration; evening?: Details;
}

/** The table as one page should show it. */
interface View {
  title: string; facts: string; url: string; race: number;
  /** The bell, or the time limit. */
  ends?: Duration;
  /** The guest's seat, or -1. */
  you: number;
  /** Changes with each table, game and round. */
  moment: string;
  way: Way; lessons: { id: string; name: string }[];

  board?: Card[]; down?: Card[]; hint?: Card[]; pending?: Card[]; strip?: Strip;
  /** How many cards a board starts with and may grow to, the most symbols on one, and how many make a claim. */
  size: number; room: number; symbols: number; pick: number;
  /** Whether a card keeps its place when its slot changes, and whether a pick cannot be taken back. */
  sticky?: boolean; keep_picks?: boolean;
  /** Why no card can be picked, no claim be made yet, and nothing be said. */
  no_picking?: string; no_claiming?: string; no_chat?: string;
  /** What a false claim costs, where a claim must be confirmed. */
  stakes?: string;
  /** The guest is about to be skipped, unless they do something. */
  warned?: boolean;

  notices: Notice[]; last?: Line; players: Player[]; teams?: Player[]; panel?: Panel;
  /** The content of the sheet that the page last said it looks at. */
  sheet?: Details;
  /** The commands under the board, in a panel, in the status and in the menu. */
  actions: Command[]; offers?: Command[]; asks?: Command[]; menu?: Command[];
}

interface Step { text: string; board: Card[]; strip?: Strip; given: number; pick: number }
/** text is its ending. */
interface Lesson { steps: Step[]; text: string }
interface Verdict extends Claim { text: string; right?: boolean }
