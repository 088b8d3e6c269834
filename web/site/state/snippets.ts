// The case as a command and as Python.
import type { Regions } from "fewest";
import { type Question, puzzleOf } from "./question";

function word(text: string): string {
  if (text.includes("'") && !/["$`\\!]/.test(text)) return `"${text}"`;
  return /^[\w./=-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export function fileName(asked: Question): string {
  return typeof puzzleOf(asked) === "string" ? asked.puzzle : `puzzle.${asked.puzzle}`;
}

function settings({ constants }: Question): string[] {
  return Object.entries(constants).map(([name, value]) => `${name}=${value}`);
}

export function command(asked: Question): string {
  const flags = Object.entries(asked.options).map(([name, value]) =>
    name === "ring" ? "--ring" : `--${name}=${word(value)}`,
  );
  const rest = [...flags, ...settings(asked).map((setting) => `--set ${word(setting)}`)];
  const text = asked.text.trim();
  const piped = (...words: string[]): string =>
    [`printf '%s\\n' ${word(text)} | fewest`, ...words, ...rest].join(" ");
  if (asked.puzzle === "regions") return piped("regions");
  if (text.includes("\n") || text.startsWith("-")) return piped("solve", fileName(asked), "--file -");
  return ["fewest solve", fileName(asked), ...(text ? [word(text)] : []), ...rest].join(" ");
}

export function python(asked: Question, regions?: Regions): string {
  const quoted = JSON.stringify;
  if (asked.puzzle === "regions") {
    const cells = quoted(regions?.labels.map((row) => row.map(Math.sign)) ?? []);
    return `import fewest\n\nfewest.regions(${cells}, neighbours=${asked.options.neighbours === "4" ? 4 : 8})`;
  }
  const keywords = Object.entries(asked.options).map(
    ([name, value]) => `${name}=${name === "ring" ? "True" : quoted(value)}`,
  );
  const set = settings(asked).join("\n");
  const all = [
    quoted(fileName(asked)),
    ...(asked.text.trim() ? [quoted(asked.text.trim())] : []),
    ...keywords,
  ];
  if (set) all.push(`constants=tomllib.loads(${quoted(set)})`);
  return `import fewest${set ? ", tomllib" : ""}\n\nfewest.solve(${all.join(", ")})`;
}
