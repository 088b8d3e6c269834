import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  root: "site",
  base: "./",
  // The page uses the package as it is published.
  resolve: { alias: { fewest: fileURLToPath(new URL("dist/package/browser.js", import.meta.url)) } },
  worker: { format: "es" },
  build: { outDir: "../dist/site", emptyOutDir: true },
});
