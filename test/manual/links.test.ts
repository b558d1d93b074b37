import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/paths.ts";
import { PAGES, read } from "./pages.ts";

/** Every file under a folder, but not what was installed, made by a test or stored by a release. */
function filesIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter(({ name }) => !["node_modules", "output", "released"].includes(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`));
}

const sources = ["apps", "packages", "scripts", "test"].flatMap(filesIn);
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksIn = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    from: page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

const isBroken = ({ target, anchor }) =>
  !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));

test("the manual's links lead somewhere", () => {
  const pages = [...PAGES, "CHANGELOG.md", ...sources.filter((file) => file.endsWith(".md"))];
  expect(pages.flatMap(linksIn).filter(isBroken)).toEqual([]);
});

test("the pages that messages and comments name are there", () => {
  const named = sources
    .filter((file) => /\.(tsx?|js|py|swift|html|toml)$/.test(file))
    .flatMap((from) =>
      [...read(from).matchAll(/\b(docs\/[\w-]+\.md)#?([\w-]*)/g)].map(([, target, anchor]) => ({
        from,
        target,
        anchor,
      })),
    );
  expect(named).toContainEqual(expect.objectContaining({ from: "packages/server/src/http/app.ts" }));
  expect(named.filter(isBroken)).toEqual([]);
});

test("every page and picture is linked from another page", () => {
  const linked = PAGES.flatMap(linksIn).flatMap(({ from, target }) => (from === target ? [] : target));
  expect(filesIn("docs").filter((file) => !linked.includes(file))).toEqual([]);
});
