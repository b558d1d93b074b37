import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { ReadableStream as WebStream } from "node:stream/web";
import { pictureOptionsSchema, type VideoFormat } from "@mien/api";
import { validate } from "@mien/core";
import { readText, resolveInside } from "@mien/files";
import { type Conversion, type ConvertOptions, convertToVideo, type VideoOptions } from "@mien/formats";
import { findBrowser, runInBrowser } from "@mien/headless";
import { MAX_SETTINGS_BYTES, parseSettings, stageStateOf } from "@mien/settings";

export interface VideoFlags {
  size?: string;
  shot?: string;
  look?: string;
  background?: string;
  transparent?: boolean;
  /** Avatar files by performer. */
  wear?: Record<string, string>;
  dir?: string;
}

const OPTIONS = { code: "VIDEO_OPTIONS_INVALID", subject: "An option", hint: "Add --help to see what each takes." };

/** Draws a motion file in a browser with no window. `assets` is `dist/`. */
export async function drawVideo(
  input: string,
  output: string,
  { transparent, wear, dir = workspaceAround(input), onProgress, ...flags }: ConvertOptions & VideoFlags,
  { format, assets }: { format: VideoFormat; assets: string },
): Promise<Conversion> {
  const { size, shot, look, background = transparent ? "transparent" : undefined } = flags;
  const picture = validate(pictureOptionsSchema, { size, shot, look, background }, OPTIONS);
  // Before a long take is read for nothing.
  findBrowser();
  const { workspace, avatars } = dir === undefined ? {} : await readWorkspace(dir);
  const options: VideoOptions = {
    ...(flags as ConvertOptions),
    ...picture,
    format,
    workspace,
    avatar: flags.avatar ?? join(assets, "character.glb"),
    avatars: { ...(flags.avatar === undefined && avatars), ...wear },
  };
  return convertToVideo(input, output, options, async (path, data) => {
    const file = await open(path, "w");
    const failure = new AbortController();
    async function* watched(): AsyncGenerator<Uint8Array> {
      try {
        yield* data;
      } catch (error) {
        failure.abort(error);
      }
    }
    await runInBrowser({
      pages: join(assets, "web"),
      name: "drawVideo",
      onProgress,
      signal: failure.signal,
      routes: {
        "GET data": (request) => request.body(WebStream.from(watched()) as ReadableStream),
        "PUT output/:position": async (request) => {
          const bytes = new Uint8Array(await request.req.arrayBuffer());
          const position = Number(request.req.param("position"));
          for (let done = 0; done < bytes.length; )
            done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
          return request.body(null, 204);
        },
      },
    }).finally(() => file.close());
  });
}

/** The workspace under whose `takes/` a file lies. */
function workspaceAround(path: string): string | undefined {
  const folder = dirname(resolve(path));
  if (folder === resolve(path)) return undefined;
  const isTakes = basename(folder) === "takes" && existsSync(join(folder, "..", "settings.json"));
  return isTakes ? dirname(folder) : workspaceAround(folder);
}

async function readWorkspace(dir: string): Promise<Pick<VideoOptions, "workspace" | "avatars">> {
  const path = join(dir, "settings.json");
  const { stage, performers } = parseSettings(await readText(path, MAX_SETTINGS_BYTES), path);
  const avatars = Object.entries(performers).flatMap(([name, { avatar }]) =>
    avatar ? [[name, resolveInside(join(dir, "avatars"), avatar)]] : [],
  );
  return { workspace: { dir, stage: stageStateOf(stage) }, avatars: Object.fromEntries(avatars) };
}
