import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { WebTakeWriter } from "@mien/stream";
import { onTestFinished } from "vitest";

/** The bytes of a `.mien` file. */
export function mienOf(frames, parts) {
  const writer = new WebTakeWriter("The frames");
  for (const frame of frames) writer.add(frame);
  return Buffer.concat(writer.finish(parts));
}

/** A `.mien` file's parts, by the manual's layout alone. */
export function splitMien(bytes) {
  const end = 12 + bytes.readUInt32LE(8);
  const header = JSON.parse(bytes.toString("utf8", 12, end));
  return { header, body: bytes.subarray(end), voice: bytes.subarray(bytes.length - (header.voice ?? 0)) };
}

export function joinMien(header, body, version = 1) {
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from("MIEN"), Buffer.from(Uint32Array.of(version, text.length).buffer), text, body]);
}

/** Silence with a beep of 0.1 s at each of `times`, as 16-bit samples of one channel. */
export function beeps(seconds, times, rate = 48_000) {
  const isOn = (t) => times.some((start) => t >= start && t < start + 0.1);
  const sample = (_, i) => (isOn(i / rate) ? 16_000 * Math.sin((2 * Math.PI * 440 * i) / rate) : 0);
  return Buffer.from(Int16Array.from({ length: Math.round(seconds * rate) }, sample).buffer);
}

/** When each beep begins in 16-bit samples at 48 kHz. */
export function beepTimes(samples) {
  const times = [];
  for (const [i, sample] of samples.entries()) {
    if (Math.abs(sample) > 6000 && !(i / 48_000 - times.at(-1) < 0.2)) times.push(i / 48_000);
  }
  return times;
}

/** The plainest of file servers, on loopback: no ranges, and a type only for pages and scripts. */
export async function serveFolder(folder, prefix = "") {
  const types = { ".js": "text/javascript", ".html": "text/html" };
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const name = url.replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const path = join(folder, name.slice(prefix.length));
    if (!name.startsWith(`${prefix}/`) || !existsSync(path)) return response.writeHead(404).end();
    response.setHeader("Content-Type", types[extname(name)] ?? "application/octet-stream").end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${prefix}/`, requests };
}
