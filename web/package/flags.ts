import type { Position, Puzzle } from "./types.js";

type Flag = [name: string, value: string | null];

export function spell(position: Position | null | undefined): string | undefined {
  return typeof position === "string" || position == null
    ? (position ?? undefined)
    : JSON.stringify(position);
}

export function named(puzzle: Puzzle): { puzzle: string; definition?: string } {
  if (typeof puzzle === "string") return { puzzle };
  return { puzzle: `definition.${puzzle.format ?? "toml"}`, definition: puzzle.definition };
}

/** Options as the command's flags, which the engine checks. */
export function flags(options: object): Flag[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]): Flag[] => {
    if (["signal", "stop", "onProgress", "pieces"].includes(key)) return [];
    const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    return values(name, value).map((text) => [name, text]);
  });
}

function values(name: string, value: unknown): (string | null)[] {
  if (value == null || value === false || value === Infinity) return [];
  if (value === true) return [null];
  if (typeof value === "number" && name === "timeout") return [`${value.toFixed(6)}s`];
  if (typeof value === "number" && name === "memory") return [`${value}B`];
  if (!Array.isArray(value)) return [String(value)];
  if (name === "size" || name === "moves") return [value.join(name === "size" ? "x" : ",")];
  return value.every((item) => typeof item === "string") ? value : [JSON.stringify(value)];
}
