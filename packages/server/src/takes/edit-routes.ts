import { writeFile } from "node:fs/promises";
import { type TakeEdits, takeChangeSchema } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { writeAtomically } from "@mien/files";
import { companionsOf, inspectWav, MAX_WAV_BYTES, readEdits } from "@mien/takes";
import { Hono } from "hono";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { overwriteQuerySchema, streamBody, validated } from "../http/requests.ts";
import type { Air } from "./air.ts";
import type { Recorder } from "./recorder.ts";
import { resolveEdits } from "./resolve-edits.ts";
import { filesOf, type TakeStore, withoutExtension } from "./take-store.ts";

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
