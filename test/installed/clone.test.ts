import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { codeOf } from "../manual/pages.ts";
import { describeWith } from "../support/needs.ts";
import { ROOT } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";

describeWith(["git"], "a fresh clone", () => {
  test("serves the studio after the README's first command", { timeout: 600_000 }, async () => {
    const lines = codeOf("README.md", "sh").join("").trim().split("\n");
    const [start, ...rest] = lines.map((line) => line.replace(/ +#.*/, ""));
    // The other is the suite that this one belongs to.
    expect(rest).toEqual(["npm test"]);

    const cwd = temporaryFolder();
    execFileSync("git", ["clone", "--quiet", ROOT, cwd]);
    const { PATH, HOME, ...others } = process.env;
    const registry = Object.entries(others).filter(([name]) => /registry|proxy|cert/i.test(name));
    const env = { PATH, HOME, ...Object.fromEntries(registry), WORKSPACE: temporaryFolder() };
    const options = '--silent -- --dir "$WORKSPACE" --host 127.0.0.1 --port 0 --no-open --json';
    const child = spawn("sh", ["-c", `${start} ${options}`], {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", "pipe", 2],
    });
    const closed = once(child, "close");
    onTestFinished(async () => {
      if (child.exitCode === null) process.kill(-child.pid);
      await closed;
    });
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
    expect(await (await fetch(JSON.parse(line).studio)).text()).toContain("<title>Mien");
  });
});
