import { writeFile } from "node:fs/promises";
import { filesOf, type StageState, stageAt, withFiles } from "@mien/settings";
import { type LinkedAvatar, WebTakeWriter } from "@mien/stream";
import type { Job } from "../job.ts";
import { listNames } from "../motion/summary.ts";
import { soundOf, stageOf } from "../take/open-take.ts";

/** What will lie beside the file, for it to name. */
export interface Links {
  /** For a take that recorded none. */
  stage: StageState;
  /** The name of a picture or prop, or null to leave it out. */
  file(path: string): Promise<string | null>;
  avatars(performers: string[]): Promise<Map<string, LinkedAvatar>>;
}

export async function writeMien(path: string, { motion, frames, start, options }: Job, links?: Links): Promise<void> {
  const writer = new WebTakeWriter(motion.path);
  for await (const frame of frames) writer.add(frame);
  const { duration } = writer;

  const recorded = await stageOf(motion);
  const opening = stageAt(recorded, start) ?? links?.stage;
  const later = recorded.flatMap(({ t, state }) => (t > start && t - start <= duration ? { t: t - start, state } : []));
  const changes = opening ? [{ t: 0, state: opening }, ...later] : [];
  const files = new Map<string, string | null | undefined>();
  for (const file of new Set(changes.flatMap(({ state }) => filesOf(state)))) files.set(file, await links?.file(file));
  if (files.size > 0 && !links) {
    motion.warnings.add(
      `The stage's ${listNames([...files.keys()])} stayed out, as a .mien holds no pictures or models. The studio's export of a web page has them.`,
    );
  }
  const stage = changes.map(({ t, state }) => ({ t, state: withFiles(state, (file) => files.get(file) ?? null) }));
  const avatars = await links?.avatars(writer.performers);

  const sound = options.voice === false ? undefined : soundOf(motion);
  const track = await sound?.open();
  const voice =
    sound && track
      ? await (await import("./opus.ts")).encodeVoice(track, start - sound.shift, duration, options.signal)
      : undefined;
  const order = motion.take?.info.performers ?? motion.performers;
  await writeFile(path, writer.finish({ order, avatars, stage, voice }), { signal: options.signal });
}
