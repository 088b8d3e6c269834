import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export default defineConfig({
  root: "site",
  base: "./",
  resolve: { alias: { fewest: path("dist/package/browser.js"), "./download.js": path("site/download.ts") } },
  worker: { format: "es" },
  build: { outDir: "../dist/site", emptyOutDir: true },
});
