import { execFileSync } from "node:child_process";
import { appendFile, copyFile, cp, readFile, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";

const DECLARATIONS = resolve("node_modules/.cache/mien/declarations");
/** The product's own dependencies, which the user's bundler shares with the rest of their program. */
const external = /^(three|rxjs|zod|@pixiv\/three-vrm|node:\w+)($|\/)/;

await Promise.all(
  [DECLARATIONS, "dist/library", "dist/types"].map((folder) => rm(folder, { recursive: true, force: true })),
);

await build({
  input: ["apps/library/src/index.ts", "apps/library/src/element.ts"],
  external,
  // A file for each module, so that the user's bundler can leave out whatever they do not import.
  output: {
    dir: "dist/library",
    preserveModules: true,
    entryFileNames: ({ name }) => `${name.replace("apps/library/src/", "")}.js`,
  },
});

// Vite's development server reads the decoders' addresses as relative, and so does a page with no bundler.
const loader = await readFile("packages/stage/src/model-loader.ts", "utf8");
for (const [, decoder] of loader.matchAll(/new URL\("(three\/[^"]+)"/g)) {
  await cp(`packages/stage/node_modules/${decoder}`, `dist/library/packages/stage/src/${decoder}`);
}

const emit = [
  "--noEmit",
  "false",
  "--declaration",
  "--emitDeclarationOnly",
  "--rootDir",
  ".",
  "--outDir",
  DECLARATIONS,
];
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...emit], { stdio: "inherit" });
await build({
  input: Object.fromEntries(
    ["index", "element", "server"].map((name) => [name, `${DECLARATIONS}/apps/library/src/${name}.d.ts`]),
  ),
  external: (id) => !id.startsWith("@mien/") && !id.startsWith(".") && !id.startsWith(DECLARATIONS),
  treeshake: { moduleSideEffects: false },
  plugins: [
    {
      name: "workspace-declarations",
      resolveId: (id) =>
        id.startsWith("@mien/") ? `${DECLARATIONS}/packages/${id.slice("@mien/".length)}/src/index.d.ts` : null,
    },
    dts({ dtsInput: true, tsconfig: false }),
  ],
  output: { dir: "dist/types" },
});
// Written by hand, since a source file could not add to React's types without depending on them.
await copyFile("apps/library/element-tag.d.ts", "dist/types/element-tag.d.ts");
await appendFile("dist/types/element.d.ts", '\nimport "./element-tag.js";\n');
