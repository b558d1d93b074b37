import { randomUUID } from "node:crypto";
import { join, posix } from "node:path";
import { type SavedSnapshot, type SnapshotRequest, snapshotRequestSchema } from "@mien/api";
import { DEFAULT_PERFORMER, UserError } from "@mien/core";
import { resolveInside } from "@mien/files";
import { chooseMoments, pickSnapshots, type Snapshot, saveSnapshots } from "@mien/takes";
import { Hono } from "hono";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import { libraryName } from "../library/library.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import { type TakeStore, withoutExtension } from "./take-store.ts";

/** Automatic names stay in a folder of their own, where a `smile` cannot take the place of the one that cues use. */
const FOLDER = "snapshots";
const UNDOS_KEPT = 20;

export function snapshotRoute(context: ServerContext, store: TakeStore, worker: JobWorker) {
  const { settings, workspace, notifier, performers } = context;
  /** The files of each recent save, by the id that undoes it. */
  const saves = new Map<string, { topic: "poses" | "expressions"; paths: string[] }>();

  async function fromTake(take: string, asked: SnapshotRequest): Promise<Snapshot[]> {
    const moments = chooseMoments(asked);
    const opened = await store.open(take);
    const performer = await store.choosePerformer(opened, asked.performer);
    return worker.run("snapshots", opened.path, { ...asked, performer, moments, credits: settings.current.credits });
  }

  async function fromLive(asked: SnapshotRequest): Promise<Snapshot[]> {
    const { at, every, auto } = asked;
    if ((at ?? every ?? auto) !== undefined) {
      throw new UserError("MOMENTS_INVALID", "Only a take has times to pick from.", {
        hint: "Name a take, or leave out at, every and auto.",
      });
    }
    const performer = performers.get(asked.performer ?? DEFAULT_PERFORMER);
    const frames = performer.recentFrames();
    const showsLayers = performer.layers.list().length > 0;
    const newest = frames.at(-1);
    const part = asked.kind === "pose" ? "body" : "face";
    const isShown = newest?.tracking[part] === "live" || (newest?.tracking[part] === "none" && showsLayers);
    if (!newest || !(isShown || (part === "body" && newest.hands))) {
      throw new UserError("SNAPSHOT_UNTRACKED", `No ${part} is tracked now.`, {
        hint: `Connect a camera or a phone, and keep the ${part} in its view.`,
      });
    }
    return pickSnapshots(frames, { at: newest.t }, { ...asked, credits: settings.current.credits });
  }

  async function save(
    snapshots: Snapshot[],
    asked: SnapshotRequest,
  ): Promise<{ snapshots: SavedSnapshot[]; undo: string | null }> {
    const { kind, take, every, auto } = asked;
    const topic = kind === "pose" ? "poses" : "expressions";
    const typed = asked.name === undefined ? undefined : libraryName(asked.name);
    if (typed !== undefined) resolveInside(workspace.folder(topic), typed, "new");
    const isSeveral = (every ?? auto) !== undefined;
    const takeName = take && posix.basename(withoutExtension(take));
    const folder = isSeveral ? (typed ?? `${FOLDER}/${takeName}`) : typed ? posix.dirname(typed) : FOLDER;
    const path = folder === "." ? workspace.folder(topic) : resolveInside(workspace.folder(topic), folder, "new");

    const { files, index } = await saveSnapshots(path, snapshots, {
      source: takeName,
      name: isSeveral || !typed ? undefined : posix.basename(typed),
      series: every === undefined ? undefined : takeName,
    });
    notifier.changed(topic);
    const undo = randomUUID();
    const written = [...files.map(({ name }) => `${name}.json`), ...(index ? [index] : [])];
    saves.set(undo, { topic, paths: written.map((file) => join(path, file)) });
    for (const oldest of [...saves.keys()].slice(0, -UNDOS_KEPT)) saves.delete(oldest);
    const saved = files.map(({ name, t, document }) => ({
      name: posix.join(folder, name),
      t: take ? t : null,
      document,
    }));
    return { snapshots: saved, undo };
  }

  return new Hono()
    .post("/snapshots", validated("json", snapshotRequestSchema), async (request) => {
      const asked = request.req.valid("json");
      const picked = await (asked.take === undefined ? fromLive(asked) : fromTake(asked.take, asked));
      const previews = picked.flatMap(({ t, document }): SavedSnapshot[] =>
        document ? [{ name: null, t: asked.take ? t : null, document }] : [],
      );
      const answer = asked.save ? await save(picked, asked) : { snapshots: previews, undo: null };
      return request.json({ count: answer.snapshots.length, ...answer });
    })
    .delete("/snapshots/:undo", async (request) => {
      const saved = saves.get(request.req.param("undo"));
      if (!saved) {
        throw new UserError("SNAPSHOTS_NOT_FOUND", "That save has been undone already, or is too long ago.", {
          hint: "Delete its files from the library.",
        });
      }
      saves.delete(request.req.param("undo"));
      const trash = await workspace.discard(saved.paths);
      notifier.changed(saved.topic);
      return request.json({ trash });
    });
}
