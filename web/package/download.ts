/** The engine's WebAssembly. */
export function download(): Promise<Response | ArrayBuffer> {
  return fetch(new URL("./wasm/engine_bg.wasm", import.meta.url));
}
