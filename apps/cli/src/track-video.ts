import { existsSync, rmSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, parse } from "node:path";
import { isVideoFile, type Span } from "@mien/api";
import { defaultWorkspace, makeFolder, moveWithoutReplacing, temporaryPathIn, throwExplained } from "@mien/files";
import { type ConvertOptions, checkOutput, convert } from "@mien/formats";
import { type BrowserTask, runInBrowser } from "@mien/headless";
import { ModelStore } from "@mien/server";
import { changeEdits, companionsOf } from "@mien/takes";
import { withProgressBar } from "./terminal.ts";

export interface TrackingFlags {
  models?: string;
  /** The workspace, which keeps the models that its studio has downloaded. */
  dir?: string;
}

type Options = ConvertOptions & TrackingFlags;

/** Tracks the input and the second file if they are videos, and calls `work` with takes in their places. */
export async function withVideosTracked<Given extends Options, Result extends { warnings: string[] }>(
  input: string,
  output: string,
  options: Given,
  assets: string,
  work: (input: string, options: Given) => Promise<Result>,
): Promise<Result> {
  const second = typeof options.with === "string" ? { path: options.with } : options.with;
  await checkOutput(output, [input, second?.path], options);
  const folder = temporaryPathIn(tmpdir());
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  process.on("exit", removeFolder);
  const warnings: string[] = [];
  const videos = new Map<string, string>();
  // The user knows each take by its video's name.
  const reword = (text: string): string =>
    [...videos].reduce((all, [take, video]) => all.replaceAll(take, video), text);
  const track = async (video: string, span: Partial<Span> = {}): Promise<string> => {
    if (!isVideoFile(video)) return video;
    const take = join(folder, String(videos.size), `${parse(video).name}.mcap`);
    videos.set(take, video);
    warnings.push(...(await trackToTake(video, take, { ...options, from: span.from, until: span.until }, assets)));
    return take;
  };
  try {
    const { from, until } = options;
    const changes: ConvertOptions = isVideoFile(input) ? { smooth: false } : {};
    // A span is of the two files together, so only a lone video is cut before it is tracked.
    const first = await track(input, second ? {} : { from, until });
    if (second) changes.with = { ...second, path: await track(second.path) };
    else Object.assign(changes, { from: undefined, until: undefined });
    const result = await work(first, { ...options, ...changes });
    return { ...result, warnings: [...warnings, ...result.warnings.map(reword)] };
  } catch (error) {
    if (error instanceof Error) error.message = reword(error.message);
    throw error;
  } finally {
    removeFolder();
    process.off("exit", removeFolder);
  }
}

async function trackToTake(video: string, take: string, options: Options, assets: string): Promise<string[]> {
  await stat(video).catch(throwExplained(video));
  const store = new ModelStore(options.dir ?? defaultWorkspace(), options);
  const [messages, sound] = [take.replace(/mcap$/, "jsonl"), take.replace(/mcap$/, "wav")];
  await makeFolder(parse(take).dir, 0o700);
  const saveAs =
    (path: string): NonNullable<BrowserTask["routes"]>["PUT file"] =>
    async (request) => {
      await writeFile(path, request.req.raw.body ?? "").catch(throwExplained(path));
      return request.body(null, 204);
    };
  const warnings = await withProgressBar("Tracking", (onProgress) =>
    runInBrowser<string[]>({
      pages: join(assets, "web"),
      name: "trackVideo",
      input: { name: basename(video), from: options.from, until: options.until },
      files: { video },
      routes: {
        "GET models": (request) => store.require().then(() => request.body(null, 204)),
        "GET models/:file": async (request) => request.body(await store.read(request.req.param("file") ?? "")),
        "PUT messages": saveAs(messages),
        "PUT sound": saveAs(sound),
      },
      onProgress,
    }),
  );
  const converted = await convert(messages, take, { smooth: true });
  if (existsSync(sound)) {
    await moveWithoutReplacing(sound, companionsOf(take).audio);
    await changeEdits(take, { audio: { offset: 0 } });
  }
  return [...warnings, ...converted.warnings];
}
