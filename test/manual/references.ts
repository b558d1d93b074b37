// Brings the reference pages in line with the code. The code gives the facts, and the pages keep their own words.
import { VIDEO_EXTENSIONS } from "@mien/api";
import { MOTION_KINDS, OUTPUT_FORMATS } from "@mien/formats";
import { settingsSchema } from "@mien/settings";
import { program } from "../../apps/cli/src/program.ts";
import { createRoutes, startFeatures } from "../../packages/server/src/api.ts";
import { openContext } from "../../packages/server/src/server.ts";
import { DIST } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { code, describeDefault, describeValues, listOf, toJsonSchema, withoutNull } from "./describe-schema.ts";
import { read } from "./pages.ts";

/** Stands where a person has yet to write what something does. */
export const UNWRITTEN = "UNWRITTEN";

/** For each page, a function from its text to what its text should be. */
export const REFERENCES = {
  "README.md": updateFigures,
  "docs/commands.md": updateCommands,
  "docs/api.md": updateRequests,
  "docs/settings.md": (page) => updateRows(page, settingRows(toJsonSchema(settingsSchema)), /^\w[\w.[\]]*(?<!\.json)$/),
  "docs/formats.md": (page) => updateRows(page, formatRows(), /^\.\w+$/),
};

const cellsOf = (line) =>
  line
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());
const row = (cells) => `| ${cells.join(" | ")} |`.replace(/(?<=\|) {2}(?=\|)/g, " ");

/** Fills the README's table of figures from the rows that have the same first cell in the page on performance. */
function updateFigures(page) {
  const measured = read("docs/performance.md").split("\n").map(cellsOf);
  return page.replace(/(?<=^\| What \| Mien \|.*\n.*\n)(\|.*\n)+/m, (rows) =>
    rows.replace(/.+/g, (line) => {
      const [what] = cellsOf(line);
      const [, mien = UNWRITTEN, peer, result] = measured.find(([first]) => first === what) ?? [];
      return row([what, mien, peer, result]);
    }),
  );
}

/** Replaces the lines under each `## mien NAME`, down to the end of its table. */
function updateCommands(page) {
  const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/--[a-z-]+|~\/Mien|FILE@1\.5/g, code);
  const help = program.createHelp();
  return program.commands.reduce((text, command) => {
    const heading = `\n## mien ${command.name()}\n\n`;
    const rows = [
      ...command.registeredArguments.map((argument) => [`<${argument.name()}>`, help.argumentDescription(argument)]),
      ...help
        .visibleOptions(command)
        .filter(({ long }) => long !== "--help")
        .map((option) => [option.flags, help.optionDescription(option) + (option.mandatory ? " (required)" : "")]),
    ];
    const table = [
      `${code(`mien ${command.name()} ${command.usage()}`)}: ${command.description()}.\n`,
      "| Takes | Meaning |\n| --- | --- |",
      ...rows.map(([name, meaning]) => row([code(name), sentence(meaning)])),
    ].join("\n");
    if (!text.includes(heading)) return `${text}${heading}${table}\n`;
    return text.replace(new RegExp(`${heading}(\`mien .*\n\n(\\|.*\n)+\n?)?`), (old, block) =>
      block && !old.endsWith("\n\n") ? `${heading}${table}\n` : `${heading}${table}\n\n`,
    );
  }, page);
}

/** Each request and socket of a real server, as `METHOD /path`, with the schemas that check it. */
async function readRouteTable() {
  const parts = [];
  const own = (part) => parts[parts.push(part) - 1];
  try {
    const options = { dir: temporaryFolder(), host: "127.0.0.1", port: 0, raw: false, assets: DIST };
    const context = await openContext(options, own);
    const features = await startFeatures(context, own, () => ({}));
    const table = new Map();
    for (const { method, path, handler } of createRoutes(context, features, {}).routes) {
      if (method === "ALL" || path === "/") continue;
      const request = `${method} ${path.replace(/:(\w+)(\{.*?\})?\??/g, (_, name) => name.toUpperCase())}`;
      table.set(request, [...(table.get(request) ?? []), ...(handler.schema ? [handler] : [])]);
    }
    for (const { sockets = [] } of Object.values(features)) {
      for (const { path } of sockets) table.set(`WebSocket ${path}`, []);
    }
    return table;
  } finally {
    for (const part of parts.reverse()) await part.close?.();
  }
}

