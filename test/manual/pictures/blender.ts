import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startUser } from "../../blender/session.ts";
import { DIST } from "../../support/paths.ts";
import { writeDemo } from "../reader-files.ts";
import { savePicture } from "./save-picture.ts";

export async function blender() {
  const { home, env, server, takePath } = await startUser();
  try {
    for (const line of [1, 2, 3]) await writeDemo(takePath(`line-00${line}`), { from: 3 * (line - 1), seconds: 3 });
    const screen = ["--auto-servernum", "--server-args=-screen 0 1180x760x24"];
    const script = ["--python", join(import.meta.dirname, "blender-scene.py"), "--", join(DIST, "character.glb")];
    const command = [...screen, "blender", "--window-geometry", "0", "0", "1180", "760", ...script];
    await promisify(execFile)("xvfb-run", command, { env, cwd: home, timeout: 170_000 });
    savePicture("blender", [readFileSync(join(home, "screen.png"))]);
  } finally {
    await server.close();
  }
}
