import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";

// As a user's own shell would be, without what `npm run` and vitest add.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|NODE_PATH|VITEST)/.test(name)),
);

export async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${program} ${args.join(" ")} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}

export async function install(...packages) {
  const project = temporaryFolder();
  writeFileSync(join(project, "package.json"), '{"private":true,"type":"module"}');
  await run(project, "npm", "install", "--no-audit", "--no-fund", ...packages);
  return project;
}

export const commandIn = (project) => join(project, "node_modules", ".bin", "mien");

export async function pack() {
  const folder = temporaryFolder();
  return join(folder, (await run(ROOT, "npm", "pack", "--silent", "--pack-destination", folder)).trim());
}
