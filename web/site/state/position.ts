// What the engine makes of the case, kept up with every change.
import { batch, computed, effect, signal } from "@preact/signals";
import { type Regions, type Still, type View, createEngine } from "fewest";
import { type Question, change, puzzleOf, question, rulesOf } from "./question";

/** It never searches, so it answers while the other engine does. */
export const reader = createEngine();

interface Shown {
  question: Question;
  still: Still;
  view?: View;
  regions?: Regions;
}

/** The last case that could be read. */
export const shown = signal<Shown | undefined>(undefined);
/** Why the present one cannot. */
export const mistake = signal<Error | undefined>(undefined);
export const constants = signal<[name: string, value: string][]>([]);
/** The view of the present case, once there is one. */
export const view = computed(() => (shown.value?.question === question.value ? shown.value.view : undefined));

async function read(asked: Question, signal: AbortSignal): Promise<Shown> {
  const { puzzle, text, options, played, definition } = asked;
  if (puzzle === "regions") {
    const neighbours = options.neighbours === "4" ? 4 : 8;
    const regions = await reader.regions(text, { mark: options.mark, neighbours, signal });
    return { question: asked, still: regions.still, regions };
  }
  constants.value = puzzle === "toml" ? await reader.constants(definition, { signal }) : [];
  const limits = { memory: "256M", timeout: 5, signal };
  const view = await reader.view(puzzleOf(asked), text.trim() ? text : null, {
    ...rulesOf(asked),
    ...limits,
    played,
  });
  return { question: asked, still: view.still, view };
}

effect(() => {
  const [asked, outdated] = [question.value, new AbortController()];
  if (shown.peek()?.question.puzzle !== asked.puzzle) shown.value = undefined;
  read(asked, outdated.signal).then(
    (result) => outdated.signal.aborted || batch(() => ([shown.value, mistake.value] = [result, undefined])),
    (error: Error) => outdated.signal.aborted || (mistake.value = error),
  );
  return () => outdated.abort();
});

export function play(name: string): void {
  if (view.value?.moves.some((move) => move.name === name))
    change({ played: [...question.value.played, name] }, "step");
}

/** The options under which the position that is shown has the goal that it had. */
export function withGoal(): Question["options"] {
  const { needsGoal, goal } = shown.value?.view ?? {};
  return needsGoal && goal ? { ...question.value.options, goal } : question.value.options;
}

/** The text of a position whose cells have these paints. */
export function spelled(still: Still, paints: readonly number[]): string {
  return (
    still.cells.map((cell, place) => cell.before + still.paints[paints[place] ?? 0]?.text).join("") +
    still.after
  );
}
