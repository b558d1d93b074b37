import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/paths.ts";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/** The table in the manual is the rule: a folder imports only from the rows below its own. */
const rows = [...read("docs", "architecture.md").matchAll(/^\| `((?:apps|packages)\/(\w+))` \|.*\| (\w+) \|$/gm)]
  .map(([, folder, name, runsIn]) => ({ folder, name: `@mien/${name}`, runsIn }))
  .filter(({ runsIn }) => !["iPhone", "Blender"].includes(runsIn));

function importsOf(folder) {
  return readdirSync(join(ROOT, folder, "src"), { recursive: true })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .flatMap((file) => {
      const found = read(folder, "src", file).matchAll(
        /(?:^(?:import|export)(?: type)? (?:\{[^}]*\}|[^"\n]*) from |^import |\bimport\()"([^"]+)"/gm,
      );
      return [...found].map(([statement, specifier]) => ({
        file: join(folder, "src", file),
        specifier,
        isType: /^\w+ type /.test(statement),
      }));
    });
}

test("the manual's table has every package", () => {
  const folders = ["apps", "packages"].flatMap((parent) =>
    readdirSync(join(ROOT, parent)).map((name) => `${parent}/${name}`),
  );
  expect(rows.map(({ folder }) => folder).sort()).toEqual(
    folders.filter((folder) => existsSync(join(ROOT, folder, "package.json"))).sort(),
  );
});

test.each(rows)("$folder imports one way, by name, and what its manifest lists", ({ folder, runsIn }) => {
  const below = rows.slice(rows.findIndex((row) => row.folder === folder) + 1);
  const reachable = below.filter((row) => [runsIn, "both"].includes(row.runsIn) || runsIn === "each");
  const used = new Set();
  for (const { file, specifier, isType } of importsOf(folder)) {
    const where = `${file} imports ${specifier}`;
    if (specifier.startsWith(".")) {
      if (specifier.endsWith("/package.json")) continue;
      expect(relative(folder, join(dirname(file), specifier)), where).not.toMatch(/^\.\./);
    } else if (specifier.startsWith("node:")) expect(runsIn, where).toBe("Node");
    else {
      const [name] = specifier.match(/^(@[^/]+\/)?[^/]+/);
      used.add(name);
      // A type is gone from the bundle, so it may come from a folder that runs elsewhere.
      if (name.startsWith("@mien/"))
        expect(
          (isType ? below : reachable).map((row) => row.name),
          where,
        ).toContain(name);
    }
  }
  expect([...used].sort()).toEqual(Object.keys(JSON.parse(read(folder, "package.json")).dependencies ?? {}).sort());
});
