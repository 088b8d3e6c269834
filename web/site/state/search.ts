// Searches that a person starts, and what they find.
import { computed, effect, signal } from "@preact/signals";
import { type Answer, type Census, type Control, type Progress, createEngine } from "fewest";
import { reader, shown, spelled, view, withGoal } from "./position";
import { change, kind, puzzleOf, question, rulesOf, toAddress } from "./question";

const HINT_SECONDS = 3;
const RANDOM_SECONDS = 20;
const searcher = createEngine();

interface Running {
  stop: () => void;
  lower?: number;
  upper?: number;
  news?: Progress;
}

/** An answer for the position after some moves. */
export interface Found {
  answer: Answer;
  before: readonly string[];
  /** The best solution from there, if any. */
  moves?: readonly string[];
  lower: number;
  upper?: number;
  isHint: boolean;
}

export const seconds = signal(60);
export const running = signal<Running | undefined>(undefined);
export const census = signal<Census | undefined>(undefined);
export const trouble = signal<Error | undefined>(undefined);
const last = signal<Found | undefined>(undefined);

/** The last answer, while the moves that are played follow it. */
export const found = computed(() => {
  const [result, { played }] = [last.value, question.value];
  const line = result && [...result.before, ...(result.isHint ? [] : (result.moves ?? []))];
  const follows =
    line && played.length >= result.before.length && played.every((name, place) => name === line[place]);
  return follows ? result : undefined;
});

let outdated = new AbortController();
const unplayed = computed(() => toAddress({ ...question.value, played: [] }));
effect(() => {
  void unplayed.value;
  outdated.abort();
  last.value = census.value = trouble.value = running.value = undefined;
});

async function run(work: (control: Control) => Promise<void>): Promise<void> {
  outdated.abort();
  const [{ signal }, stopped] = [(outdated = new AbortController()), new AbortController()];
  const onProgress = (news: Progress): void => {
    const before = running.value;
    if (!before) return;
    const lower = "lower" in news ? Math.max(news.lower, before.lower ?? 0) : before.lower;
    running.value = { ...before, news, lower, upper: "upper" in news ? news.upper : before.upper };
  };
  [running.value, trouble.value] = [{ stop: () => stopped.abort() }, undefined];
  try {
    await work({ signal, stop: stopped.signal, onProgress });
  } catch (error) {
    if (!signal.aborted) trouble.value = error as Error;
  }
  if (!signal.aborted) running.value = undefined;
}

export function solve(isHint: boolean): void {
  const [asked, here] = [question.value, view.value];
  if (!here) return;
  last.value = undefined;
  void run(async (control) => {
    // Closing the bounds to nothing is a proof that looks for solutions on its way.
    const options = {
      ...rulesOf(asked),
      goal: here.goal,
      within: 0,
      timeout: isHint ? HINT_SECONDS : seconds.value,
    };
    const answer = await searcher.solve(puzzleOf(asked), here.start, { ...options, ...control });
    const upper = answer.length ?? answer.upper_bound;
    last.value = {
      answer,
      before: asked.played,
      moves: (answer.moves ?? answer.best_moves)?.slice(here.repeated),
      lower: Math.max(0, (answer.length ?? answer.lower_bound ?? 0) - here.repeated),
      upper: upper === undefined ? upper : upper - here.repeated,
      isHint,
    };
  });
}

export function explore(): void {
  const [asked, here] = [question.value, view.value];
  if (!here) return;
  void run(async (control) => {
    const options = { ...rulesOf(asked), goal: here.goal, timeout: seconds.value, ...control };
    // A space that cannot fit is refused, unless only its nearest positions are asked for.
    census.value = await searcher.explore(puzzleOf(asked), here.start, { ...options, maxLength: 100_000 });
  });
}

export function shuffle(): void {
  const [asked, last, seed] = [question.value, shown.value, Math.floor(Math.random() * 2 ** 32)];
  if (!last) return;
  void run(async (control) => {
    const { still, view } = last;
    let text: string | undefined;
    if (!view)
      text = spelled(
        still,
        still.cells.map(() => Number(Math.random() > 0.3)),
      );
    else if (asked.puzzle === "maze") text = await reader.judgeInput("abbott", 6 * seed);
    else {
      const scrambles = kind.value.puzzles.includes("cube");
      const pieces = ["blocks", "rush-hour"].includes(asked.puzzle)
        ? `${view.start} -> ${view.goal}`
        : undefined;
      const wishes = {
        seed,
        scrambles,
        pieces,
        goal: scrambles || pieces ? undefined : view.goal,
        timeout: RANDOM_SECONDS,
      };
      [text] = await searcher.generate(puzzleOf(asked), { ...rulesOf(asked), ...wishes, ...control });
    }
    if (text) change({ text, options: withGoal(), played: [] }, "page");
  });
}
