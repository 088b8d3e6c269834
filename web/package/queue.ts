import type { Connect, Ending, Link, Reply, StopFlag } from "./messages.js";
import type { Control } from "./types.js";

/** A worker that has not stopped this long after it was asked is ended, and its tables are lost. */
const GRACE_MS = { signal: 800, stop: 3000 };

/** One worker, which takes orders in turn. It starts with the first. */
export class Queue {
  readonly #connect: Connect;
  #link: Link | undefined;
  #hear: ((reply: Reply) => void) | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(connect: Connect) {
    this.#connect = connect;
  }

  run(order: object, control: Control): Promise<Ending> {
    const { signal } = control;
    const turn = this.#last.then(() => (signal?.aborted ? {} : this.#work(JSON.stringify(order), control)));
    this.#last = turn.catch(() => undefined);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(new DOMException("the search was aborted", "AbortError"));
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);
      void turn.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  close(): void {
    this.#hear?.({ broken: "the engine was closed" });
    this.#disconnect();
  }

  #disconnect(): void {
    this.#link?.end();
    this.#link = undefined;
  }

  #work(order: string, { signal, stop, onProgress }: Control): Promise<Ending> {
    const [flag, finished] = [newFlag(), new AbortController()];
    const timers: ReturnType<typeof setTimeout>[] = [];
    return new Promise<Ending>((resolve) => {
      this.#hear = (reply) => {
        if ("progress" in reply) return signal?.aborted ? undefined : onProgress?.(reply.progress);
        if ("lost" in reply || "broken" in reply) this.#disconnect();
        this.#hear = undefined;
        resolve(reply);
      };
      for (const [source, grace] of [
        [signal, GRACE_MS.signal],
        [stop, GRACE_MS.stop],
      ] as const) {
        const ask = (): void => {
          raise(flag);
          timers.push(setTimeout(() => this.#hear?.({ lost: "time" }), grace));
        };
        if (source?.aborted) ask();
        source?.addEventListener("abort", ask, { signal: finished.signal });
      }
      // A worker that was ended may still have replies on their way.
      const link: Link = (this.#link ??= this.#connect(
        (reply) => this.#link === link && this.#hear?.(reply),
      ));
      link.post({ order, flag });
    }).finally(() => {
      raise(flag);
      finished.abort();
      timers.forEach(clearTimeout);
    });
  }
}

function newFlag(): StopFlag {
  // A page has shared memory only under special headers.
  const canShare = typeof SharedArrayBuffer === "function";
  return canShare ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob());
}

function raise(flag: StopFlag): void {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}
