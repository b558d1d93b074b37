// Has speech synthesizers say things, and reads when each sound came.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Phone {
  name: string;
  from: number;
  until: number;
}

export interface Speech {
  rate: number;
  samples: Float32Array;
  phones: Phone[];
}

/** `settings` are flite's, such as `duration_stretch`. The sound is left in `path`. */
export function speakWithFlite(
  path: string,
  voice: string,
  text: string,
  settings: Record<string, number> = {},
): Speech {
  const options = Object.entries(settings).flatMap(([name, value]) => ["--setf", `${name}=${value}`]);
  const printed = execFileSync("flite", ["-voice", voice, ...options, "-psdur", "-t", text, "-o", path]);
  const ends = [...String(printed).matchAll(/(\w+):([\d.]+)/g)];
  return { ...readSound(path), phones: phonesOf(ends.map(([, name, end]) => [name, end])) };
}

export function speakWithFestival(folder: string, voice: string, lines: { text: string; stretch: number }[]): Speech[] {
  const script = lines.map(
    ({ text, stretch }, i) => `(Parameter.set 'Duration_Stretch ${stretch})
      (set! said (utt.synth (Utterance Text "${text}")))
      (utt.save.wave said "${i}.wav" 'riff) (utt.save.segs said "${i}.segs")`,
  );
  const input = `(voice_${voice})\n${script.join("\n")}`;
  execFileSync("festival", ["--pipe"], { cwd: folder, input, stdio: ["pipe", "ignore", "ignore"] });
  return lines.map((_, i) => {
    const ends = [...readFileSync(join(folder, `${i}.segs`), "latin1").matchAll(/^([\d.]+) \d+ (\S+)$/gm)];
    return { ...readSound(join(folder, `${i}.wav`)), phones: phonesOf(ends.map(([, end, name]) => [name, end])) };
  });
}

function phonesOf(ends: [name: string, end: string][]): Phone[] {
  return ends.map(([name, end], i) => ({ name, from: Number(ends[i - 1]?.[1] ?? 0), until: Number(end) }));
}

/** Reads 16-bit mono samples under the plain 44-byte header, which is what both programs write. */
function readSound(path: string): Omit<Speech, "phones"> {
  const bytes = readFileSync(path);
  const samples = new Float32Array((bytes.length - 44) >> 1).map((_, i) => bytes.readInt16LE(44 + 2 * i) / 32768);
  return { rate: bytes.readUInt32LE(24), samples };
}
