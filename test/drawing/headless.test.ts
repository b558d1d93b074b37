import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findBrowser, runInBrowser } from "@mien/headless";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { describeWith } from "../support/needs.ts";
import { DIST } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";

afterEach(() => vi.unstubAllEnvs());

function write(path, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  chmodSync(path, 0o755);
  return path;
}

/** Runs a script as the page. It may call `post`. */
function run(script, options) {
  const pages = temporaryFolder();
  write(join(pages, "tasks", "index.html"), '<script type="module" src="main.js"></script>');
  const post = "const post = (to, value) => fetch(to, { method: 'POST', body: JSON.stringify(value) });";
  write(join(pages, "tasks", "main.js"), post + script);
  return runInBrowser({ pages, name: "trial", ...options });
}

const profiles = () => readdirSync(tmpdir()).filter((name) => name.startsWith(`.mien-${process.pid}-`));

test("a browser is found where each system keeps it, or the error says what to do", () => {
  const folder = temporaryFolder();
  expect(() => findBrowser({ PATH: folder }, "linux")).toThrow("needs Chrome, Edge or Chromium");
  const edge = write(join(folder, "Microsoft/Edge/Application/msedge.exe"));
  expect(findBrowser({ "PROGRAMFILES(X86)": folder }, "win32")).toBe(edge);
  write(join(folder, "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"));
  expect(findBrowser({ HOME: folder }, "darwin")).toMatch(/MacOS\/Google Chrome$/);
  const chromium = write(join(folder, "chromium-browser"));
  expect(findBrowser({ PATH: folder }, "linux")).toBe(chromium);
  expect(findBrowser({ PATH: folder, MIEN_BROWSER: edge }, "linux")).toBe(edge);
  expect(() => findBrowser({ PATH: folder, MIEN_BROWSER: folder })).toThrow("which is not a program");
});

test("a browser that ends at once is quoted, and one that does nothing is given up on", async () => {
  vi.stubEnv("MIEN_BROWSER", write(join(temporaryFolder(), "broken"), "#!/bin/sh\necho no libnss3 >&2\nexit 3"));
  await expect(run("")).rejects.toThrow("ended early, with code 3: no libnss3");
  vi.stubEnv("MIEN_BROWSER", write(join(temporaryFolder(), "hung"), "#!/bin/sh\nsleep 600"));
  await expect(run("", { silenceMs: 50 })).rejects.toMatchObject({ code: "BROWSER_STALLED" });
  expect(profiles()).toEqual([]);
});

describeWith(["chromium"], "a task in a browser with no window", () => {
  test("gets its input and files, draws, reports, and reaches nothing else", async () => {
    let visits = 0;
    const other = createServer((_, response) => response.end(String(++visits)));
    await new Promise((resolve) => other.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => other.close());
    const progress = [];
    const result = await run(
      `const { input } = await (await fetch("task")).json();
      await post("progress", 0.5);
      post("outcome", { result: {
        range: await (await fetch("clip", { headers: { Range: "bytes=2-4" } })).text(),
        answer: await (await post("twice", 21)).json(),
        draws: !!new OffscreenCanvas(1, 1).getContext("webgl2"),
        encodes: "VideoEncoder" in window,
        withoutSecret: (await fetch("/tasks/task")).status,
        elsewhere: await fetch(input, { mode: "no-cors" }).then(() => "reached", () => "refused"),
      } });`,
      {
        input: `http://127.0.0.1:${other.address().port}/`,
        files: { clip: write(join(temporaryFolder(), "a #1?.mp4"), "abcdefg") },
        routes: { "POST twice": async (request) => request.json(2 * (await request.req.json())) },
        onProgress: (fraction) => progress.push(fraction),
      },
    );
    expect(result).toEqual({
      range: "cde",
      answer: 42,
      draws: true,
      encodes: true,
      withoutSecret: 404,
      elsewhere: "refused",
    });
    expect([progress, visits, profiles()]).toEqual([[0.5], 0, []]);
  });

  test("is cancelled, and leaves no process or profile", async () => {
    const controller = new AbortController();
    const browsers = () =>
      readdirSync("/proc").filter((pid) => {
        try {
          return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(`.mien-${process.pid}-`);
        } catch {
          return false;
        }
      });
    let running;
    const onProgress = () => {
      running = browsers();
      controller.abort(new Error("Enough"));
    };
    await expect(run('post("progress", 0)', { signal: controller.signal, onProgress })).rejects.toThrow("Enough");
    expect(running).not.toEqual([]);
    await expect.poll(browsers).toEqual([]);
    expect(profiles()).toEqual([]);
  });

  test("that the built page lacks is a fault", async () => {
    await expect(runInBrowser({ pages: join(DIST, "web"), name: "none" })).rejects.toThrow(
      '"none" failed in the browser',
    );
  });
});
