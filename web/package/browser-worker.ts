import type { Job, Reply } from "./messages.js";
import start from "./wasm/engine.js";
import { work } from "./work.js";

const started = start();
const reply = (message: Reply): void => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  started.then(
    () => work(data, reply),
    (error: unknown) => reply({ broken: `the engine did not start: ${String(error)}` }),
  );
});
