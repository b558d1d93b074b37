// The studio's own work on a large workspace. The avatar is kept from loading, since software WebGL would drown it out.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.ts";
import { spawnServer, temporaryFolder } from "../support/server.ts";
import { clockFrame, takeOf, timesOf } from "../support/take-samples.ts";
import { report } from "./report.ts";

const EXPRESSIONS = 2000;
const TAKES = 500;
const METER_SECONDS = 3;

const dir = temporaryFolder();
for (const folder of ["expressions", "takes"]) mkdirSync(join(dir, folder));
for (let i = 0; i < EXPRESSIONS; i++) {
  const expression = { name: `face ${i}`, tags: [`set-${i % 40}`], face_units: { jawOpen: (i + 1) / EXPRESSIONS } };
  writeFileSync(join(dir, "expressions", `face-${i}.json`), JSON.stringify(expression));
}
const take = await takeOf({ frames: timesOf(5).map((t) => clockFrame(t)) });
for (let i = 0; i < TAKES; i++) copyFileSync(take, join(dir, "takes", `scene-${i}.mcap`));

const server = await spawnServer([], { dir });
// With an emulated GPU, a frame now and then takes hundreds of milliseconds that are not the page's.
const browser = await launchBrowser(["--disable-gpu"]);
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.routeWebSocket(/preview\/stream/, () => {});
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto(server.studio);
  await page.getByRole("navigation").waitFor();

  /** Milliseconds in the page, from a click or an input until the selector has that many matches. */
  const timed = (selector, text, awaited, most = Number.POSITIVE_INFINITY) =>
    page.evaluate(
      async ([selector, text, awaited, most]) => {
        const start = performance.now();
        const element = document.querySelector(selector);
        if (text === null) element.click();
        else Object.assign(element, { value: text }).dispatchEvent(new Event("input"));
        let found;
        do {
          await new Promise(requestAnimationFrame);
          found = document.querySelectorAll(awaited).length;
        } while (found === 0 || found > most);
        return `${Math.round(performance.now() - start)} ms`;
      },
      [selector, text, awaited, most],
    );
  const open = (panel, awaited) => timed(`nav [title^=${panel}]`, null, awaited);

  for (const [panel, what, item, search] of [
    ["Expressions", `${EXPRESSIONS} expressions`, ".cards li", "face 1999"],
    ["Takes", `${TAKES} takes`, ".rows li", "scene-499"],
  ]) {
    const first = await open(panel, item);
    const searched = await timed(".search-input input", search, item, 1);
    await open("Cues", ".empty");
    report({
      what: `Studio, ${what}`,
      mien: `first opened in ${first}, searched in ${searched}, opened again in ${await open(panel, item)}`,
    });
  }

  await open("Face", ".meter");
  await server.call("PUT", "/demo", { mode: "on-air" });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await busy();
  await page.waitForTimeout(1000 * METER_SECONDS);
  const share = ((await busy()) - before) / METER_SECONDS;
  report({
    what: "Studio, 52 meters and the plots at 30 Hz",
    mien: `${(100 * share).toFixed(1)}% of the page's thread`,
  });
} finally {
  await browser.close();
  await server.close();
}
