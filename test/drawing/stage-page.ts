import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { PNG } from "pngjs";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { DIST, dataPath, outputPath, ROOT } from "../support/paths.ts";

const ADDONS = join(realpathSync(join(ROOT, "test", "node_modules", "three")), "examples", "jsm");

/**
 * A page on loopback with the exports of `in-page.ts` as the global `mien`. It can fetch `/avatars/NAME`: a real
 * avatar, `character.glb`, or whatever is put in `files`.
 */
export async function openStagePage() {
  const entry = fileURLToPath(new URL("in-page.ts", import.meta.url));
  const { outputFiles } = await build({
    stdin: { contents: `import * as mien from ${JSON.stringify(entry)}; globalThis.mien = mien;`, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    write: false,
  });
  const files = new Map();
  const requests = [];
  const find = (path) => {
    if (path === "/")
      return ["text/html", '<link rel="icon" href="data:,"><script type="module" src="loaders/page.js"></script>'];
    // Where three's loaders would be, so that they find their decoders.
    if (path === "/loaders/page.js") return ["text/javascript", outputFiles[0].contents];
    const name = basename(path);
    const onDisk = [
      join(ADDONS, path.replace(/.*\/examples\/jsm\//, "")),
      dataPath("avatars", name),
      join(DIST, name),
    ].find(existsSync);
    return ["application/octet-stream", files.get(name) ?? (onDisk && readFileSync(onDisk))];
  };
  const server = createServer((request, response) => {
    requests.push(request.url);
    const [type, body] = find(new URL(request.url, "http://localhost").pathname);
    // An isolated page gets a clock fine enough for the benchmark.
    const isolation = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
    response.writeHead(body ? 200 : 404, { "content-type": type, ...isolation }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const browser = await launchBrowser();
  const page = await browser.newPage();
  const errors = watchErrors(page);
  // tsx wraps functions in this helper, also those that are sent to the page.
  await page.addInitScript("globalThis.__name = (value) => value");
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { page, errors, files, requests, close };
}

/** A frame in a form that can be sent to the page, where `mien.toFrame` turns it back. */
export const plainBody = ({ position, rotations }) => ({ position: [...position], rotations: [...rotations] });

/** Decodes a data URL or a screenshot, and keeps it under test/output/avatars to be looked at. */
export function keepPicture(name, picture) {
  const bytes = typeof picture === "string" ? Buffer.from(picture.split(",")[1], "base64") : picture;
  writeFileSync(outputPath("avatars", `${name}.png`), bytes);
  return PNG.sync.read(bytes);
}

/** The share of pixels that differ visibly, and their middle as a share of the width and height. */
export function difference(a, b, threshold = 24) {
  let [count, x, y] = [0, 0, 0];
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    const gap = Math.max(
      ...[0, 1, 2, 3].map((channel) => Math.abs(a.data[4 * pixel + channel] - b.data[4 * pixel + channel])),
    );
    if (gap <= threshold) continue;
    count++;
    x += (pixel % a.width) / a.width;
    y += Math.floor(pixel / a.width) / a.height;
  }
  return { share: count / (a.width * a.height), x: x / count, y: y / count };
}

/** The share of a picture that is drawn on, and the edges of that as shares of the width and height. */
export function coverage({ data, width, height }) {
  const box = { share: 0, left: 1, right: 0, top: 1, bottom: 0 };
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel + 3] < 128) continue;
    const [x, y] = [(pixel % width) / (width - 1), Math.floor(pixel / width) / (height - 1)];
    box.share += 1 / (width * height);
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return box;
}
