import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { PAGE_POLICY } from "@mien/core";
import { build } from "esbuild";
import { launchBrowser } from "./browser.ts";
import { dataPath, ROOT } from "./paths.ts";

const RUNTIME = join(ROOT, "test", "node_modules", "@mediapipe", "tasks-vision", "wasm");

/** A page on loopback with the exports of `tracker-in-page.ts` as the global `camera`. It can reach nothing else. */
export async function openTrackerPage() {
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "test", "support", "tracker-in-page.ts")],
    bundle: true,
    globalName: "camera",
    write: false,
  });
  const find = ({ pathname, searchParams }) => {
    if (pathname === "/") return ["text/html", '<body><script src="page.js"></script>'];
    if (pathname === "/page.js") return ["text/javascript", outputFiles[0].contents];
    const name = basename(pathname);
    const path = searchParams.get("path") ?? [join(RUNTIME, name), dataPath("camera", "models", name)].find(existsSync);
    return [name.endsWith(".wasm") ? "application/wasm" : "text/javascript", path && readFileSync(path)];
  };
  const server = createServer((request, response) => {
    const [type, body] = find(new URL(request.url, "http://localhost"));
    const policy = `${PAGE_POLICY}; connect-src 'self'`;
    response.writeHead(body ? 200 : 404, { "content-type": type, "content-security-policy": policy }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const browser = await launchBrowser();
  const page = await browser.newPage();
  // tsx wraps functions in this helper, also those that are sent to the page.
  await page.addInitScript("globalThis.__name = (value) => value");
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return {
    browser,
    page,
    /** What a new tracker finds in each frame of a video file, as `{ t, landmarks }`. */
    async track(path, { wanted, isLive = false } = {}) {
      const json = await page.evaluate(
        async ([path, wanted, isLive]) => {
          const tracker = await camera.openTracker(isLive);
          const look = (frame, t) => ({ t, landmarks: tracker.track(frame, t, wanted) });
          return JSON.stringify(await camera.mapFrames(path, look));
        },
        [path, wanted, isLive],
      );
      await page.reload();
      return JSON.parse(json);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
