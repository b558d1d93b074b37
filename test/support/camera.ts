import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { dataPath } from "./paths.ts";
import { temporaryFolder } from "./server.ts";

export const MODELS = dataPath("camera", "models");
export const clipPath = (name) => dataPath("camera", "clips", `${name}.mkv`);

/** Has ffmpeg write a temporary file, and gives its path. */
export function makeVideo(name, ...args) {
  const path = join(temporaryFolder(), name);
  execFileSync("ffmpeg", ["-v", "error", ...args, path]);
  return path;
}

/** Stands in for the models' host, on loopback. Give a server its `downloads`; `answer` may be replaced. */
export async function startModelHost(contents) {
  const host = { requests: [], answer: (response, bytes) => response.end(bytes) };
  const server = createServer(({ url }, response) => {
    host.requests.push(url.slice(1));
    host.answer(response, contents[url.slice(1)], url.slice(1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  host.downloads = Object.entries(contents).map(([file, bytes]) => ({
    file,
    url: `http://127.0.0.1:${server.address().port}/${file}`,
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
  }));
  return host;
}
