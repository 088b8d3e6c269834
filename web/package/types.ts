/** The puzzles that are built in. */
export type PuzzleName =
  "tiles" | "cups" | "maze" | "blocks" | "rush-hour" | "cube" | "2x2x2" | "pyraminx" | "skewb";

/** The text of a file that defines a puzzle. */
export interface Definition {
  definition: string;
  /** The file's extension; `toml` by default. */
  format?: "toml" | "psvn" | "tws" | "json";
}

export type Puzzle = PuzzleName | Definition;

/** Any text that the command reads, or numbers. */
export type Position = string | readonly number[] | readonly (readonly number[])[];

/** News from a long search. `lower` is proved, and `upper` is the length of a solution. */
export type Progress =
  | { stage: "layer"; depth: number; states: number }
  | { stage: "iteration"; lower: number; nodes: number }
  | { stage: "bounds"; lower: number; upper: number }
  | { stage: "building"; table: string; done: number; total: number }
  | { stage: "hint"; text: string };

export interface Control {
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Ends the search as a timeout would, so that it gives its bounds and its best solution. */
  stop?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The command's rule flags and limits. */
export interface Rules extends Control {
  /** A position or the name of a goal, or several of which any will do. */
  goal?: Position | readonly string[];
  size?: string | readonly [rows: number, columns: number];
  notation?: "blank" | "tile";
  metric?: string;
  moves?: string | readonly string[];
  auf?: boolean;
  heuristic?: string;
  reach?: number;
  ring?: boolean;
  overEmpty?: boolean;
  /** Constants of a definition, each as `NAME=VALUE` in TOML. */
  set?: string | readonly string[];
  /** Seconds. */
  timeout?: number;
  /** Bytes, or text such as `512M`. A call with another allowance begins without tables. */
  memory?: number | string;
}

export interface SolveOptions extends Rules {
  maxLength?: number;
  canonical?: boolean;
  quick?: boolean;
  /** Percent. */
  within?: number;
  enough?: number;
  count?: boolean;
  hints?: boolean;
  extra?: number;
  upToOrder?: boolean;
  algorithm?: "auto" | "baseline" | "bidirectional" | "bfs" | "ida" | "astar" | "table";
  stats?: boolean;
}

export interface ExploreOptions extends Rules {
  maxLength?: number;
  toGoal?: boolean;
}

export interface GenerateOptions extends Rules {
  count?: number;
  seed?: number | bigint;
  length?: number | "max" | `${number}..${number}`;
  unique?: boolean;
  upToOrder?: boolean;
  distinct?: boolean;
  unsolvable?: boolean;
  scrambles?: boolean;
  /** A case that has the pieces, where the goal does not tell them. */
  pieces?: Position;
}

export interface RegionsOptions extends Control {
  mark?: string;
  background?: string;
  equal?: boolean;
  neighbours?: 4 | 8;
}

export type Limit = "time" | "memory" | "length";

/** The command's record. `length` and `moves` are only ever a proved optimum. */
export interface Answer {
  status: "solved" | "unsolvable" | "limit" | "bounded";
  id?: string;
  start: string;
  goal: string;
  length?: number;
  moves?: string[];
  reason?: string;
  limit?: Limit;
  lower_bound?: number;
  upper_bound?: number;
  best_moves?: string[];
  /** A `bigint` if it is too large for a number. */
  solutions?: number | bigint;
  /** The length that is left after each first move, or -1. */
  hints?: Record<string, number>;
  algorithm?: string;
  expanded?: number;
  generated?: number;
  seconds?: number;
}

export interface Census {
  states: number;
  radius: number;
  complete: boolean;
  limit?: Limit;
  layers: number[];
  farthest: string[];
  /** A chart of the layers. */
  svg: string;
}

export interface Regions {
  regions: number;
  areas: number[];
  labels: number[][];
  still: Still;
}

export type Point = [x: number, y: number];

/** A drawing of one position. Its markup is SVG, in which users' text is escaped. */
export interface Still {
  size: Point;
  /** All that does not move. */
  ground: string;
  /** Each is drawn round its own origin. Those with the same markup are alike. */
  pieces: { at: Point; markup: string }[];
  editing: "swap" | "paint" | "cycle";
  /** The position's text is each cell's `before` and the text of its paint, and then `after`. */
  cells: {
    outline: string;
    at: Point;
    paint: number;
    choices: { start: number; end: number };
    before: string;
  }[];
  paints: { text: string; label: string; fill: string }[];
  after: string;
}

/** A case after some moves. */
export interface View {
  still: Still;
  start: string;
  goal?: string;
  /** Whether `start` would have another goal by itself. */
  needsGoal: boolean;
  /** How many of the played moves a solution of `start` begins with. Only a maze repeats one. */
  repeated: number;
  /** What the played moves have cost. */
  length: number;
  isSolved: boolean;
  /** The legal moves. One that moves a single piece says which, and where to. */
  moves: { name: string; slide?: [piece: number, to: Point] }[];
}
