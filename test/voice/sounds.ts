// Speech with the time of each sound in it, and noises. Neither these sentences nor these noises made the model.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { speakWithFlite } from "../../scripts/lipsync/speak.ts";

export const SENTENCES = [
  "Mabel bought a bamboo pipe from a man in Rome.",
  "Who would have known that the old boat could move?",
  "Pass the map back, and we can plan our way down.",
  "The spider spun a web between two damp boxes.",
  "My uncle was too proud to ask for a smaller spoon.",
  "Go slow, or you will bump into the lamp post.",
  "A band of actors came by to borrow some costumes.",
  "Why does my phone always buzz when I am about to nap?",
  "Most of the group woke up at noon, happy and warm.",
  "Tom's father has a hobby, which is mapping swamps.",
  "The blue balloon floated up above the town.",
  "I wish we had more time to admire the view.",
  "Nobody spoke, so the captain began to hum a tune.",
  "Wipe your boots on the mat before you come in.",
  "Both of my nephews want to become famous plumbers.",
  "How odd that the goose chose to sleep in the barn.",
];

function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "mien-speech-"));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** flite says it, with half a second of silence before and after. */
export function say(voice, text, settings) {
  const { rate, samples, phones } = inFolder((folder) =>
    speakWithFlite(join(folder, "said.wav"), voice, text, settings),
  );
  const padded = new Float32Array(samples.length + rate);
  padded.set(samples, rate / 2);
  const shifted = phones.map(({ name, from, until }) => ({ name, from: from + 0.5, until: until + 0.5 }));
  shifted[0].from = 0;
  shifted.at(-1).until = padded.length / rate;
  return { rate, samples: padded, phones: shifted };
}

const SPHINX = "/usr/share/pocketsphinx";

/** The recordings of people in Debian's pocketsphinx-testdata whose words it gives. */
export function realReadings() {
  const data = `${SPHINX}/test/data`;
  const transcribed = (folder, file) =>
    [...readFileSync(join(data, folder, file), "utf8").matchAll(/<s> (.*?) *<\/s> \((.*)\)/g)].map(([, text, name]) =>
      align(readFileSync(join(data, folder, `${name}.wav`)).subarray(44), text),
    );
  return [
    ...transcribed("librivox", "transcription"),
    ...transcribed("cards", "cards.transcription"),
    align(readFileSync(`${data}/goforward.raw`), "go forward ten meters"),
    align(readFileSync(`${data}/tidigits/dhd.2934z.raw`), "two nine three four zero"),
  ];
}

let dictionary;

/** Has pocketsphinx find where each sound of the text lies in 16-bit samples at 16 kHz, by taking each for a word. */
export function align(bytes, text) {
  dictionary ??= readFileSync(`${SPHINX}/model/en-us/cmudict-en-us.dict`, "utf8");
  const words = text.split(/\s+/).map((word) => {
    const ways = [...dictionary.matchAll(new RegExp(`^${word}(?:\\(\\d\\))? (.*)$`, "gm"))];
    return `(${ways.map(([, sounds]) => sounds).join(" | ")})`;
  });
  const segments = inFolder((cwd) => {
    const sounds = new Set(words.join(" ").match(/[A-Z]+/g));
    writeFileSync(join(cwd, "dict"), [...sounds].map((sound) => `${sound} ${sound}\n`).join(""));
    writeFileSync(join(cwd, "jsgf"), `#JSGF V1.0; grammar said; public <said> = ${words.join(" ")};`);
    writeFileSync(join(cwd, "said.raw"), bytes);
    writeFileSync(join(cwd, "ctl"), "said\n");
    const options = `-hmm ${SPHINX}/model/en-us/en-us -dict dict -jsgf jsgf -ctl ctl -adcin yes -cepdir . -cepext .raw
      -remove_silence no -bestpath no -beam 1e-100 -pbeam 1e-100 -wbeam 1e-80 -hypseg segments`;
    execFileSync("pocketsphinx_batch", options.split(/\s+/), { cwd, stdio: "ignore" });
    return readFileSync(join(cwd, "segments"), "utf8");
  });
  const samples = new Float32Array(bytes.length >> 1).map((_, i) => bytes.readInt16LE(2 * i) / 32768);
  const starts = [...segments.matchAll(/ (\d+) -?\d+ -?\d+ ([^\d\s-]\S*)/g)]
    // Its frames are 10 ms apart, and each is centred 13 ms after its start.
    .map(([, frame, name]) => ({ name: name.toLowerCase().replace(/[<>]/g, ""), from: frame / 100 + 0.008 }))
    .filter(({ name }, i, all) => name !== "(null)" && (name !== "sil" || all[i - 1]?.name !== "sil"));
  const phones = starts.map((phone, i) => ({ ...phone, until: starts[i + 1]?.from ?? samples.length / 16000 }));
  return { rate: 16000, samples, phones };
}

function noiseFrom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
}

/** Rushing air that throbs with the blades, over a motor's hum. Its peaks are near 1. */
export function fan(length, rate, seed = 1) {
  const noise = noiseFrom(seed);
  let [low, mid] = [0, 0];
  return new Float32Array(length).map((_, i) => {
    const turn = (2 * Math.PI * i) / rate;
    low += ((noise() - low) * 1200) / rate;
    mid += ((noise() - mid) * 6000) / rate;
    const air = (1 + 0.2 * Math.sin(23 * turn)) * (low + 0.3 * mid) * Math.sqrt(rate / 16000);
    return air + 0.1 * Math.sin(120 * turn) + 0.05 * Math.sin(240 * turn);
  });
}

/** About six keys a second, each a click on a ringing plate with a thud, and a softer one as it comes up. */
export function keyboard(length, rate, seed = 2) {
  const noise = noiseFrom(seed);
  const sound = new Float32Array(length);
  for (let pressed = 0.1; pressed * rate < length; pressed += 0.17 + 0.08 * noise()) {
    const [ring, thud] = [2400 + 700 * noise(), 260 + 80 * noise()];
    for (const [at, size] of [
      [pressed, 0.5],
      [pressed + 0.07, 0.2],
    ]) {
      for (let i = 0, start = Math.round(at * rate); i < 0.06 * rate && start + i < length; i++) {
        const t = i / rate;
        const click = (noise() + Math.sin(2 * Math.PI * ring * t)) * Math.exp(-t / 0.004);
        sound[start + i] += size * (click + 0.5 * Math.sin(2 * Math.PI * thud * t) * Math.exp(-t / 0.012));
      }
    }
  }
  return sound;
}

const powerOf = (samples) => samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length;

/** The clip with a fan and a keyboard, each this many decibels under it. */
export function withNoise(clip, decibels) {
  const { samples, rate } = clip;
  const mixed = samples.slice();
  for (const noise of [fan, keyboard].map((make) => make(samples.length, rate, samples.length))) {
    const gain = Math.sqrt(powerOf(samples) / powerOf(noise)) * 10 ** (-decibels / 20);
    for (let i = 0; i < mixed.length; i++) mixed[i] += gain * noise[i];
  }
  return { ...clip, samples: mixed };
}

/** 16-bit samples. */
export const pcmOf = (samples) => Buffer.from(Int16Array.from(samples, (sample) => Math.round(32767 * sample)).buffer);
