import { open, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { ReadableStream as WebStream } from "node:stream/web";
import { FRAME_PARTS, MAX_EXPORTED_TAKES, pictureOptionsSchema, VIDEO_FORMATS, WARNINGS_HEADER } from "@mien/api";
import { oneLine, quote, UserError } from "@mien/core";
import { describeSize, temporaryPathIn } from "@mien/files";
import { type ConvertOptions, OUTPUT_FORMATS, parseFrameRate } from "@mien/formats";
import { stageStateOf } from "@mien/settings";
import type { Take } from "@mien/takes";
import { type Context, Hono } from "hono";
import pLimit from "p-limit";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { attachment, validated } from "../http/requests.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Recorder } from "./recorder.ts";
import { secondsInQuery, settleUnfinished } from "./take-routes.ts";
import { type TakeStore, withoutExtension } from "./take-store.ts";

/** Proxies and clients refuse headers of much more. */
const MAX_HEADER_LENGTH = 3500;
/** Of the files in a zip, before they are packed. */
const MAX_ZIPPED_BYTES = 2 ** 31;
const WARNINGS_FILE = "warnings.txt";

const exportQuerySchema = z.object({
  format: z.enum(OUTPUT_FORMATS),
  performer: z.string().optional(),
  fps: z.string().transform(parseFrameRate).optional(),
  from: secondsInQuery.optional(),
  until: secondsInQuery.optional(),
  only: z
    .string()
    .transform((text) => text.split(","))
    .pipe(z.array(z.enum(FRAME_PARTS)))
    .optional(),
  reduce: z.stringbool().optional(),
  animationOnly: z.stringbool().optional(),
  raw: z.stringbool().optional(),
  cues: z.stringbool().optional(),
  life: z.stringbool().optional(),
  playback: z.stringbool().optional(),
  voice: z.stringbool().optional(),
});
type ExportQuery = z.infer<typeof exportQuerySchema> & Pick<ConvertOptions, "standAlone">;

const pageQuerySchema = exportQuerySchema.omit({ format: true, reduce: true, animationOnly: true });
const videoQuerySchema = pageQuerySchema.extend({ ...pictureOptionsSchema.shape, format: z.enum(VIDEO_FORMATS) });

const selectionSchema = z.strictObject({ takes: z.array(z.string()).min(1).max(MAX_EXPORTED_TAKES) });

interface Exported {
  path: string;
  warnings: string[];
}

export function exportRoute(context: ServerContext, store: TakeStore, worker: JobWorker, recorder: Recorder) {
  // Each needs room on the disk for all of its file.
  const inTurn = pLimit(1);

  async function exportTake(take: Take, query: ExportQuery, folder: string, signal: AbortSignal): Promise<Exported> {
    const { format, ...options } = query;
    const lead = await store.choosePerformer(take, options.performer);
    const holdsEveryone = format === "mcap" || format === "jsonl" || format === "mien";
    const performer = holdsEveryone ? options.performer : lead;
    const worn = (context.performers.find(lead)?.avatar ?? context.stage.builtIn).path;
    const avatar = format === "glb" || (format === "vrma" && /\.vrm$/i.test(worn)) ? worn : undefined;

    const isChoice = performer !== options.performer && format !== "wav" && take.info.performers.length > 1;
    const others = isChoice ? (await store.summarize(take)).tracked.filter((other) => other !== lead) : [];
    const leftOut = others.map((other) => `Only ${quote(lead)} was exported. The take also holds ${quote(other)}.`);

    const output = join(folder, `export.${format}`);
    const { warnings } = await worker.run("convert", take.path, { ...options, performer, avatar, output }, signal);
    return { path: output, warnings: [...leftOut, ...settleUnfinished(warnings, recorder.isWriting(take.path))] };
  }

  /** What a picture of a take needs, and the take does not hold. */
  function stageSetting() {
    const { workspace, settings, stage, performers } = context;
    return {
      avatar: stage.builtIn.path,
      avatars: Object.fromEntries(performers.list().map(({ name, avatar }) => [name, avatar.path])),
      workspace: { dir: workspace.dir, stage: stageStateOf(settings.current.stage) },
    };
  }

  /** A take that fails is a warning, unless all do. */
  async function exportZip(
    names: string[],
    query: ExportQuery,
    folder: string,
    signal: AbortSignal,
  ): Promise<Exported> {
    const files: { path: string; name: string }[] = [];
    const warnings: string[] = [];
    const problems: UserError[] = [];
    let bytes = 0;
    for (const [index, name] of names.entries()) {
      const own = join(folder, String(index));
      try {
        const exported = await exportTake(await store.open(name), query, own, signal);
        warnings.push(...exported.warnings.map((warning) => `${name}: ${warning}`));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        // The header may not have room for all, and these matter most.
        warnings.splice(problems.push(error) - 1, 0, `${name} is not in the zip. ${error.message}`);
        continue;
      }
      // A take may have its attached audio beside it.
      for (const file of await readdir(own)) {
        files.push({ path: join(own, file), name: name + file.slice(file.indexOf(".")) });
        bytes += (await stat(join(own, file))).size;
      }
      if (bytes > MAX_ZIPPED_BYTES) throw tooLarge(name);
    }
    if (files.length === 0) throw problems[0];
    if (warnings.length > 0) {
      files.push({ path: join(folder, WARNINGS_FILE), name: WARNINGS_FILE });
      await writeFile(join(folder, WARNINGS_FILE), warnings.map((warning) => `${oneLine(warning)}\n`).join(""));
    }
    const path = join(folder, "takes.zip");
    await worker.run("zip", path, files, signal);
    return { path, warnings };
  }

  /** Answers with the file that `write` makes in a temporary folder. */
  async function download(
    request: Context,
    name: string,
    write: (folder: string, signal: AbortSignal) => Promise<Exported>,
    whereToRead = "mien convert prints",
  ): Promise<Response> {
    const { signal } = request.req.raw;
    const folder = temporaryPathIn(context.workspace.dir);
    // An open file outlives its name, so nothing is left behind however the download ends.
    const { file, warnings } = await inTurn(() => write(folder, signal))
      .then(async ({ path, warnings }) => ({ file: await open(path), warnings }))
      .finally(() => rm(folder, { recursive: true, force: true }).catch(() => {}));
    const { size } = await file.stat();
    const headers = {
      ...attachment(name),
      "Content-Type": "application/octet-stream",
      "Content-Length": String(size),
      [WARNINGS_HEADER]: toHeader(warnings, whereToRead),
    };
    if (signal.aborted || request.req.method === "HEAD")
      return file.close().then(() => request.body(null, 200, headers));
    // Readable.toWeb would copy each chunk, and collecting that much garbage holds up live frames.
    return request.body(WebStream.from(file.createReadStream()) as ReadableStream, 200, headers);
  }

  return new Hono()
    .get("/takes/:name/export", validated("query", exportQuerySchema), async (request) => {
      const name = withoutExtension(request.req.param("name"));
      const take = await store.open(name);
      const query = request.req.valid("query");
      const write = (folder: string, signal: AbortSignal): Promise<Exported> =>
        exportTake(take, { ...query, standAlone: true }, folder, signal);
      return download(request, `${posix.basename(name)}.${query.format}`, write);
    })
    .get("/takes/:name/page", validated("query", pageQuerySchema), async (request) => {
      const name = withoutExtension(request.req.param("name"));
      const take = await store.open(name);
      const title = posix.basename(name);
      const write = async (temporary: string, signal: AbortSignal): Promise<Exported> => {
        const folder = join(temporary, "page");
        const asked = {
          ...request.req.valid("query"),
          ...stageSetting(),
          title,
          folder,
          web: join(context.options.assets, "web"),
        };
        const { files, warnings } = await worker.run("page", take.path, asked, signal);
        const path = join(temporary, "page.zip");
        await worker.run(
          "zip",
          path,
          files.map((file) => ({ path: join(folder, file), name: file })),
          signal,
        );
        return { path, warnings: settleUnfinished(warnings, recorder.isWriting(take.path)) };
      };
      return download(request, `${title}.zip`, write);
    })
    .get("/takes/:name/video-data", validated("query", videoQuerySchema), async (request) => {
      const take = await store.open(request.req.param("name"));
      const write = async (folder: string, signal: AbortSignal): Promise<Exported> => {
        const asked = {
          ...request.req.valid("query"),
          ...stageSetting(),
          output: join(folder, "data"),
        };
        const { warnings } = await worker.run("videoData", take.path, asked, signal);
        return { path: asked.output, warnings: settleUnfinished(warnings, recorder.isWriting(take.path)) };
      };
      return download(request, "video-data", write);
    })
    .post("/takes/export", validated("query", exportQuerySchema), validated("json", selectionSchema), (request) => {
      const names = [...new Set(request.req.valid("json").takes.map(withoutExtension))];
      const write = (folder: string, signal: AbortSignal): Promise<Exported> =>
        exportZip(names, request.req.valid("query"), folder, signal);
      return download(request, "takes.zip", write, `${WARNINGS_FILE} in the zip lists`);
    });
}

function tooLarge(name: string): UserError {
  const limit = describeSize(MAX_ZIPPED_BYTES);
  return new UserError("EXPORT_TOO_LARGE", `With ${quote(name)} the files exceed a zip's limit of ${limit}.`, {
    hint: "Select fewer takes, or export a long one by itself.",
  });
}

function toHeader(warnings: string[], whereToRead: string): string {
  for (let kept = warnings.length; ; kept--) {
    const rest = kept < warnings.length ? [`There are ${warnings.length - kept} more, which ${whereToRead}.`] : [];
    const header = encodeURIComponent(JSON.stringify([...warnings.slice(0, kept), ...rest]));
    if (header.length <= MAX_HEADER_LENGTH) return header;
  }
}
