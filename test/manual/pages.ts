import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/paths.ts";

export const read = (path) => readFileSync(join(ROOT, path), "utf8");

export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** A page's fenced blocks, in order. */
export const examplesOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));

/** The code of a page's blocks in one language. */
export const codeOf = (page, language) =>
  examplesOf(page).flatMap((example) => (example.language === language ? example.code : []));

/** For each test under test/, the language of the examples that it runs, and the pages that they are on. */
export const RUNNERS = {
  "examples/shell.test.ts": {
    sh: [
      "api",
      "avatars",
      "blender",
      "character",
      "commands",
      "expressions",
      "files",
      "phones",
      "picture",
      "streaming",
      "takes",
      "voice",
      "video",
    ],
  },
  "manual/examples.test.ts": {
    json: ["api", "commands", "formats", "protocol", "settings", "stream-format"],
    js: ["files", "protocol"],
    nginx: ["streaming"],
  },
  "blender/extension.test.ts": { python: ["blender"] },
  "studio/video-takes.test.ts": { sh: ["camera"] },
  "installed/clone.test.ts": { sh: ["README"] },
  "installed/library.test.ts": { ts: ["library"], tsx: ["library"], html: ["library"] },
  "stream/relay-security.test.ts": { conf: ["streaming"] },
};

export const pageNamed = (name) => (name === "README" ? "README.md" : `docs/${name}.md`);

export const pagesRunBy = (test) => Object.values(RUNNERS[test]).flat().map(pageNamed);
