import { writeAtomically } from "@mien/files";
import { companionsOf, cutWav, hasSpeech, mixAsVoice, openAudio, openTake } from "@mien/takes";

/**
 * Writes the sound of an old take, from `from` on, beside the take that was `made` over it. A voice that was spoken this
 * time is mixed in, or replaces it if the mouth was live too. False if the new take needs no such file.
 */
export async function carrySound(
  path: string,
  { from, made, isMouthLive }: { from: number; made: string; isMouthLive: boolean },
): Promise<boolean> {
  const [old, take] = await Promise.all([openTake(path).then(openAudio), openTake(made)]);
  if (!old) return false;
  const span = { from: 0, until: take.info.duration };
  const voice = await openAudio(take);
  const isSpoken = voice !== null && (await hasSpeech(voice, span));
  if (isSpoken && isMouthLive) return false;
  const wav = isSpoken
    ? cutWav(mixAsVoice([{ track: old, ahead: from }, { track: voice }]), span)
    : cutWav(old, { from, until: from + span.until });
  await writeAtomically(companionsOf(made).audio, wav.read());
  return true;
}
