// Makes packages/lipsync/src/model.json: `npx tsx scripts/lipsync/fit.ts`. It needs Python with numpy, and from Debian
// flite, festival, festvox-kdlpc16k, festvox-italp16k, festvox-itapc16k, festvox-czech-{dita,krb,ph} and
// festvox-suopuhe-{lj,mv}. flite's rms and slt must stay out of here, since the benchmark reports on them.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CONTEXT, FEATURE_COUNT, Features, FRAME_RATE, LOOK_AHEAD } from "../../packages/lipsync/src/features.ts";
import { VISEME_NAMES, type Viseme } from "../../packages/lipsync/src/visemes.ts";
import { addAt, between, pick, putInRoom } from "./room.ts";
import { type Speech, speakWithFestival, speakWithFlite } from "./speak.ts";

const CLIPS = 2200;
const CLIP_SECONDS = 8;
const LINES_A_VOICE = 70;
/** How many times as much is said in English. */
const ENGLISH_SHARE = 3;
const OTHER_VOICES = [
  ...["lp_diphone", "pc_diphone", "suo_fi_lj_diphone", "hy_fi_mv_diphone"],
  ...["czech_dita", "czech_krb", "czech_ph"],
];

/** Each synthesizer's names for its sounds. A diphthong has two visemes. */
// biome-ignore format: a table
const SOUNDS: [RegExp, ...Viseme[]][] = [
  [/^(pau|#|_)$/, "rest"], [/^[pbm]:?$/, "p"], [/^[fv]$/, "f"], [/^([tdnlLJ]:?|th|dh|[tdn]~)$/, "t"],
  [/^(s:?|z|c|ts|dz)$/, "s"], [/^(sh|zh|ch|jh|S|tS|dZ|[szc]~|r~\*?)$/, "sh"], [/^([kg]:?|ng|N|n\*|hh?)$/, "k"],
  [/^(r|er)$/, "r"], [/^(aa|ae|a[1:]?)$/, "ah"], [/^(eh|ey|ah|[eE][1:]?)$/, "eh"], [/^(iy|ih|y|j|i[1:]?)$/, "ee"],
  [/^ax$/, "uh"], [/^(ow|ao|[oO][1:]?)$/, "oh"], [/^(uw|uh|w|u[1:]?)$/, "oo"],
  [/^ay$/, "ah", "eh"], [/^aw$/, "ah", "oh"], [/^oy$/, "oh", "ee"],
];

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "mien-lipsync-"));
const sentences = readFileSync(here("sentences.txt"), "utf8").trim().split("\n");
const words = sentences
  .join(" ")
  .toLowerCase()
  .split(/[^a-z']+/)
  .filter(Boolean);
const several = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** One line in ten is a word or two, drawn out, as people do when they try a microphone. */
function linesOf(count: number, word: () => string, held: string[], written: string[] = []) {
  return several(count, (i) =>
    i % 10 === 9
      ? { text: pick(held), stretch: between(2.5, 6) }
      : { text: written[i] ?? `${several(9, word).join(" ")}.`, stretch: between(0.75, 1.25) },
  );
}

function speakAll(): Speech[] {
  const held = ["ah", "ooh", "oh", "ee", "ma", "moo", "me", "um", "wow", "pa"];
  const english = () => linesOf(ENGLISH_SHARE * LINES_A_VOICE, () => pick(words), held, sentences);
  const syllable = (): string => pick([..."ppbmmfvttddnnllsskkgrj"]) + pick([..."aaeeiiou"]);
  const invented = (): string => several(pick([1, 2, 3]), syllable).join("") + pick(["", "", ..."mnstlpk"]);
  return [
    ...["awb", "kal16"].flatMap((voice) =>
      english().map(({ text, stretch }) => {
        const settings = { duration_stretch: stretch, int_f0_target_mean: between(85, 190) };
        return speakWithFlite(join(folder, "line.wav"), voice, text, settings);
      }),
    ),
    ...speakWithFestival(folder, "ked_diphone", english()),
    ...OTHER_VOICES.flatMap((voice) =>
      speakWithFestival(folder, voice, linesOf(LINES_A_VOICE, invented, ["ma", "mu", "mo", "mi", "am", "pa"])),
    ),
  ];
}

/** Appends one clip's features, and the viseme that each frame should show. */
function addClip(voices: Speech[]): void {
  const isSpoken = between() > 0.1;
  const first = Math.floor(between(0, voices.length));
  // Sound that is played faster comes from a smaller mouth.
  const speed = between(0.86, 1.24);
  const rate = Math.round(voices[first].rate * speed);
  const sound = new Float32Array(CLIP_SECONDS * rate);
  const labels = new Uint8Array(CLIP_SECONDS * FRAME_RATE);
  let t = pick([0, between(0, 1.5)]);
  for (let line = first; isSpoken && t < CLIP_SECONDS && voices[line]?.rate === voices[first].rate; line++) {
    const { samples, phones } = voices[line];
    addAt(sound, samples, Math.round(t * rate), between(0.3, 1));
    for (const { name, from, until } of phones) {
      const [, ...visemes] = SOUNDS.find(([names]) => names.test(name)) ?? [];
      if (visemes.length === 0) throw new Error(`The sound "${name}" has no viseme.`);
      const [start, end] = [from, until].map((time) => Math.ceil((t + time / speed) * FRAME_RATE) + LOOK_AHEAD - 1);
      labels.fill(VISEME_NAMES.indexOf(visemes[0]), start, end);
      labels.fill(VISEME_NAMES.indexOf(visemes[visemes.length - 1]), Math.round(0.35 * start + 0.65 * end), end);
    }
    t += samples.length / rate + pick([0, 0, between(0, 2)]);
  }
  putInRoom(sound, rate, isSpoken);
  const features = new Float32Array(labels.length * FEATURE_COUNT);
  let count = 0;
  new Features(rate, (frame) => features.set(frame, FEATURE_COUNT * count++)).push(sound);
  appendFileSync(join(folder, "features"), new Uint8Array(features.buffer));
  appendFileSync(join(folder, "labels"), labels);
}

try {
  const voices = speakAll();
  for (let clip = 0; clip < CLIPS; clip++) addClip(voices);
  const sizes = [CLIPS, CONTEXT, VISEME_NAMES.length].map(String);
  const model = here("../../packages/lipsync/src/model.json");
  execFileSync("python3", [here("train.py"), folder, model, ...sizes], { stdio: "inherit" });
} finally {
  rmSync(folder, { recursive: true });
}
