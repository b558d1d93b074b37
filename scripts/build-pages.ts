import { readdirSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { build, type Rolldown } from "vite";
import { writeNotices } from "./notices.ts";

const OUT = resolve("dist/web");

const pages = ["apps/viewer", "apps/studio", "apps/tasks"].flatMap((app) =>
  readdirSync(app)
    .filter((name) => name.endsWith(".html"))
    .map((name) => resolve(app, name)),
);

/** A worker is bundled apart, and reaches the pages' output as a file that no longer says what it holds. */
const workerModules: string[] = [];

const { output } = (await build({
  configFile: false,
  root: "apps",
  // Relative, so that the pages work under a reverse proxy's path prefix.
  base: "./",
  logLevel: "warn",
  worker: {
    plugins: () => [{ name: "notices", renderChunk: (_, { moduleIds }) => void workerModules.push(...moduleIds) }],
  },
  build: {
    outDir: OUT,
    emptyOutDir: true,
    // An exported page finds the element's files by it.
    manifest: "manifest.json",
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    rolldownOptions: {
      input: [...pages, resolve("apps/library/src/element.ts")],
      // Plain pages load the element by a name that does not change.
      output: {
        entryFileNames: ({ name }) => (name === "element" ? "viewer/mien-avatar.js" : "assets/[name]-[hash].js"),
      },
    },
  },
})) as Rolldown.RolldownOutput;

await writeNotices(join(OUT, "assets", "THIRD-PARTY-NOTICES.txt"), [
  ...output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])),
  ...workerModules,
]);
// Compressed once here, and not for each of thousands of viewers.
for (const name of await readdir(join(OUT, "assets"))) {
  // MediaPipe's runtime is for the performer's own browser, and a copy would add 5 MB to every install.
  if (name.startsWith("vision_wasm")) continue;
  const path = join(OUT, "assets", name);
  if (/\.(js|css|wasm)$/.test(name)) await writeFile(`${path}.gz`, await promisify(gzip)(await readFile(path)));
}
