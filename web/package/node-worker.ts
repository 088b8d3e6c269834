import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import type { Job } from "./messages.js";
import { initSync } from "./wasm/engine.js";
import { work } from "./work.js";

const { memory } = initSync({ module: readFileSync(new URL("./wasm/engine_bg.wasm", import.meta.url)) });
parentPort?.on("message", (job: Job) => work(job, memory, (reply) => parentPort?.postMessage(reply)));
