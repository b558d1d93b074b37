// How much the studio draws with and without the focus.
import { launchBrowser } from "../support/browser.ts";
import { spawnServer } from "../support/server.ts";
import { report } from "./report.ts";

const SECONDS = 5;

const server = await spawnServer();
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 480, height: 360 } });
  // The calls are counted and not carried out, or the count in focus would be of what a CPU can draw, and not a GPU.
  await page.addInitScript("globalThis.draws = 0; WebGL2RenderingContext.prototype.drawElements = () => draws++");
  // In a frame, the studio loses the focus to its neighbour as it would to a game, and stays in view.
  await page.goto(server.viewer.replace(/viewer\/.*/, "api/status"));
  await page.setContent(`<input autofocus><iframe src="${server.studio}" width="440" height="300"></iframe>`);
  const studio = page.frames()[1];
  await studio.waitForFunction("draws > 100");

  async function drawsASecond(focus, hasFocus) {
    await page.locator(focus).focus();
    await studio.waitForFunction(`document.hasFocus() === ${hasFocus}`);
    const count = () => studio.evaluate("[draws, performance.now()]");
    const [before, from] = await count();
    await page.waitForTimeout(1000 * SECONDS);
    const [after, until] = await count();
    return (1000 * (after - before)) / (until - from);
  }
  const focused = await drawsASecond("iframe", true);
  const unfocused = await drawsASecond("input", false);
  report({
    what: "Drawing by a studio that is not in focus",
    mien: `${unfocused.toFixed(0)} draw calls a second`,
    peer: `${focused.toFixed(0)} in focus`,
    result: `${(focused / unfocused).toFixed(1)}× less`,
    target: "≥ 4× less",
    met: focused / unfocused >= 4,
  });
} finally {
  await browser.close();
  await server.close();
}
