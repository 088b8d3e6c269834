import { download } from "./download.js";
import type { Job, Reply } from "./messages.js";
import start from "./wasm/engine.js";
import { work } from "./work.js";

const started = start({ module_or_path: download() });
const reply = (message: Reply): void => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  started.then(
    ({ memory }) => work(data, memory, reply),
    (error: unknown) => reply({ broken: `the engine did not start: ${String(error)}` }),
  );
});
