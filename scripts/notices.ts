import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

async function noticeOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
  if (name === "@mediabunny/aac-encoder") texts.push(await readFile("scripts/notices/aac-encoder.txt", "utf8"));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n").trim();
}

/** Writes the licences of the packages that a bundle's source files came from. */
export async function writeNotices(path: string, sourceFiles: string[]): Promise<void> {
  const folders = new Set(sourceFiles.flatMap((file) => file.replace(/^\0/, "").match(PACKAGE_FOLDER)?.[0] ?? []));
  const notices = await Promise.all([...folders].map(noticeOf));
  await writeFile(path, `${notices.sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
