import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { parseExpression, parsePose, parseSkeleton, UNIT } from "@mien/core";
import { convert, readMappingFile } from "@mien/formats";
import { parseMix, parseSettings } from "@mien/settings";
import { frameFromJson, frameToJson } from "@mien/stream";
import { companionsOf, readEdits } from "@mien/takes";
import { AnimationMixer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { DIST, findProgram, ROOT } from "../support/paths.ts";
import { connectSender } from "../support/phones.ts";
import { spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";
import { codeOf, examplesOf, PAGES, pageNamed, RUNNERS, read } from "./pages.ts";
import { writeDemo } from "./reader-files.ts";

async function startServer(options) {
  const server = await startTestServer(options);
  onTestFinished(() => server.close());
  return server;
}

test("every example has a test that runs it", () => {
  const shown = PAGES.flatMap((page) => examplesOf(page).map(({ language }) => `${language} in ${page}`));
  const run = Object.values(RUNNERS)
    .flatMap(Object.entries)
    .flatMap(([language, names]) => names.map((name) => `${language} in ${pageNamed(name)}`));
  // The stream's specification has pseudocode, and bytes that the codec's own test holds.
  const expected = [...new Set(shown)].filter((example) => example !== " in docs/stream-format.md");
  expect([...new Set(run)].sort(), "Name the test in RUNNERS, in test/manual/pages.ts.").toEqual(expected.sort());
  for (const runner of Object.keys(RUNNERS)) expect(read(`test/${runner}`)).toMatch(/\.md"|pagesRunBy/);
});

test("the stream's bytes are those that the codec is held to", () => {
  const records = codeOf("docs/stream-format.md", "").flatMap((code) => code.match(/^[0-9a-f]+$/gm) ?? []);
  expect(records).toHaveLength(12);
  for (const record of records) expect(read("packages/stream/src/codec.test.ts")).toContain(`"${record}"`);
});

test("each file in the format reference is read as it stands", async () => {
  const [expression, pose, mix, mapping, skeleton, edits, ...unread] = codeOf("docs/formats.md", "json");
  expect(unread).toEqual([]);
  expect(parseExpression(expression)).toMatchObject({ expression: JSON.parse(expression), warnings: [] });
  expect(parsePose(pose, "pose")).toMatchObject({ pose: { name: "wave" }, warnings: [] });
  expect(parseMix(mix, "mix")).toMatchObject(JSON.parse(mix));
  expect(parseSkeleton(skeleton, "skeleton").joints).toHaveLength(2);

  const folder = temporaryFolder();
  writeFileSync(join(folder, "me.mien.json"), mapping);
  expect(await readMappingFile(join(ROOT, "docs", "examples", "valid.mien.json"))).toMatchObject(
    await readMappingFile(join(folder, "me.mien.json")),
  );
  const take = join(folder, "scene.mcap");
  writeFileSync(companionsOf(take).edits, edits);
  writeFileSync(companionsOf(take).audio, "");
  const { version: _, ...kept } = JSON.parse(edits);
  expect(await readEdits(take)).toMatchObject(kept);
});

test("the settings and the JSON frame are read as they stand", () => {
  for (const settings of codeOf("docs/settings.md", "json")) {
    expect(parseSettings(settings, "settings.json")).toMatchObject(JSON.parse(settings));
  }
  for (const frame of codeOf("docs/stream-format.md", "json").map((text) => JSON.parse(text))) {
    expect(frameToJson(frameFromJson(frame))).toMatchObject(frame);
  }
});

test("a server prints the line, and answers with the stack, that the references show", async () => {
  const server = await spawnServer();
  onTestFinished(() => server.close());
  const [line] = codeOf("docs/commands.md", "json").map((text) => JSON.parse(text));
  const { udp, ...links } = line;
  expect(Object.keys(server.udp)).toEqual(Object.keys(udp));
  for (const [key, shown] of Object.entries(links)) {
    expect(server[key].replace(/:\d+/, ":7420").replace(/[0-9a-f]{32}/, "…")).toBe(shown);
  }

  await server.call("PUT", "/mixes/sly", [{ asset: "smile.json", fade: 1.5 }]);
  await server.call("PUT", "/performers/main/layers/smile", { weight: 0.4 });
  const stack = await server.call("PUT", "/performers/main/mixes/sly");
  expect([stack]).toEqual(codeOf("docs/api.md", "json").map((text) => JSON.parse(text)));
});

test("the protocol's sender moves the jaw, and its messages get the replies that are shown", async () => {
  const server = await startServer({ raw: true });
  const viewer = await watchStream(server.stream);
  onTestFinished(viewer.close);
  const [face, replies] = codeOf("docs/protocol.md", "json");
  const sender = await connectSender(server.ingest, {});
  sender.send(face);
  await viewer.waitForFrame((frame) => frame.face[UNIT.eyeBlinkLeft] === 1);
  sender.send({ type: "face", head: [0, 0, 0] });
  await expect.poll(() => sender.replies.map((reply) => `${JSON.stringify(reply)}\n`).join("")).toBe(replies);
  sender.socket.close();

  const [program] = codeOf("docs/protocol.md", "js");
  const options = { cwd: join(ROOT, "test"), timeout: 120_000 };
  const child = spawn(process.execPath, ["--input-type=module", "-", server.ingest], options);
  onTestFinished(() => void child.kill());
  child.stdin.end(program);
  await viewer.waitForFrame((frame) => frame.face[UNIT.jawOpen] > 0.9);
});

test("an animation alone plays on its avatar", async () => {
  const folder = temporaryFolder();
  const paths = { "me.glb": join(DIST, "character.glb"), "line.glb": join(folder, "line.glb") };
  await writeDemo(join(folder, "line.mcap"), { seconds: 1, change: ({ face }) => face.fill(0.5) });
  await convert(join(folder, "line.mcap"), paths["line.glb"], { avatar: paths["me.glb"], animationOnly: true });
  const loader = { loadAsync: (name) => new GLTFLoader().parseAsync(new Uint8Array(readFileSync(paths[name])).buffer) };
  const [code] = codeOf("docs/files.md", "js");
  const run = new Function("loader", "AnimationMixer", `return (async () => {${code}; return mixer})()`);
  const mixer = await run(loader, AnimationMixer);
  const [mesh] = mixer.update(0.5).getRoot().getObjectsByProperty("isMesh", true).filter(hasJaw);
  expect(mesh.morphTargetInfluences[mesh.morphTargetDictionary.jawOpen]).toBeCloseTo(0.5);
});

const hasJaw = (mesh) => mesh.morphTargetDictionary?.jawOpen !== undefined;

describeWith(["nginx"], "behind nginx", () => {
  test("the manual's configuration passes pages and the stream, and logs no token", async () => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const server = await startServer({ publicUrl: `http://127.0.0.1:${port}/mien/` });
    const [location] = codeOf("docs/streaming.md", "nginx");
    const folder = temporaryFolder();
    const temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (name) => `${name}_temp_path ${name};`,
    );
    writeFileSync(
      join(folder, "nginx.conf"),
      `daemon off; master_process off; pid pid; events {}
      http { access_log log; ${temporaries.join(" ")} server { listen 127.0.0.1:${port};
        ${location.replace("127.0.0.1:7420", new URL(server.links().local.api).host)} } }`,
    );
    const nginx = spawn(findProgram("nginx"), ["-p", folder, "-c", "nginx.conf", "-e", "log"], { timeout: 120_000 });
    onTestFinished(() => void nginx.kill());

    await expect.poll(async () => (await fetch(server.viewer)).status).toBe(200);
    const viewer = await watchStream(server.stream);
    onTestFinished(viewer.close);
    await viewer.waitForFrame();
    expect(readFileSync(join(folder, "log"), "utf8")).not.toContain("token");
  });
});
