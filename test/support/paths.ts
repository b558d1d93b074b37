import { accessSync, constants, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
export const CLI = join(DIST, "cli.js");

/** Real captures, avatars and specifications. They are other people's work, so they live beside the checkout. */
export const sharedPath = (...parts) => join(ROOT, "..", "shared", ...parts);
export const dataPath = (...parts) => sharedPath("data", ...parts);

/** A place for screenshots to look at, ignored by git. */
export function outputPath(...parts) {
  const path = join(ROOT, "test", "output", ...parts);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export function findProgram(name) {
  return [...process.env.PATH.split(delimiter), "/usr/sbin"]
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}
