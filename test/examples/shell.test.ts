// Types each page's shell lines, in order, in a folder of a reader's files and beside a running server.
import { execFile, spawn } from "node:child_process";
import { copyFileSync, cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { codeOf, pagesRunBy } from "../manual/pages.ts";
import { writeReaderFiles } from "../manual/reader-files.ts";
import { createCertificate } from "../support/certificate.ts";
import { startNats } from "../support/nats.ts";
import { describeWith } from "../support/needs.ts";
import { CLI } from "../support/paths.ts";
import { connectSender, every60Hz, openUdp } from "../support/phones.ts";
import { spawnMien, spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";

const PRELUDE = 'set -e; curl() { command curl -fsS "$@"; }; mien() { "$NODE" "$CLI" "$@"; }\n';

/** A command that runs until it is stopped must become ready. It gets loopback and free ports. */
async function startCommand(args) {
  const free = ["--host", "127.0.0.1", "--port", "0", "--json"];
  const running = await (args[0] === "relay" ? spawnMien([...args, ...free]) : spawnServer(args));
  await running.close();
  expect(running.stderr()).toBe("");
}

/** Stand-ins on loopback for the addresses and files that a line makes up. */
async function standInFor(word, folder) {
  if (word.startsWith("nats://")) {
    const nats = await startNats();
    onTestFinished(nats.close);
    return nats.url;
  }
  if (/^[\d.]+:\d+$/.test(word)) return `127.0.0.1:${(await openUdp()).port}`;
  if (word.endsWith(".pem") && !existsSync(join(folder, word))) {
    const { cert, key } = createCertificate();
    copyFileSync(cert, join(folder, "fullchain.pem"));
    copyFileSync(key, join(folder, "privkey.pem"));
  }
  return existsSync(join(folder, word)) ? join(folder, word) : word;
}

describeWith(["curl", "flite", "openssl", "nats-server", "chromium"], "the manual's shell lines", () => {
  let files;
  beforeAll(async () => {
    files = await writeReaderFiles();
  });

  test.each(pagesRunBy("examples/shell.test.ts"))("%s", async (page) => {
    const cwd = temporaryFolder();
    cpSync(files, cwd, { recursive: true });
    const server = await startTestServer();
    onTestFinished(() => server.close());
    const env = { PATH: process.env.PATH, HOME: cwd, NODE: process.execPath, CLI };
    Object.assign(env, { API: server.api, TOKEN: server.token, INGEST: server.ingest });
    const { tokens } = JSON.parse(readFileSync(join(server.dir, "tokens.json"), "utf8"));
    await server.call("PUT", "/cues/smile", { asset: "smile" });
    const lips = await connectSender(server.ingest, { device: "lips" });
    const blendShapes = { mouthSmileLeft: 0 };
    every60Hz(() => lips.send({ type: "face", blendShapes }));
    await expect.poll(() => server.status().performers[0].tracking.face).toBe("live");

    let prelude = PRELUDE;
    for (const typed of codeOf(page, "sh").join("").replaceAll("\\\n", "").trim().split(/\n+/)) {
      const line = typed.replace("http://127.0.0.1:7420/api", server.api).replace("CUE_TOKEN", tokens.cue);
      const words = line.replace(/ +#.*/, "").split(" ");
      if (/^\w+(\(\)|=)/.test(line)) prelude += `${line}\n`;
      else if (/^mien (--|relay)/.test(line)) {
        const args = [];
        for (const word of words.slice(1)) args.push(await standInFor(word, cwd));
        await startCommand(args);
      } else if (line.startsWith("mien send demo")) {
        // The whole demo takes 24 s, so its first frames must do.
        const child = spawn("sh", ["-c", line.replace("mien", 'exec "$NODE" "$CLI"')], { cwd, env });
        onTestFinished(() => void child.kill());
        await expect.poll(() => server.status().sources.map(({ name }) => name)).toContain("Synthetic demo");
      } else await promisify(execFile)("sh", ["-c", prelude + line], { cwd, env, timeout: 120_000 });

      // A person smiles once they have calibrated, and takes a moment to type the next line.
      if (line.includes("/face/neutral")) blendShapes.mouthSmileLeft = 0.6;
      if (line.includes("/record/start"))
        await expect.poll(() => server.status().recording.elapsed).toBeGreaterThan(0.7);
    }
  });
});
