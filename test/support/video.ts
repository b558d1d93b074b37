import { execFileSync } from "node:child_process";
import { createFrame, UNIT } from "@mien/core";
import { writeTake } from "@mien/takes";
import { newTakePath, timesOf } from "./take-samples.ts";

const RATE = 48_000;
const run = (program, args) => execFileSync(program, ["-v", "error", ...args], { maxBuffer: 2 ** 30 });

/** A performer who keeps still, but whose jaw drops for half a second at each clap. */
export function clapFrame(t, claps, performer = "main") {
  const frame = createFrame(performer, t);
  frame.tracking.face = "live";
  frame.face[UNIT.jawOpen] = Number(claps.some((clap) => t >= clap - 1e-6 && t < clap + 0.5));
  return frame;
}

/** Silence with a tone of 20 ms at each clap, from -1 to 1. */
export function clapSound(seconds, claps, rate = RATE) {
  const samples = new Float32Array(Math.round(seconds * rate));
  for (const clap of claps)
    for (let i = 0; i < rate / 50; i++)
      samples[Math.round(clap * rate) + i] = 0.8 * Math.sin((2 * Math.PI * 1000 * i) / rate);
  return samples;
}

/** Written a second at a time, as a recording is. */
export async function clapTake(seconds, claps, { path = newTakePath() } = {}) {
  function* eachSecond() {
    for (let t = 0; t < seconds; t++) {
      const own = claps.filter((clap) => Math.floor(clap) === t).map((clap) => clap - t);
      const samples = Buffer.from(Int16Array.from(clapSound(1, own), (value) => 32_767 * value).buffer);
      yield { events: [], frames: timesOf(1).map((part) => clapFrame(t + part, claps)), voice: [{ t, samples }] };
    }
    yield { events: [], frames: [clapFrame(seconds, claps)] };
  }
  await writeTake(path, { slate: "claps" }, eachSecond());
  return path;
}

/** What ffprobe finds by decoding all of a file. */
export function probe(path) {
  const { streams, format } = JSON.parse(
    run("ffprobe", ["-count_frames", "-show_streams", "-show_format", "-of", "json", path]),
  );
  const [video, audio] = ["video", "audio"].map((type) => streams.find(({ codec_type }) => codec_type === type));
  return {
    codecs: streams.map(({ codec_name }) => codec_name).join(" "),
    size: `${video.width}x${video.height}`,
    rate: video.r_frame_rate,
    frames: Number(video.nb_read_frames),
    seconds: Number(format.duration),
    video,
    audio,
  };
}

/** Every picture as RGBA. Only libvpx's decoder reads a WebM's alpha. */
export function picturesOf(path) {
  const [width, height] = String(
    run("ffprobe", ["-select_streams", "v", "-show_entries", "stream=width,height", "-of", "csv=p=0", path]),
  )
    .split(",")
    .map(Number);
  const decoder = path.endsWith(".webm") ? ["-c:v", "libvpx-vp9"] : [];
  const bytes = run("ffmpeg", [...decoder, "-i", path, "-vsync", "0", "-pix_fmt", "rgba", "-f", "rawvideo", "-"]);
  const size = 4 * width * height;
  return Array.from({ length: bytes.length / size }, (_, index) => {
    const data = bytes.subarray(index * size, (index + 1) * size);
    return { width, height, data, at: (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))] };
  });
}

/** How many of two pictures' channels differ by more than compression would explain. */
export const difference = (a, b) => a.data.filter((value, i) => Math.abs(value - b.data[i]) > 40).length;

/** The numbers of the frames in which the jaw has just dropped. */
export function jawDrops(path) {
  const pictures = picturesOf(path);
  const changes = pictures.map((picture) => difference(picture, pictures[0]));
  const half = Math.max(...changes) / 2;
  return changes.flatMap((change, index) => (change > half && changes[index - 1] <= half ? index : []));
}

/** The times at which a player would sound each clap. */
export function clapsIn(path) {
  const onTime = "aresample=async=1:min_hard_comp=0.001:first_pts=0";
  const bytes = run("ffmpeg", ["-copyts", "-i", path, "-af", onTime, "-ac", "1", "-ar", `${RATE}`, "-f", "f32le", "-"]);
  const claps = [];
  for (let sample = 0; sample < bytes.length / 4; sample++) {
    if (Math.abs(bytes.readFloatLE(4 * sample)) < 0.2) continue;
    claps.push(sample / RATE);
    sample += RATE / 4;
  }
  return claps;
}
