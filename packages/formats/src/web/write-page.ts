import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, extname, join, posix } from "node:path";
import type { LinkedAvatar } from "@mien/stream";
import { readAvatarFile } from "../avatar/read-avatar.ts";
import { type Conversion, convert } from "../convert.ts";
import type { ConvertOptions, Job } from "../job.ts";
import { avatarPathOf, readStageFile, type StageSetting } from "../stage-setting.ts";
import { soundOf } from "../take/open-take.ts";
import { type Links, writeMien } from "./write-mien.ts";

export interface PageOptions extends Omit<ConvertOptions, "avatar">, Required<StageSetting> {
  title: string;
  /** The folder of Mien's built pages. */
  web: string;
}

const TAKE = "take.mien";
const SCRIPTS = "mien";

/** Fills a new folder with a page that plays a take from any web server, and gives the files' names in it. */
export async function writePage(
  input: string,
  folder: string,
  options: PageOptions,
): Promise<Conversion & { files: string[] }> {
  const { title, avatar, avatars, workspace, web, ...converting } = options;
  const files = [TAKE];
  const attributes: Record<string, string> = { take: TAKE };
  /** Names are made here, so that none of the user's has to suit a server or an address. */
  async function add(name: string, contents: string | Uint8Array): Promise<string> {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), contents);
    files.push(name);
    return name;
  }

  async function addAvatars(performers: string[]): Promise<Map<string, LinkedAvatar>> {
    const pathOf = (name: string): string => avatarPathOf(options, name);
    const added = new Map<string, LinkedAvatar>();
    for (const path of new Set(performers.map(pathOf))) {
      const { glb, mapping, model } = await readAvatarFile(path);
      const name = `avatar${added.size > 0 ? `-${added.size + 1}` : ""}.${model.vrm ? "vrm" : "glb"}`;
      added.set(path, { url: await add(name, glb), mapping });
    }
    if (added.size > 1) return new Map(performers.map((name) => [name, added.get(pathOf(name)) as LinkedAvatar]));
    // In the page, it loads alongside the take, and is there for its owner to change.
    const [{ url, mapping }] = added.values();
    attributes.avatar = url;
    if (mapping) attributes.mapping = await add("avatar.mien.json", JSON.stringify(mapping, null, 2));
    return new Map();
  }

  function write(path: string, job: Job): Promise<void> {
    // Visitors then hear it from its first word, which no browser allows before a click.
    if (options.voice !== false && soundOf(job.motion)) attributes.autoplay = "false";
    const file: Links["file"] = async (file) => {
      const bytes = await readStageFile(options, file, job.motion.warnings);
      const extension = extname(file)
        .toLowerCase()
        .replace(/[^.a-z0-9]/g, "");
      return bytes && add(`stage/${files.length}${extension}`, bytes);
    };
    return writeMien(path, job, { stage: workspace.stage, file, avatars: addAvatars });
  }

  const conversion = await convert(input, join(folder, TAKE), converting, {
    write,
    dropsVoice: true,
    shared: true,
    continuous: true,
  });
  for (const script of await elementFiles(web))
    await add(posix.join(SCRIPTS, script), await readFile(join(web, script)));
  await add("index.html", pageOf(title, attributes));
  return { ...conversion, files };
}

/** Vite's manifest: https://vite.dev/guide/backend-integration */
type Manifest = Record<string, { file: string; imports?: string[]; dynamicImports?: string[]; assets?: string[] }>;

const ELEMENT = "viewer/mien-avatar.js";

/** The element's script and all that it may fetch. */
async function elementFiles(web: string): Promise<Set<string>> {
  const manifest: Manifest = JSON.parse(await readFile(join(web, "manifest.json"), "utf8"));
  const chunks = new Set(Object.values(manifest).filter(({ file }) => file === ELEMENT));
  for (const { imports = [], dynamicImports = [] } of chunks) {
    for (const key of [...imports, ...dynamicImports]) chunks.add(manifest[key]);
  }
  return new Set([
    ...[...chunks].flatMap(({ file, assets = [] }) => [file, ...assets]),
    "assets/THIRD-PARTY-NOTICES.txt",
  ]);
}

const asHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function pageOf(title: string, attributes: Record<string, string>): string {
  const list = Object.entries(attributes).map(([name, value]) => `${name}="${asHtml(value)}"`);
  return `<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${asHtml(title)}</title>
  <link rel="icon" href="data:,">
  <style>
    body { margin: 0; background: #20232b; color: #fff; font: 16px system-ui, sans-serif; }
    mien-avatar { position: fixed; inset: 0; width: 100%; height: 100%; }
    #problem { position: fixed; inset: 0 0 auto; margin: 0; padding: 1em; background: #20232b; }
    #problem:empty { display: none; }
  </style>

  <script type="module" src="${SCRIPTS}/${ELEMENT}"></script>
  <mien-avatar ${list.join(" ")} controls></mien-avatar>

  <p id="problem" role="alert"></p>
  <script>
    const problem = document.getElementById("problem");
    if (location.protocol === "file:") problem.textContent = "This page plays from a web server. Upload its whole folder, and open it there.";
    document.querySelector("mien-avatar").addEventListener("error", ({ detail }) => {
      problem.textContent = detail.message + " " + detail.hint;
    });
  </script>
</html>
`;
}
