import { copyFile, rm } from "node:fs/promises";
import { prepareBuiltIns } from "@mien/server";
import { build } from "rolldown";
import { writeNotices } from "./notices.ts";

await rm("dist/node", { recursive: true, force: true });
const { output } = await build({
  input: {
    cli: "apps/cli/src/main.ts",
    server: "apps/library/src/server.ts",
    "job-worker": "packages/server/src/worker/main.ts",
    "hotkey-listener": "packages/server/src/cues/hotkey-listener.ts",
  },
  platform: "node",
  external: ["bufferutil", "utf-8-validate", "msgpackr-extract", "uiohook-napi"],
  // Draco's decoder finds its WebAssembly through __dirname.
  transform: { target: "node20", define: { __dirname: "import.meta.dirname" } },
  // Each subcommand loads only its own chunks, which keeps start-up short.
  output: { dir: "dist", chunkFileNames: "node/[name]-[hash].js", comments: false },
});
await copyFile(
  "packages/formats/node_modules/draco3dgltf/draco_decoder_gltf.wasm",
  "dist/node/draco_decoder_gltf.wasm",
);
// Opus's does too.
await copyFile("packages/formats/node_modules/@evan/opus/wasm/simd.wasm", "dist/node/simd.wasm");
await copyFile("packages/formats/node_modules/@evan/opus/wasm/opus.wasm", "dist/node/opus.wasm");
// Its package leaves out the licence of the codec that it compiles.
await copyFile("scripts/libopus-licence.txt", "dist/node/LIBOPUS-LICENCE.txt");
await writeNotices(
  "dist/node/THIRD-PARTY-NOTICES.txt",
  output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])),
);
await prepareBuiltIns("dist");
