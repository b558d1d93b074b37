import { expect, test } from "vitest";
import { read } from "./pages.ts";
import { REFERENCES, UNWRITTEN } from "./references.ts";

test.each(Object.entries(REFERENCES))("%s agrees with the code", async (page, update) => {
  const text = read(page);
  expect(text, "Run `npm run docs`.").toBe(await update(text));
  expect(text.split("\n").filter((line) => line.includes(UNWRITTEN))).toEqual([]);
});

test.each([
  ["a figure", "README.md", "| A face frame | ", "$&1"],
  ["an option", "docs/commands.md", "| `--fps <rate>` |", "| `--rate <rate>` |"],
  ["a request", "docs/api.md", "### `GET /api/links`", "### Links"],
  ["a request that the server lacks", "docs/api.md", "### `GET /api/links`", "$&, `PUT /api/links`"],
  ["a socket", "docs/api.md", "### `WebSocket /api/live`", "### Live"],
  ["a request's default", "docs/api.md", "(0 to 60; default `0`)", "(0 to 60; default `3`)"],
  ["a setting", "docs/settings.md", "| `stage.delay` |", "| `stage.lag` |"],
  ["a setting's default", "docs/settings.md", "| `7421` |", "| `7422` |"],
  ["a format", "docs/formats.md", "| `.bvh` | yes | yes |", "| `.bvh` | yes | |"],
])("a page that is wrong about %s is noticed", async (_what, page, right, wrong) => {
  const text = read(page).replace(right, wrong);
  expect(await REFERENCES[page](text)).not.toBe(text);
});
