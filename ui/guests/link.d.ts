// What a socket and a page say to each other, in any game. docs/socket.md describes the lines.

/** A line for the socket, such as {"do":"call"}. */
type Order = { do: string } & Record<string, string | number | boolean | string[] | Record<string, string>>;

/** A time on a page's reaction clock. */
interface Stamp { race: number; ms: number }

interface Hello {
  type: "hello"; table: string; id: string; about: string; locked: boolean; class: boolean; downloads: boolean;
}

interface Refusal {
  type: "refused"; message: string;
  reason: "password" | "unknown" | "moved" | "removed" | "closed" | "namesake" | "denied";
}

/** What to draw. Each game declares its own View and Line. */
interface PageLine {
  type: "page"; view: View; news?: Line[];
  table: string; race: number; clock_ms: number; age_ms: number; peers: string[]; cut_off?: boolean;
}

type SocketLine =
  | Hello | Refusal | PageLine
  | { type: "ask" } & Stamp
  | { type: "seat"; name: string; locked?: boolean }
  | { type: "seated" | "spent" | "ping" }
  | { type: "error"; message: string };

/** What seat.js asks of a game's page. */
interface Front {
  hello(line: Hello): void;
  /** Show the form for a name, with a note. */
  door(note: string): void;
  /** Ask "Is that you?" at the door, and call reclaim with the answer. */
  namesake(name: string): void;
  /** Put a note at the door. */
  waiting(note: string): void;
  /** The first line at a table has old news. */
  show(line: PageLine, first: boolean): void;
  error(text: string): void;
  /** The link is down until the next hello. */
  lost(): void;
}
