import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { oneLine, UserError } from "@mien/core";
import { explainFileError, removeLeftovers, temporaryPathIn } from "@mien/files";

const FLAGS = [
  "--headless=new",
  // The page's address goes through the pipe, where other users cannot read it. The browser ends when the pipe does.
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-default-browser-check",
  // Use a GPU if there is one, and draw in software otherwise.
  "--enable-gpu",
  "--enable-unsafe-swiftshader",
  "--force-color-profile=srgb",
  "--mute-audio",
  "--disable-dev-shm-usage",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  // No name resolves, so whatever the flags below miss cannot leave the machine either.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-quic",
  "--disable-features=MediaRouter,DialMediaRouteProvider,OptimizationHints,Translate,NetworkTimeServiceQuerying",
  // Otherwise the system asks the user to unlock their passwords.
  "--password-store=basic",
  "--use-mock-keychain",
];
/** The browser makes a socket 45 characters below its temporary folder, and a socket's path ends at about 104. */
const MAX_TEMPORARY_PATH = 58;
const KEPT_OUTPUT = 2000;

/**
 * Opens a page with no window and a profile of its own. Returns a function that ends the browser and removes the profile,
 * which also happens when this process exits.
 */
export function openBrowser(program: string, url: string, onFailure: (error: UserError) => void): () => Promise<void> {
  const isWindows = process.platform === "win32";
  const parent = isWindows || temporaryPathIn(tmpdir()).length <= MAX_TEMPORARY_PATH ? tmpdir() : "/tmp";
  void removeLeftovers(parent);
  const folder = temporaryPathIn(parent);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    throw explainFileError(error, parent);
  }
  // Chromium refuses to use its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const browser = spawn(program, [...FLAGS, ...sandbox, `--user-data-dir=${join(folder, "profile")}`], {
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    env: { ...process.env, CHROME_CONFIG_HOME: folder, TMPDIR: folder },
    // In a process group of its own, it can be ended together with its children.
    detached: !isWindows,
    windowsHide: true,
  });
  const [, , stderr, commands, events] = browser.stdio as [null, null, Readable, Writable, Readable];

  const fail = (message: string): void =>
    onFailure(
      new UserError("BROWSER_FAILED", oneLine(message), {
        hint: "Check that it starts and has enough memory, or set MIEN_BROWSER to another Chrome, Edge or Chromium.",
      }),
    );
  let output = "";
  stderr.setEncoding("utf8").on("data", (text) => {
    output = (output + text).slice(-KEPT_OUTPUT);
  });
  const closed = new Promise<void>((resolve) => browser.on("close", () => resolve()));
  browser.on("error", (error) => fail(`${program} did not start: ${error.message}.`));
  browser.on("close", (code, signal) => {
    const lines = output.trim().split("\n");
    const said = lines.find((line) => line.includes("FATAL")) ?? lines.at(-1);
    fail(`${program} ended early, with ${signal ?? `code ${code}`}${said ? `: ${said}` : "."}`);
  });

  // The DevTools protocol: JSON messages, each ended by a zero byte. A broken pipe is reported by "close".
  for (const pipe of [commands, events]) pipe.on("error", () => {});
  commands.write(`${JSON.stringify({ id: 1, method: "Target.setDiscoverTargets", params: { discover: true } })}\0`);
  commands.write(`${JSON.stringify({ id: 2, method: "Target.createTarget", params: { url } })}\0`);
  let unread = "";
  events.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop() ?? "";
    if (messages.some((message) => message.includes('"Target.targetCrashed"'))) fail(`The page in ${program} crashed.`);
  });

  function kill(): void {
    if (browser.pid === undefined) return;
    try {
      if (!isWindows) process.kill(-browser.pid, "SIGKILL");
      else if (browser.exitCode === null) spawnSync("taskkill", ["/pid", String(browser.pid), "/t", "/f"]);
    } catch {
      // It has ended already.
    }
  }
  function removeProfile(): void {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // The next run removes it.
    }
  }
  function onExit(): void {
    kill();
    removeProfile();
  }
  process.on("exit", onExit);

  return async () => {
    kill();
    // A crash reporter outlives the browser for a moment, and holds its pipes.
    for (const pipe of [stderr, commands, events]) pipe.destroy();
    await closed;
    removeProfile();
    process.off("exit", onExit);
  };
}
