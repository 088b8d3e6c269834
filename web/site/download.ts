// Takes the place of the package's module of this name. A plain file server compresses nothing, so the page does.
import { XzReadableStream } from "xz-decompress";

export async function download(): Promise<Response | ArrayBuffer> {
  const response = await fetch(new URL("../dist/engine.xz", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  return new Response(new XzReadableStream(response.body)).arrayBuffer();
}
