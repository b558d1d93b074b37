// Installs and builds whatever is out of date. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const stamps = join(root, "node_modules", ".cache", "mien");

/**
 * @param {string} path
 * @returns {string[]} the name, size and time of every source file at or under it
 */
function describe(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path)
    .filter((name) => name !== "node_modules" && !name.endsWith(".test.ts"))
    .flatMap((name) => describe(join(path, name)));
}

/** @param {{ name: string, inputs: string[], output: string, command: string }} step */
function runIfStale({ name, inputs, output, command }) {
  const files = ["pnpm-lock.yaml", ...inputs].flatMap((input) => describe(join(root, input)));
  const fingerprint = createHash("sha1").update(files.join("\n")).digest("hex");
  const stamp = join(stamps, name);
  if (existsSync(join(root, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint) return;

  // npm sets npm_config_force for a git install, which makes pnpm fetch every platform's binaries.
  const { npm_config_force: _force, ...env } = process.env;
  console.error(`mien: preparing the ${name}…`);
  // Standard output belongs to the command that runs next.
  const { status } = spawnSync(command, { cwd: root, env, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  mkdirSync(stamps, { recursive: true });
  writeFileSync(stamp, fingerprint);
}

/** The build tools set this range. Outside it they fail much later, with a page of their own errors. */
function requireSupportedNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  console.error(
    `Mien needs Node 20.19 or a later 20, 22.12 or a later 22, or 24 and later, and this is ${process.versions.node}. Install the current LTS from https://nodejs.org.`,
  );
  process.exit(1);
}

requireSupportedNode();
const calledByPnpmInstall =
  process.env.npm_lifecycle_event === "prepare" && process.env.npm_config_user_agent?.startsWith("pnpm");

if (!calledByPnpmInstall) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  runIfStale({
    name: "dependencies",
    inputs: ["pnpm-workspace.yaml"],
    output: "node_modules/.modules.yaml",
    command: `npx --yes ${packageManager} install --frozen-lockfile --ignore-scripts --prod=false --reporter=append-only`,
  });
  for (const [name, output, ...inputs] of [
    ["character", "dist/character.glb", "packages/core", "packages/character"],
    ["pages", "dist/web", "packages", "apps/viewer", "apps/studio", "apps/tasks", "apps/library"],
    ["command", "dist/cli.js", "packages", "apps/cli", "apps/library", "package.json"],
    ["extension", "dist/mien-blender.zip", "apps/blender", "package.json"],
    // Running from a clone needs no library, and starts sooner without it.
    ...(process.argv.includes("--library") ? [["library", "dist/types", "packages", "apps/library"]] : []),
  ]) {
    const script = `scripts/build-${name}.ts`;
    runIfStale({
      name,
      output,
      inputs: ["scripts", ...inputs],
      command: `node node_modules/tsx/dist/cli.mjs ${script}`,
    });
  }
}
