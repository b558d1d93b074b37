import { copyFile } from "node:fs/promises";
import { retuneRequestSchema, type TakeSummary } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { writeAtomically } from "@mien/files";
import { MICROPHONE } from "@mien/settings";
import { companionsOf, writeEdits } from "@mien/takes";
import { Hono } from "hono";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import { loadCue } from "./resolve-edits.ts";
import { type TakeStore, withoutExtension } from "./take-store.ts";

/** The log holds an earlier take that was on air as finished frames, which no setting or cue reaches. */
export function retuneWarnings({ playback }: TakeSummary): string[] {
  return playback.map(({ performer, live, from, until }) => {
    const span = `From ${from.toFixed(2)} to ${until.toFixed(2)} s`;
    const changes = live.length > 0 ? `only ${live.join(", ")}` : "nothing";
    return `${span} a retune changes ${changes} of ${quote(performer)}, as an earlier take was on air. To change what that take gave, retune it and perform over the result.`;
  });
}

export function retuneRoute(context: ServerContext, store: TakeStore, worker: JobWorker) {
  return new Hono().post("/takes/:name/retune", validated("json", retuneRequestSchema), async (request) => {
    const original = withoutExtension(request.req.param("name"));
    const take = await store.open(original);
    const { name = `${original}-retuned`, removeCues, playback, ...asked } = request.req.valid("json");
    const named = typeof asked.settings === "string" ? {} : asked.settings;
    for (const performer of Object.keys(named)) take.performer(performer);
    const addCues = await Promise.all(asked.addCues.map((cue) => loadCue(context.libraries, take, cue)));
    const settings = asked.settings === "current" ? context.settings.current.performers : named;
    const known = context.settings.current.sources.known;
    const summary = await store.summarize(take);
    const heard = summary.sources.map(({ id }) => id);
    const stranger = Object.keys(asked.parts).find(
      (id) => !heard.includes(id) && !(asked.lipSync && id === MICROPHONE),
    );
    if (stranger !== undefined) {
      throw new UserError("SOURCE_NOT_FOUND", `The take has no source ${quote(stranger)}.`, {
        hint: `Its sources are: ${heard.join(", ")}.`,
      });
    }
    const current = heard.map((id) => [id, known.find((source) => source.id === id)?.parts ?? null]);
    const parts = { ...(asked.settings === "current" && Object.fromEntries(current)), ...asked.parts };
    if (asked.lipSync && !take.info.voice && !take.edits.audio) {
      throw new UserError("AUDIO_NOT_FOUND", `The take ${quote(original)} has no sound to move the lips.`, {
        hint: "Attach a WAV file to it first.",
      });
    }
    // The log has the microphone's faces only where they were needed, and other parts may need more.
    const lipSync = heard.includes(MICROPHONE)
      ? {}
      : asked.lipSync
        ? { performer: take.performer(summary.tracked[0]) }
        : undefined;
    // New settings would do nothing to a take that stayed raw.
    const raw = asked.raw ?? (take.info.raw && asked.settings === "recorded");

    const copy = await store.create({ name, slate: take.info.slate }, async (output) => {
      await worker.run("retune", take.path, { raw, settings, parts, lipSync, playback, removeCues, addCues, output });
      if (take.edits.audio) {
        await writeAtomically(companionsOf(output).audio, (temporary) =>
          copyFile(companionsOf(take.path).audio, temporary),
        );
      }
      await writeEdits(output, { ...take.edits, star: false, repairs: take.repairs, cues: [] });
      return { warnings: [...take.doubts, ...(playback ? retuneWarnings(summary) : [])] };
    });
    context.notifier.changed("takes");
    return request.json(copy);
  });
}
