// What the stock page is sent. cmd/kit/lines.go has the same types.

/** The game's own view. */
interface GameView { text: string; rows?: { label: string; items?: string[] }[]; data?: unknown }

interface View {
  view: GameView;
  moves: string[];
  you: string;
  players: { name: string; status: string; guest?: boolean }[];
  over: boolean;
  /** The time on the game clock that is counted down to. */
  until_ms?: number;
  notice?: string;
  /** The machines without which the table is paused. */
  waiting?: string[];
  /** The players whose seats are being asked for. */
  reclaims?: string[];
  url?: string;
}

interface Line { text: string }
