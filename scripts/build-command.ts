import { rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist/node", { recursive: true, force: true });
await build({
  entryPoints: { cli: "apps/cli/src/main.ts" },
  outdir: "dist",
  // Each subcommand loads only its own chunks, which keeps start-up short.
  splitting: true,
  chunkNames: "node/[name]-[hash]",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["bufferutil", "utf-8-validate", "msgpackr-extract"],
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
