// The worker's side.
import type { Ending, Job, Reply, StopFlag } from "./messages.js";
import type { Progress } from "./types.js";
import { call } from "./wasm/engine.js";

const POLL_MS = 100;

/** Carries out a job on the engine, which must have been started. */
export function work({ order, flag }: Job, memory: WebAssembly.Memory, reply: (reply: Reply) => void): void {
  let panic: string | undefined;
  const fewestHost = {
    report: (progress: string): void => reply({ progress: JSON.parse(progress) as Progress }),
    isStopped: watch(flag),
    panicked: (message: string): void => void (panic = message),
  };
  Object.assign(globalThis, { fewestHost });
  try {
    reply(JSON.parse(call(order), (_, value: unknown) => value ?? undefined) as Ending);
  } catch (error) {
    // An allocation that fails traps without a panic.
    const isMemory =
      panic === undefined && error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
    reply(
      isMemory
        ? { lost: "memory", bytes: memory.buffer.byteLength }
        : { broken: `a bug in fewest ended the search: ${panic ?? String(error)}` },
    );
  }
}

function watch(flag: StopFlag): () => boolean {
  if (typeof flag !== "string") return () => Atomics.load(flag, 0) !== 0;
  let [isRaised, next] = [false, performance.now() + POLL_MS];
  return () => {
    if (isRaised || performance.now() < next) return isRaised;
    isRaised = isRevoked(flag);
    next = performance.now() + POLL_MS;
    return isRaised;
  };
}

/** A busy worker gets no messages, but it can ask for an address of its own page and wait. */
function isRevoked(address: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}
