import { InputError, LimitError } from "./errors.js";
import { flags, named, spell } from "./flags.js";
import type { Connect, Ending } from "./messages.js";
import { Queue } from "./queue.js";
import type * as T from "./types.js";

type Start = T.Position | null;

/** A worker and its tables. Its calls take turns, and each may be used apart from the object. */
export interface Engine {
  /** A shortest solution, a proof that there is none, or bounds. Without a start it takes a definition's own. */
  solve(this: void, puzzle: T.Puzzle, start?: Start, options?: T.SolveOptions): Promise<T.Answer>;
  /** The shortest solutions in move order, up to `most` of them, which is 1,000 by default. */
  solutions(
    this: void,
    puzzle: T.Puzzle,
    start?: Start,
    options?: T.SolveOptions & { most?: number },
  ): Promise<T.Answer[]>;
  /** Counts the positions at each distance. */
  explore(this: void, puzzle: T.Puzzle, start?: Start, options?: T.ExploreOptions): Promise<T.Census>;
  /** Seeded cases. */
  generate(this: void, puzzle: T.Puzzle, options?: T.GenerateOptions): Promise<string[]>;
  /** Labels the connected regions of a grid. */
  regions(this: void, grid: T.Position, options?: T.RegionsOptions): Promise<T.Regions>;
  /** Plays some moves, and gives the drawing and the legal moves of the position that they reach. */
  view(
    this: void,
    puzzle: T.Puzzle,
    start?: Start,
    options?: T.Rules & { played?: readonly string[] },
  ): Promise<T.View>;
  /** The name of each constant of some rules, with its value as it is written. */
  constants(this: void, definition: string, control?: T.Control): Promise<[name: string, value: string][]>;
  /** A seeded input of one case for an online judge's problem, such as a maze for `abbott`. */
  judgeInput(this: void, problem: string, seed: number): Promise<string>;
  /** The text of a file, as the command decodes it. */
  decode(this: void, bytes: Uint8Array): Promise<string>;
  /** Ends the worker and frees its tables. A later call starts another. */
  close(this: void): void;
}

export function engineOn(connect: Connect): Engine {
  const queue = new Queue(connect);
  const ask = async <V>(order: object, control: T.Control = {}): Promise<V> =>
    valueOf(await queue.run(order, control));
  const about = (puzzle: T.Puzzle, start: Start | undefined, options: object): object => ({
    ...named(puzzle),
    start: spell(start),
    options: flags(options),
  });
  return {
    async solve(puzzle, start, options = {}) {
      const attempt = (changed: object): Promise<Ending> =>
        queue.run({ task: "solve", ...about(puzzle, start, changed) }, options);
      let ending = await attempt(options);
      // The host has refused memory that the engine counted on. Within half of what it got, it stops by itself.
      if ("bytes" in ending) ending = await attempt({ ...options, memory: Math.floor(ending.bytes / 2) });
      if (!("lost" in ending)) return withCount(valueOf(ending));
      // All that the worker had proved is gone, so this gets the bound that takes no search.
      const bare = {
        ...options,
        maxLength: 0,
        quick: false,
        within: undefined,
        enough: undefined,
        stop: undefined,
      };
      const answer = withCount(await ask({ task: "solve", ...about(puzzle, start, bare) }, bare));
      return answer.limit ? { ...answer, limit: ending.lost, reason: `The ${ending.lost} ran out.` } : answer;
    },
    async solutions(puzzle, start, { most = 1000, ...options } = {}) {
      const order = { task: "solutions", most: Math.min(most, 2 ** 31), ...about(puzzle, start, options) };
      return (await ask<T.Answer[]>(order, options)).map(withCount);
    },
    explore: async (puzzle, start, options = {}) =>
      ask({ task: "explore", ...about(puzzle, start, options) }, options),
    async generate(puzzle, options = {}) {
      // WebAssembly has no source of chance.
      const seed =
        options.seed ?? (options.scrambles ? crypto.getRandomValues(new BigUint64Array(1))[0] : undefined);
      return ask({ task: "generate", ...about(puzzle, options.pieces, { ...options, seed }) }, options);
    },
    regions: async (grid, { mark, background, equal, neighbours, ...control } = {}) =>
      ask({ task: "regions", start: spell(grid), mark, background, equal, neighbours }, control),
    view: async (puzzle, start, { played = [], ...rules } = {}) =>
      ask({ task: "view", played, ...about(puzzle, start, rules) }, rules),
    constants: (definition, control) => ask({ task: "constants", definition }, control),
    judgeInput: (problem, seed) => ask({ task: "judgeInput", problem, seed }),
    decode: (bytes) => ask({ task: "decode", bytes: Array.from(bytes) }),
    close: () => queue.close(),
  };
}

function valueOf<V>(ending: Ending): V {
  if ("broken" in ending) throw new Error(ending.broken);
  if ("lost" in ending) throw new LimitError(`the ${ending.lost} ran out`);
  if (!("failure" in ending)) return ending.value as V;
  throw ending.failure.isLimit ? new LimitError(ending.failure.message) : new InputError(ending.failure);
}

/** The engine gives a count as digits. */
function withCount(answer: T.Answer): T.Answer {
  if (answer.solutions === undefined) return answer;
  const count = Number(answer.solutions);
  return { ...answer, solutions: Number.isSafeInteger(count) ? count : BigInt(answer.solutions) };
}
