import { type Engine, engineOn } from "./calls.js";
import type { Reply } from "./messages.js";

/** An engine with a worker and tables of its own. */
export function createEngine(): Engine {
  return engineOn((hear) => {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => hear(data);
    worker.onerror = (error) => hear({ broken: error.message || "the worker did not start" });
    return { post: (job) => worker.postMessage(job), end: () => worker.terminate() };
  });
}

export type { Engine };
export { InputError, LimitError } from "./errors.js";
export type * from "./types.js";

/** The calls of an engine that the whole program shares. */
export const { solve, solutions, explore, generate, regions, view } = createEngine();
