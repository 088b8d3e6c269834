import { Worker } from "node:worker_threads";
import { type Engine, engineOn } from "./calls.js";
import type { Reply } from "./messages.js";

/** An engine with a worker and tables of its own. */
export function createEngine(): Engine {
  return engineOn((hear) => {
    // The caller's flags, such as --input-type, may not suit a worker.
    const options = { execArgv: [], resourceLimits: { stackSizeMb: 64 } };
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), options);
    worker.on("error", (error) => hear({ broken: String(error) }));
    worker.on("message", (reply: Reply) => {
      // An idle worker must not keep the process alive.
      if (!("progress" in reply)) worker.unref();
      hear(reply);
    });
    return {
      post(job) {
        worker.ref();
        worker.postMessage(job);
      },
      end: () => void worker.terminate(),
    };
  });
}

export type { Engine };
export { InputError, LimitError } from "./errors.js";
export type * from "./types.js";

/** The calls of an engine that the whole program shares. */
export const { solve, solutions, explore, generate, regions, view } = createEngine();
