import type { Failure } from "./messages.js";

/** Bad input or bad options. */
export class InputError extends Error {
  override name = "InputError";
  /** The line of the mistake, from 1, where that is known. */
  readonly line: number | undefined;
  /** Its characters in that line, from 0. */
  readonly columns: { start: number; end: number } | undefined;

  constructor({ message, line, columns }: Failure) {
    super(message);
    this.line = line;
    this.columns = columns;
  }
}

/** Time or memory ran out in a call that has no answer to say so. */
export class LimitError extends Error {
  override name = "LimitError";
}
