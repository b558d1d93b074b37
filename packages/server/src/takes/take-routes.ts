import { Readable } from "node:stream";
import { MAX_REVIEW_SECONDS } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { frameToJson } from "@mien/stream";
import { cutWav, frameAt, openAudio, type Take, UNFINISHED } from "@mien/takes";
import { Hono } from "hono";
import parseRange from "range-parser";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Recorder } from "./recorder.ts";
import { retuneWarnings } from "./retune-route.ts";
import type { TakeStore } from "./take-store.ts";

const MAX_STEPS = 10_000;

export const secondsInQuery = z.coerce.number().min(0).max(1e7);

const frameQuerySchema = z.object({ performer: z.string().optional(), at: secondsInQuery });
const timelineQuerySchema = z.object({
  performer: z.string().optional(),
  from: secondsInQuery.default(0),
  until: secondsInQuery.optional(),
  steps: z.coerce.number().int().min(1).max(MAX_STEPS).default(1000),
  unit: z.string().min(1).max(128).optional(),
});

const framesQuerySchema = timelineQuerySchema.pick({ performer: true, from: true, until: true });

/** Says of an unfinished take whether it is being recorded or was cut short. */
export function settleUnfinished(warnings: string[], isRecording: boolean): string[] {
  const cause = isRecording ? "It is still being recorded." : "It was cut short, as by a crash or a full disk.";
  return warnings.map((warning) => warning.replace(UNFINISHED, cause));
}

function checkSpan({ info }: Take, from: number, until: number): void {
  if (from <= until) return;
  throw new UserError("SPAN_INVALID", `The span from ${from} s ends before that, at ${until} s.`, {
    hint: `The take lasts ${info.duration.toFixed(2)} s.`,
  });
}

/** Everything here only reads, so that a take can be reviewed while the show and a recording go on. */
export function browseRoutes({ settings }: ServerContext, store: TakeStore, worker: JobWorker, recorder: Recorder) {
  return new Hono()
    .get("/takes", async (request) => {
      const [takes, next] = await Promise.all([
        store.list((path) => recorder.isWriting(path)),
        store.next(settings.current.takes),
      ]);
      return request.json({ takes, next: next.name });
    })
    .get("/takes/:name", async (request) => {
      const name = request.req.param("name");
      const take = await store.open(name);
      const { path, edits } = take;
      const summary = await store.summarize(take);
      const warnings = settleUnfinished(summary.warnings, recorder.isWriting(path));
      return request.json({ name, path, edits, ...summary, warnings, retuneWarnings: retuneWarnings(summary) });
    })
    .get("/takes/:name/stage", async (request) => {
      const take = await store.open(request.req.param("name"));
      return request.json({ changes: await worker.run("stage", take.path, undefined) });
    })
    .get("/takes/:name/timeline", validated("query", timelineQuerySchema), async (request) => {
      const take = await store.open(request.req.param("name"));
      const { performer, from, until = take.info.duration, steps, unit } = request.req.valid("query");
      checkSpan(take, from, until);
      const asked = { performer: await store.choosePerformer(take, performer), from, until, steps, unit };
      return request.json(await worker.run("timeline", take.path, asked));
    })
    .get("/takes/:name/frame", validated("query", frameQuerySchema), async (request) => {
      const take = await store.open(request.req.param("name"));
      const { performer, at } = request.req.valid("query");
      return request.json(frameToJson(await frameAt(take, await store.choosePerformer(take, performer), at)));
    })
    .get("/takes/:name/frames", validated("query", framesQuerySchema), async (request) => {
      const take = await store.open(request.req.param("name"));
      const { performer, from, until = from + MAX_REVIEW_SECONDS } = request.req.valid("query");
      checkSpan(take, from, until);
      if (until > from + MAX_REVIEW_SECONDS) {
        throw new UserError("SPAN_INVALID", `One request gives at most ${MAX_REVIEW_SECONDS} s of frames.`, {
          hint: "Ask for the span in parts.",
        });
      }
      const asked = { performer: await store.choosePerformer(take, performer), from, until };
      const bytes = await worker.run("frames", take.path, asked, request.req.raw.signal);
      return request.body(bytes, 200, { "Content-Type": "application/octet-stream" });
    });
}

/** A take's sound on the take's own clock, in ranges, which is what lets an `<audio>` element seek. */
export function audioRoute(store: TakeStore) {
  return new Hono().get("/takes/:name/audio", async (request) => {
    const name = request.req.param("name");
    const take = await store.open(name);
    const track = await openAudio(take);
    if (!track) {
      throw new UserError("AUDIO_NOT_FOUND", `The take ${quote(name)} has no audio.`, { hint: "Attach a WAV file." });
    }
    const { size, read } = cutWav(track, { from: 0, until: take.info.duration });
    const ranges = parseRange(size, request.req.header("range") ?? "");
    if (ranges === -1) return request.body(null, 416, { "Content-Range": `bytes */${size}` });
    const { start, end } = ranges === -2 ? { start: 0, end: size - 1 } : ranges[0];
    if (ranges !== -2) request.header("Content-Range", `bytes ${start}-${end}/${size}`);
    return request.body(
      Readable.toWeb(Readable.from(read(start, end + 1), { objectMode: false })) as ReadableStream,
      ranges === -2 ? 200 : 206,
      {
        "Content-Type": "audio/wav",
        "Content-Length": String(end + 1 - start),
        "Accept-Ranges": "bytes",
        "Cache-Control": "no-store",
      },
    );
  });
}
