// Missed mouth shapes, against wawa-lipsync and HeadAudio in Chromium. It needs flite, pocketsphinx, pocketsphinx-en-us
// and pocketsphinx-testdata from Debian.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FACE_UNIT_COUNT } from "@mien/core";
import { LIP_SYNC_DELAY, LipSync } from "@mien/lipsync";
import { addVisemes, VISEME_NAMES } from "../../packages/lipsync/src/visemes.ts";
import { launchBrowser } from "../support/browser.ts";
import { performLog } from "../support/performance.ts";
import { FPS, faultRates } from "../voice/measures.ts";
import { fan, realReadings, SENTENCES, say, withNoise } from "../voice/sounds.ts";
import { report } from "./report.ts";

const MOST_DELAY = 0.08;
/** The peers get the delay that suits them best, up to this many frames, which is more than Mien may take. */
const PEER_DELAYS = 7;
const TAIL_SECONDS = 0.2;

/** The peers name Oculus visemes, which get the very mouths that Mien has for them. */
// biome-ignore format: a table
const OCULUS = {
  sil: "rest", PP: "p", FF: "f", TH: "t", DD: "t", nn: "t", kk: "k", CH: "sh", SS: "s", RR: "r",
  aa: "ah", E: "eh", I: "ee", O: "oh", U: "oo",
};

function faceOf(visemes) {
  const weights = new Float32Array(VISEME_NAMES.length);
  for (const [name, weight] of Object.entries(visemes))
    weights[VISEME_NAMES.indexOf(OCULUS[name.replace("viseme_", "")])] += weight;
  const face = new Float32Array(FACE_UNIT_COUNT);
  addVisemes(face, weights);
  return face;
}

/** At the loud, clean level that the peers' fixed thresholds expect, and with room for their delay. */
function prepared({ samples, rate, phones }) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const length = samples.length + Math.round(TAIL_SECONDS * rate);
  return { rate, phones, samples: new Float32Array(length).map((_, i) => (0.7 * (samples[i] ?? 0)) / peak) };
}

/** As viewers get it: through the pipeline, with its smoothing. */
function mienFaces({ samples, rate }) {
  const stamp = { performer: "main", source: "voice" };
  const events = new LipSync(rate).push(samples).map((frame) => ({ type: "face", at: frame.t, ...stamp, frame }));
  return performLog(events).map(({ face }) => face);
}

/** Runs in the page. It stops the sound at each frame, and there does what the peers' manuals do in an animation loop. */
async function peerVisemes({ base64, rate, fps }) {
  const samples = new Float32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
  const context = new OfflineAudioContext(1, Math.ceil((samples.length / rate) * 48000), 48000);
  const source = new AudioBufferSourceNode(context, { buffer: context.createBuffer(1, samples.length, rate) });
  source.buffer.copyToChannel(samples, 0);

  // wawa-lipsync makes a context of its own and reads the wall clock, so both are swapped for the offline ones.
  window.AudioContext = new Proxy(Object, { construct: () => context });
  performance.now = () => 1000 * context.currentTime;
  const wawa = new (await import("/wawa-lipsync/dist/wawa-lipsync.es.js")).Lipsync();
  source.connect(wawa.analyser).connect(context.destination);

  await context.audioWorklet.addModule("/@met4citizen/headaudio/dist/headworklet.min.mjs");
  const { HeadAudio } = await import("/@met4citizen/headaudio/dist/headaudio.min.mjs");
  const head = new HeadAudio(context, {
    processorOptions: { visemeEventsEnabled: true },
    parameterData: { vadGateActiveDb: -40, vadGateInactiveDb: -60 },
  });
  await head.loadModel("/@met4citizen/headaudio/dist/model-en-mixed.bin");
  source.connect(head);
  const values = {};
  let newest = "sil";
  // Its weights end at 0.65, where Mien's mouths are meant for 1.
  head.onvalue = (name, value) => Object.assign(values, { [name]: Math.min(1, value / 0.65) });
  head.onviseme = ({ viseme }) => (newest = head.visemeNames[viseme] ?? newest);
  head.onended = () => (newest = "sil");

  const frames = [];
  for (let frame = 0; (frame + 1) / fps < samples.length / rate; frame++) {
    context.suspend(frame / fps).then(async () => {
      await scheduler.postTask(() => {}, { priority: "background" });
      wawa.processAudio();
      head.update(1000 / fps);
      frames.push([{ [wawa.viseme]: 1 }, { ...values }, { [newest]: 1 }]);
      await context.resume();
    });
  }
  source.start();
  await context.startRendering();
  return frames;
}
// Its weights never show "aa", whose number is 0, so its unsmoothed events are measured too.
const PEERS = ["wawa-lipsync", "HeadAudio", "HeadAudio's events"];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const describe = (rates, delay) =>
  `${percent(rates.missed)} at ${Math.round(1000 * delay)} ms: closing ${percent(rates.closing)}, opening ${percent(rates.opening)}, rounding ${percent(rates.rounding)}, pauses ${percent(rates.pause)}` +
  ` (needless closing ${percent(rates.needlessClosing)}, rounding ${percent(rates.needlessRounding)})`;

