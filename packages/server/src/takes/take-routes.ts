import { writeFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { MAX_REVIEW_SECONDS, type TakeEdits, takeChangeSchema } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { writeAtomically } from "@mien/files";
import { frameToJson } from "@mien/stream";
import {
  companionsOf,
  cutWav,
  frameAt,
  inspectWav,
  MAX_WAV_BYTES,
  openAudio,
  readEdits,
  type Take,
  UNFINISHED,
} from "@mien/takes";
import { Hono } from "hono";
import parseRange from "range-parser";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { overwriteQuerySchema, streamBody, validated } from "../http/requests.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Air } from "./air.ts";
import type { Recorder } from "./recorder.ts";
import { resolveEdits } from "./resolve-edits.ts";
import { retuneWarnings } from "./retune-route.ts";
import { filesOf, type TakeStore, withoutExtension } from "./take-store.ts";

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

const attachQuerySchema = overwriteQuerySchema.extend({ offset: z.coerce.number().min(-1e6).max(1e6).default(0) });

export function editRoutes(
  { workspace, notifier, libraries }: ServerContext,
  store: TakeStore,
  recorder: Recorder,
  air: Air,
) {
  /** Has whoever plays a take carry on in it, once `changing` has left it under `name`. */
  const follow = async (path: string, name: string, changing: Promise<unknown>): Promise<void> => {
    const reopen = async () => {
      await changing;
      return { name: withoutExtension(name), take: await store.open(name) };
    };
    await Promise.all([changing, ...air.players(path).map((player) => player.reopen(reopen()))]);
    notifier.changed("takes");
  };
  const edit = async (name: string, change: Partial<TakeEdits>): Promise<TakeEdits> => {
    const path = store.pathOf(name);
    const editing = store.edit(path, () => (Object.keys(change).length > 0 ? change : null));
    await follow(path, name, editing);
    return editing;
  };
  const inUse = (name: string): UserError =>
    new UserError("TAKE_IN_USE", `The take ${quote(name)} is part of the recording.`, { hint: "Stop that first." });

  return new Hono()
    .patch("/takes/:name", validated("json", takeChangeSchema), async (request) => {
      const { name: wanted, ...asked } = request.req.valid("json");
      let name = withoutExtension(request.req.param("name"));
      const take = await store.open(name);
      const { path, info } = take;
      const change = await resolveEdits(libraries, take, asked);
      if (change.trim && change.trim.from >= info.duration) {
        throw new UserError("SPAN_INVALID", `A trim from ${change.trim.from} s would leave nothing.`, {
          hint: `The take lasts ${info.duration.toFixed(2)} s.`,
        });
      }
      if (change.audio) await inspectWav(companionsOf(path).audio);
      change.markers?.sort((a, b) => a.t - b.t);
      const place = wanted === undefined ? null : store.place(wanted);
      if (place && place.path !== path) {
        if (recorder.isWriting(path)) throw inUse(name);
        if (recorder.isWriting(place.path)) throw inUse(place.name);
        // An edit that would fail afterwards must not leave the take renamed.
        await readEdits(path);
        await follow(path, place.name, store.rename(path, place));
        name = place.name;
      }
      return request.json({ ...(await edit(name, change)), name });
    })
    .delete("/takes/:name", async (request) => {
      const name = withoutExtension(request.req.param("name"));
      const path = store.pathOf(name);
      if (recorder.isWriting(path) || recorder.status().over?.take === name) throw inUse(name);
      await Promise.all(air.players(path).map((player) => air.stop(player)));
      const trash = await store.inTurn(() => workspace.discard(filesOf(path)));
      notifier.changed("takes");
      return request.json({ trash });
    })
    .put("/takes/:name/audio", validated("query", attachQuerySchema), async (request) => {
      const path = store.pathOf(request.req.param("name"));
      const { offset, overwrite } = request.req.valid("query");
      const receive = async (temporary: string): Promise<void> => {
        await writeFile(temporary, streamBody(request, MAX_WAV_BYTES));
        await inspectWav(temporary, "The audio");
        if (overwrite) await workspace.discard([companionsOf(path).audio]);
      };
      await readEdits(path);
      await writeAtomically(companionsOf(path).audio, receive, { overwrite });
      return request.json(await edit(request.req.param("name"), { audio: { offset } }));
    })
    .delete("/takes/:name/audio", async (request) => {
      const trash = await workspace.discard([companionsOf(store.pathOf(request.req.param("name"))).audio]);
      notifier.changed("takes");
      return request.json({ trash });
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
