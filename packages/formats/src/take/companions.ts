import { existsSync } from "node:fs";
import type { Span } from "@mien/api";
import { UserError } from "@mien/core";
import { moveWithoutReplacing, throwExplained, writeAtomically } from "@mien/files";
import { changeEdits, companionsOf, cutWav } from "@mien/takes";
import type { Motion } from "../motion/motion.ts";
import { soundOf } from "./open-take.ts";

/** Gives a new take the files that belong beside it: the `span` of any audio that was its input or was attached to it. */
export async function replaceCompanions(output: string, motion: Motion, { from, until }: Span): Promise<void> {
  await setCompanionsAside(output, motion.warnings);
  const voiced = soundOf(motion);
  // A recorded voice is inside the new take.
  if (!voiced || (voiced.take && !voiced.take.edits.audio)) return;
  try {
    const track = await voiced.open();
    if (!track) return;
    const cut = cutWav(track, { from: from - voiced.shift, until: until - voiced.shift });
    await writeAtomically(companionsOf(output).audio, cut.read());
    await changeEdits(output, { audio: { offset: 0 } });
  } catch (error) {
    // The take itself is whole and in its place.
    if (!(error instanceof UserError)) throw error;
    motion.warnings.add(`The attached audio is not in the new take. ${error.message}`);
  }
}

/** A new take must not inherit the edits and audio of one that had its name, and nobody asked to destroy those. */
async function setCompanionsAside(output: string, warnings: Set<string>): Promise<void> {
  const old = companionsOf(output);
  const kinds = (["edits", "audio"] as const).filter((kind) => existsSync(old[kind]));
  const aside = (number: number) => companionsOf(output.replace(/\.mcap$/i, `.replaced-${number}$&`));
  let number = 1;
  while (Object.values(aside(number)).some(existsSync)) number++;
  for (const kind of kinds) {
    await moveWithoutReplacing(old[kind], aside(number)[kind]).catch(throwExplained(old[kind]));
    warnings.add(`${old[kind]} belonged to an earlier take, and is now ${aside(number)[kind]}.`);
  }
}
