import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "../support/paths.ts";
import { startTestServer, temporaryFolder } from "../support/server.ts";

/** A new user, who runs Mien in its usual workspace and has installed the zip that it offers. */
export async function startUser() {
  const home = temporaryFolder();
  const server = await startTestServer({ dir: join(home, "Mien") });
  const env = {
    ...process.env,
    HOME: home,
    BLENDER_USER_RESOURCES: join(home, "blender"),
    PYTHONDONTWRITEBYTECODE: "1",
  };
  const blender = (...flags) =>
    promisify(execFile)(findProgram("blender"), flags, { env, cwd: home, timeout: 170_000, maxBuffer: 2 ** 26 });
  mkdirSync(env.BLENDER_USER_RESOURCES);
  writeFileSync(join(home, "mien.zip"), await server.call("GET", "/blender/extension"));
  await blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", "mien.zip");

  /** Runs a script of this folder, which reads `given` and fills `seen`. */
  async function run(script, given) {
    writeFileSync(join(home, "given.json"), JSON.stringify(given));
    await blender("--background", "--python-exit-code", "1", "--python", join(import.meta.dirname, script));
    return JSON.parse(readFileSync(join(home, "seen.json"), "utf8"));
  }
  return { home, env, server, blender, run, takePath: (name) => join(server.dir, "takes", `${name}.mcap`) };
}
