// Exports and tracks video through the command and the studio. Chromium has no GPU here, which is the slowest case.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { smallVrm } from "../avatars/small-vrm.ts";
import { BROWSER_OPTIONS } from "../support/browser.ts";
import { clipPath, MODELS, makeVideo } from "../support/camera.ts";
import { writeLongTake } from "../support/long-take.ts";
import { runMien, startTestServer, temporaryFolder } from "../support/server.ts";
import { clapTake } from "../support/video.ts";
import { report } from "./report.ts";

const server = await startTestServer({ models: MODELS });
const pathOf = (take) => join(server.dir, "takes", `${take}.mcap`);

/** Megabytes in the processes under this one, with shared pages counted once. */
function childrensMemory(pid = process.pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    const own =
      pid === process.pid ? 0 : readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss_Anon: +(\d+)/m)[1];
    return children.reduce((sum, child) => sum + childrensMemory(child), own / 1024);
  } catch {
    return 0;
  }
}

async function measure(work) {
  let megabytes = 0;
  const timer = setInterval(() => (megabytes = Math.max(megabytes, childrensMemory())), 500);
  const started = performance.now();
  await work().finally(() => clearInterval(timer));
  return { seconds: (performance.now() - started) / 1000, megabytes };
}

const convert = (...args) =>
  measure(async () => {
    const { code, stderr } = await runMien(["convert", ...args]);
    if (code !== 0) throw new Error(stderr);
  });

/** Measures what `prepare` gives, in the Takes panel of a studio that has remembered these choices. */
async function inStudio(choices, prepare) {
  // A private window would keep the browser's storage in memory.
  const browser = await chromium.launchPersistentContext(temporaryFolder(), BROWSER_OPTIONS);
  const [page] = browser.pages();
  await page.addInitScript((chosen) => {
    for (const [key, value] of Object.entries(chosen)) localStorage.setItem(`mien.v1.${key}`, JSON.stringify(value));
  }, choices);
  await page.routeWebSocket(/preview\/stream/, () => {});
  await page.goto(server.studio.replace("?", "?fps=1&"));
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  await click("Takes");
  return measure(await prepare(page, click)).finally(() => browser.close());
}

const INTERFACES = {
  "mien convert": (take, format, size, fps) =>
    convert(pathOf(take), join(temporaryFolder(), `out.${format}`), "--size", size, "--fps", fps),

  "the studio"(take, format, size, fps) {
    const options = { size: "other", otherSize: size, fps, shot: "", look: "recorded" };
    return inStudio({ take, "export-format": format, "video-options": options }, async (page, click) => {
      await click("Export");
      return () => Promise.all([page.waitForEvent("download", { timeout: 0 }), click("Download")]);
    });
  },
};

const TRACKERS = {
  "mien convert": (video) => convert(video, join(temporaryFolder(), "out.mcap"), "--models", MODELS),

  "the studio": (video) =>
    inStudio({}, (page, click) => async () => {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click("Import")]);
      await chooser.setFiles(video);
      await page.getByText("is now the take").waitFor({ timeout: 0 });
    }),
};

function reportGrowth(what, [shortName, short], long) {
  const describe = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB at most`;
  report({
    what,
    mien: describe(long),
    peer: `${shortName}: ${describe(short)}`,
    result: `${(long.megabytes / short.megabytes).toFixed(2)}× the memory, in ${(long.seconds / short.seconds).toFixed(1)}× the time`,
    target: "≤ 1.25× the memory",
    met: long.megabytes <= 1.25 * short.megabytes,
  });
}

const isWanted = (part) => !process.env.MIEN_BENCH_PART || part.includes(process.env.MIEN_BENCH_PART);

await writeLongTake(pathOf("real"), 20);
await server.call("PATCH", "/takes/real", { trim: { from: 1, until: 3 } });
for (const [name, run] of Object.entries(INTERFACES)) {
  if (!isWanted(`speed ${name}`)) continue;
  for (const format of ["mp4", "webm"]) {
    const { seconds, megabytes } = await run("real", format, "1280x720", "30");
    report({
      what: `2 s of the built-in character as a 1280x720 ${format}, through ${name}`,
      mien: `${seconds.toFixed(1)} s in all, ${(60 / seconds).toFixed(1)} frames a second, ${megabytes.toFixed(0)} MB at most`,
    });
  }
}

// One triangle at a low rate, so that what is measured is the take's way through, and not the drawing.
writeFileSync(join(server.dir, "avatars", "small.vrm"), smallVrm(1));
await server.call("PUT", "/performers/main/avatar", { avatar: "small.vrm" });
for (const minutes of [1, 10]) await clapTake(60 * minutes, [1], { path: pathOf(minutes) });
for (const [name, run] of Object.entries(INTERFACES)) {
  if (!isWanted(`memory ${name}`)) continue;
  const short = await run("1", "mp4", "160x90", "2");
  const long = await run("10", "mp4", "160x90", "2");
  reportGrowth(`10 minutes with voice as a small MP4, through ${name}`, ["1 minute", short], long);
}

const looped = (seconds) =>
  makeVideo("signing.mp4", "-stream_loop", "-1", "-i", clipPath("thanks"), "-t", seconds, "-vf", "scale=960:720");
for (const [name, run] of Object.entries(TRACKERS)) {
  if (!isWanted(`tracking ${name}`)) continue;
  const [short, long] = [await run(looped(3)), await run(looped(30))];
  reportGrowth(`30 s of 720p video into a take, through ${name}`, ["3 s", short], long);
}
await server.close();