function describeInput({ target, schema }) {
  const { properties = {}, required = [] } = toJsonSchema(schema);
  const fields = Object.entries(properties).map(([name, field]) => {
    const usual = describeDefault(field);
    const facts = [describeValues(field), required.includes(name) && "required", usual && `default ${usual}`];
    const told = facts.filter((fact) => fact && !["text", "any value"].includes(fact));
    return told.length > 0 ? `${code(name)} (${told.join("; ")})` : code(name);
  });
  return fields.length > 0 ? [`> **${target === "json" ? "Body" : "Query"}:** ${listOf(fields, "and")}.`] : [];
}

/** Replaces the quoted lines under each heading that names requests, and adds a heading for each that has none. */
async function updateRequests(page) {
  const table = await readRouteTable();
  const REQUEST = /`((?:[A-Z]+|WebSocket) \/[^`]*)`/g;
  const requestsIn = (text) => [...text.matchAll(REQUEST)].map(([, request]) => request);
  const documented = requestsIn(page.match(/^### .*/gm).join());
  const missing = [...table.keys()].filter((request) => !documented.includes(request));
  const added = missing.map((request) => `\n### ${code(request)}\n\n${UNWRITTEN}\n`);
  return (page + added.join("")).replace(/^(### `.*)\n\n((?:>.*\n)+\n)?/gm, (_, heading) => {
    const lines = requestsIn(heading).flatMap(
      (request) => table.get(request)?.flatMap(describeInput) ?? `> ${UNWRITTEN}: the server has no ${code(request)}.`,
    );
    return `${heading}\n\n${lines.length > 0 ? `${[...new Set(lines)].join("\n>\n")}\n\n` : ""}`;
  });
}

/** Settings that Mien writes for itself, whose keys are not listed one by one. */
const STORED_WHOLE = /(^layers|\.calibration|\.otherCalibrations)$/;

/** A `[key, values, default]` for each setting, at any depth. */
function settingRows(schema, key = "") {
  const { properties, additionalProperties, propertyNames, items } = withoutNull(schema);
  if (!STORED_WHOLE.test(key)) {
    if (properties) {
      return Object.entries(properties).flatMap(([name, field]) => settingRows(field, key ? `${key}.${name}` : name));
    }
    if (items?.properties) return settingRows(items, `${key}[]`);
    if (additionalProperties?.properties) {
      return settingRows(additionalProperties, `${key}.${propertyNames?.enum ? "PART" : "NAME"}`);
    }
  }
  return [[key, describeValues(schema).replace(/`\{.*\}`/, "an object"), describeDefault(schema) ?? ""]];
}

/** An `[extension, read, written]` for each kind of motion file. */
function formatRows() {
  const convert = program.commands.find((command) => command.name() === "convert");
  const [inputs, outputs] = convert.registeredArguments.map(({ description }) => description.match(/\.\w+/g));
  const read = [...MOTION_KINDS.keys(), ...inputs, ...VIDEO_EXTENSIONS];
  const written = [...OUTPUT_FORMATS.map((format) => `.${format}`), ...outputs];
  return [...new Set([...read, ...written])].map((extension) => [
    extension,
    ...[read, written].map((list) => (list.includes(extension) ? "yes" : "")),
  ]);
}

/**
 * Rewrites all but the last cell of each table row that starts with a key. The row of a key that has gone is removed,
 * and a new key's row goes under that of the key before it.
 */
function updateRows(page, rows, keyPattern) {
  const keyOf = (line) => line.match(/^\| `([^`]+)` \|/)?.[1] ?? "";
  const lines = page
    .split("\n")
    .filter((line) => !keyPattern.test(keyOf(line)) || rows.some(([key]) => key === keyOf(line)));
  let place = lines.findIndex((line) => keyPattern.test(keyOf(line))) - 1;
  for (const [key, ...facts] of rows) {
    const found = lines.findIndex((line) => keyOf(line) === key);
    const words = found < 0 ? UNWRITTEN : cellsOf(lines[found]).at(-1);
    place = found < 0 ? place + 1 : found;
    lines.splice(place, found < 0 ? 0 : 1, row([code(key), ...facts, words]));
  }
  return lines.join("\n");
}