const synthetic = () => ["rms", "slt"].flatMap((voice) => SENTENCES.map((text) => say(voice, text)));
const SETS = {
  synthetic: ["flite's rms and slt", synthetic],
  real: ["real readings, model-labelled", realReadings],
  noisy: [
    "the real readings with a fan and a keyboard 20 dB down",
    () => realReadings().map((clip) => withNoise(clip, 20)),
  ],
};

const modules = fileURLToPath(new URL("../node_modules", import.meta.url));
const server = createServer(async (request, response) => {
  const body = request.url === "/" ? "" : await readFile(join(modules, request.url)).catch(() => "");
  response.setHeader("content-type", request.url === "/" ? "text/html" : "text/javascript").end(body);
}).listen(0, "127.0.0.1");
const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  // tsx names functions through a helper, which the page lacks.
  await page.evaluate("window.__name = (named) => named");
  for (const [title, load] of process.argv.length > 2
    ? process.argv.slice(2).map((name) => SETS[name])
    : Object.values(SETS)) {
    const clips = load().map(prepared);
    const mien = faultRates(clips.map((clip) => ({ ...clip, faces: mienFaces(clip) })));
    const heard = [];
    for (const { samples, rate } of clips)
      heard.push(
        await page.evaluate(peerVisemes, { base64: Buffer.from(samples.buffer).toString("base64"), rate, fps: FPS }),
      );
    const peers = PEERS.map((name, peer) => {
      const faces = heard.map((frames) => frames.map((frame) => faceOf(frame[peer])));
      return Array.from({ length: PEER_DELAYS + 1 }, (_, delay) => ({
        name,
        delay: delay / FPS,
        ...faultRates(clips.map(({ phones }, i) => ({ phones, faces: faces[i].slice(delay) }))),
      })).reduce((best, next) => (next.missed < best.missed ? next : best));
    });
    const ratio = Math.min(...peers.map(({ missed }) => missed)) / mien.missed;
    const { closing, opening, rounding, pause } = mien.counts;
    report({
      what: `Lip-sync: missed mouth shapes, on ${title} (${closing} closings, ${opening} openings, ${rounding} roundings, ${pause} pauses)`,
      mien: describe(mien, LIP_SYNC_DELAY),
      peer: peers.map((peer) => `${describe(peer, peer.delay)}, ${peer.name}`).join("\n          "),
      result: `${ratio.toFixed(1)}× fewer`,
      target: "≥ 2× fewer, at a delay ≤ 80 ms",
      met: ratio >= 2 && LIP_SYNC_DELAY <= MOST_DELAY,
    });
  }
} finally {
  await browser.close();
  server.close();
}

const minute = fan(60 * 48000, 48000);
const before = process.cpuUsage();
new LipSync(48000).push(minute);
const { user, system } = process.cpuUsage(before);
report({ what: "Lip-sync: CPU for a minute at 48 kHz", mien: `${Math.round((user + system) / 1000)} ms` });
