import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Holds a run's temporary folders. Workers are ended by a signal, so they cannot remove their own. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "mien-tests-"));
  process.env.MIEN_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
