import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "vite";

const pages = ["apps/viewer", "apps/studio"].flatMap((app) =>
  readdirSync(app)
    .filter((name) => name.endsWith(".html"))
    .map((name) => resolve(app, name)),
);

await build({
  configFile: false,
  root: "apps",
  // Relative, so that the pages work under a reverse proxy's path prefix.
  base: "./",
  logLevel: "warn",
  build: {
    outDir: resolve("dist/web"),
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    rolldownOptions: { input: pages },
  },
});
