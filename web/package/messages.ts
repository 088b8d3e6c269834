import type { Progress } from "./types.js";

/** What tells a busy worker to stop: a shared word that is set or, without shared memory, an address that is revoked. */
export type StopFlag = Int32Array | string;

export interface Job {
  order: string;
  flag: StopFlag;
}

export interface Failure {
  message: string;
  isLimit?: boolean;
  line?: number;
  columns?: { start: number; end: number };
}

/** How a job ends. After `lost` and `broken` the worker is of no more use. */
export type Ending =
  | { value?: unknown }
  | { failure: Failure }
  | { lost: "time" }
  | { lost: "memory"; bytes: number }
  | { broken: string };

export type Reply = Ending | { progress: Progress };

/** The caller's end of a worker. */
export interface Link {
  post(job: Job): void;
  end(): void;
}

export type Connect = (hear: (reply: Reply) => void) => Link;
