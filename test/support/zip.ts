import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "three/addons/libs/fflate.module.js";
import { temporaryFolder } from "./server.ts";

/** The bytes of each file by its name, as read by another library than the one that wrote them. */
export function filesInZip(zip) {
  return Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes)]));
}

/** Unpacks into a new folder. */
export function unzip(zip) {
  const folder = temporaryFolder();
  for (const [name, bytes] of Object.entries(filesInZip(zip))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}
