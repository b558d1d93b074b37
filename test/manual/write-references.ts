import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/paths.ts";
import { read } from "./pages.ts";
import { REFERENCES, UNWRITTEN } from "./references.ts";

for (const [page, update] of Object.entries(REFERENCES)) {
  const text = await update(read(page));
  writeFileSync(join(ROOT, page), text);
  if (text.includes(UNWRITTEN)) console.error(`${page} says ${UNWRITTEN} where it needs your words.`);
}
