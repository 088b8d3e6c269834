// The case on the page, which the address holds.
import { computed, signal } from "@preact/signals";
import type { Puzzle, PuzzleName, Rules } from "fewest";
import { FORMATS, KINDS, example, kindOf } from "../kinds";

export interface Question {
  puzzle: string;
  /** The start, as it was typed. */
  text: string;
  definition: string;
  /** The values of the kind's fields that are not at their defaults. */
  options: Readonly<Record<string, string>>;
  /** Values in TOML that replace the definition's. */
  constants: Readonly<Record<string, string>>;
  played: readonly string[];
}

/** Browsers limit how often the address may change. */
const WRITING_MS = 350;

export const question = signal(fromAddress());
export const kind = computed(() => kindOf(question.value.puzzle));
const earlier = signal<readonly Question[]>([]);
export const canUndo = computed(() => earlier.value.length > 0 || question.value.played.length > 0);
let writing: ReturnType<typeof setTimeout> | undefined;

/** Changes the case. A new `page` is reached by the back button, a `step` by undo, and a `detail` by neither. */
export function change(changes: Partial<Question>, size: "page" | "step" | "detail"): void {
  const next = { ...question.value, ...changes };
  if (size === "page") {
    writeAddress();
    history.pushState(null, "", toAddress(next));
  }
  if (size !== "detail") earlier.value = size === "page" ? [] : [...earlier.value, question.value];
  question.value = next;
  writing ??= setTimeout(writeAddress, WRITING_MS);
}

export function undo(): void {
  change(earlier.value.at(-1) ?? { played: question.value.played.slice(0, -1) }, "detail");
  earlier.value = earlier.value.slice(0, -1);
}

export function writeAddress(): void {
  if (writing !== undefined) history.replaceState(null, "", toAddress(question.value));
  clearTimeout(writing);
  writing = undefined;
}

addEventListener("beforeunload", writeAddress);
addEventListener("popstate", () => {
  clearTimeout(writing);
  [writing, earlier.value, question.value] = [undefined, [], fromAddress()];
});

export function toAddress({ puzzle, text, definition, options, constants, played }: Question): string {
  const settings = Object.entries(constants).map(([name, value]) => [`set.${name}`, value]);
  const all = [
    ...Object.entries({ puzzle, start: text, ...options, played: played.join(" "), definition }),
    ...settings,
  ];
  return `#${new URLSearchParams(all.filter(([, value]) => value)).toString()}`;
}

/** Only the fields of the page are read, so that a link can set no limit and start no search. */
function fromAddress(): Question {
  const all = new URLSearchParams(location.hash.slice(1));
  const [puzzle, entries] = [all.get("puzzle") ?? "", [...all]];
  if (!kindOf(puzzle).puzzles.includes(puzzle)) return example(KINDS[0]);
  const settings = entries.filter(([name]) => name.startsWith("set."));
  return {
    puzzle,
    text: all.get("start") ?? "",
    definition: all.get("definition") ?? "",
    options: Object.fromEntries(
      entries.filter(([name]) => kindOf(puzzle).fields.some((field) => field.name === name)),
    ),
    constants: Object.fromEntries(settings.map(([name, value]) => [name.slice("set.".length), value])),
    played: all.get("played")?.split(" ").filter(Boolean) ?? [],
  };
}

export function puzzleOf({ puzzle, definition }: Question): Puzzle {
  const format = FORMATS.find((format) => format === puzzle);
  return format ? { definition, format } : (puzzle as PuzzleName);
}

export function rulesOf({ options: { goal, metric, reach, ring }, constants }: Question): Rules {
  const set = Object.entries(constants).map(([name, value]) => `${name}=${value}`);
  return { goal, metric, reach: reach ? Number(reach) : undefined, ring: Boolean(ring), set };
}
