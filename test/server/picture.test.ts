import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { UserError } from "@mien/core";
import { checkStageFile, convert } from "@mien/formats";
import { filesOf, shotNameOf, stageAt } from "@mien/settings";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { watchStream } from "../support/stream-client.ts";
import { holdFace, startShow } from "./live-show.ts";

const SHOTS = { side: { orbit: 60, zoom: 1.5 }, above: { framing: "full", tilt: 40 } };

async function startPicture(options) {
  const show = await startShow(options);
  const viewer = await watchStream(show.stream);
  onTestFinished(viewer.close);
  const seen = () => viewer.connection.stage;
  return Object.assign(show, {
    seen,
    set: (stage) => show.call("PATCH", "/settings", { stage }),
    expectShot: (name) => expect.poll(() => shotNameOf(seen()), { interval: 5 }).toBe(name),
    expectProps: (names) => expect.poll(() => seen().props.map(({ name }) => name), { interval: 5 }).toEqual(names),
    fetchAsViewer: (path) => fetch(new URL(`../${path}${new URL(show.viewer).search}`, show.viewer)),
  });
}

test("a saved shot reaches viewers by a request or the setting, and outlasts a restart", async () => {
  const show = await startPicture();
  expect(show.seen()).toMatchObject({ framing: "bust", shot: null, look: "plain", props: [] });
  await show.set({ shots: SHOTS, places: { main: { x: 0.3, turn: -20 } } });
  await show.call("PUT", "/stage/shot", { name: "above", glide: 0 });
  await show.expectShot("above");
  // A client that knows only the presets still finds one.
  expect(show.seen()).toMatchObject({ framing: "full", shot: { tilt: 40 }, glide: 0, places: { main: { x: 0.3 } } });
  await show.set({ framing: "side" });
  await show.expectShot("side");
  expect(show.seen().glide).toBe(0.6);

  for (const stage of [{ framing: "nowhere" }, { shots: { side: null } }, { shots: { Face: {} } }, { look: "noir" }])
    expect((await show.request("PATCH", "/settings", { stage })).body.code).toBe("SETTINGS_INVALID");
  expect((await show.request("PUT", "/stage/shot", { name: "constructor" })).body.code).toBe("SHOT_NOT_FOUND");
  await show.close();
  await (await startPicture({ dir: show.dir })).expectShot("side");
});

test("cues switch between shots, and a held one gives the camera back", async () => {
  const show = await startPicture();
  await show.set({ shots: SHOTS });
  await show.call("PUT", "/cues/one", { kind: "shot", asset: "side", fade: 0 });
  await show.call("PUT", "/cues/two", { kind: "shot", asset: "above", fade: 2 });
  await show.call("PUT", "/cues/close", { kind: "shot", asset: "face", behaviour: "hold" });
  const steps = [
    ["one", "side", 0],
    ["two", "above", 2],
    ["one", "side", 0],
    ["close/press", "face", 0.2],
    ["close/release", "side", 0.2],
    ["one", "above", 0],
  ];
  for (const [cue, shot, glide] of steps) {
    await show.call("POST", `/cues/${cue}`);
    await show.expectShot(shot);
    expect(show.seen().glide, cue).toBe(glide);
  }
  expect(show.status().cues.map(({ on }) => on)).toEqual([false, true, false]);
  await show.call("POST", "/cues/close/on", { duration: 0.05 });
  await show.expectShot("above");
  await show.call("DELETE", "/cues/two");
  expect(show.status().stage.shot).toBe("above");

  await show.set({ shots: { side: null } });
  expect((await show.call("GET", "/cues")).cues[0].problem.code).toBe("CUE_ASSET_MISSING");
  expect((await show.request("POST", "/cues/one")).body.code).toBe("SHOT_NOT_FOUND");
});

test("a view token reaches a prop or a picture only while it is on stage", async () => {
  const show = await startPicture();
  const [hat, room] = [await boxProp(), pictureOf(8, 4)];
  await show.call("PUT", "/props/hat.glb", hat);
  await show.call("PUT", "/backgrounds/room.png", room);
  await show.set({ props: { hat: { file: "hat.glb" } }, picture: "room.png" });
  await show.call("PUT", "/cues/hat", { kind: "prop", asset: "hat" });
  await show.call("PUT", "/cues/peek", { kind: "prop", asset: "hat", behaviour: "hold" });
  await show.call("POST", "/cues/hat");
  await show.expectProps(["hat"]);
  const addresses = [show.seen().props[0].file, show.seen().picture];
  for (const [i, bytes] of [hat, room].entries())
    expect(Buffer.from(await (await show.fetchAsViewer(addresses[i])).arrayBuffer())).toEqual(bytes);
  expect(JSON.stringify(show.seen())).not.toMatch(/hat\.glb|room/);
  for (const path of ["api/props/hat.glb", "api/props", "api/backgrounds/room.png"])
    expect((await show.fetchAsViewer(path)).status).toBe(401);

  await show.set({ picture: null });
  for (const [cue, names] of Object.entries({ hat: [], "peek/press": ["hat"], "peek/release": [] })) {
    await show.call("POST", `/cues/${cue}`);
    await show.expectProps(names);
  }
  for (const address of addresses) expect((await show.fetchAsViewer(address)).status).toBe(404);

  for (const picture of ["../tokens.json", "../props/../backgrounds/room.png"]) {
    await show.set({ picture });
    await expect.poll(() => Object.keys(show.status().stage.problems)).toEqual([`backgrounds/${picture}`]);
    expect(show.seen().picture).toBeNull();
  }

  await show.set({ picture: "room.png" });
  show.write("backgrounds/room.png", pictureOf(4, 4));
  await expect.poll(() => [null, addresses[1]].includes(show.seen().picture)).toBe(false);
  const good = show.seen().picture;
  show.write("backgrounds/room.png", "half saved");
  await expect.poll(() => show.status().stage.problems["backgrounds/room.png"]?.code).toBe("PICTURE_INVALID");
  expect(show.seen().picture).toBe(good);
  rmSync(join(show.dir, "backgrounds", "room.png"));
  await expect.poll(() => show.seen().picture).toBeNull();

  const vast = Buffer.from(room);
  vast.writeUInt32BE(60_000, 16);
  vast.writeUInt32BE(crc32(vast.subarray(12, 29)), 29);
  const refusals = [
    ["/backgrounds/vast.png", vast, "PICTURE_TOO_LARGE"],
    ["/backgrounds/cut.png", room.subarray(0, 50), "PICTURE_INVALID"],
    ["/backgrounds/drawing.png", Buffer.from('<svg width="9" height="9"/>'), "PICTURE_INVALID"],
    ["/backgrounds/page.html", room, "FILE_UNSUPPORTED"],
    ["/props/cut.glb", hat.subarray(0, 300), "PROP_INVALID"],
    ["/props/heavy.glb", Buffer.alloc(16 * 2 ** 20 + 1), "REQUEST_TOO_LARGE"],
    ["/props/hat.glb", hat, "FILE_EXISTS"],
  ];
  for (const [path, bytes, code] of refusals) expect((await show.request("PUT", path, bytes)).body.code).toBe(code);
  expect((await show.call("GET", "/props")).files).toEqual([{ name: "hat.glb", bytes: hat.length }]);
});

test("a take remembers its shots and props, and shows them on air under the present background", async () => {
  const show = await startPicture();
  await holdFace(show, { jawOpen: 0.5 });
  show.write("props/hat.glb", await boxProp());
  await show.set({ shots: SHOTS, framing: "side", background: "#112233", props: { hat: { file: "hat.glb" } } });
  await show.expectShot("side");
  await show.call("POST", "/record/start", { name: "scene" });
  await expect.poll(() => show.status().recording.elapsed).toBeGreaterThan(0.2);
  await show.set({ framing: "above", props: { hat: { shown: true } } });
  await show.expectShot("above");
  const { t: afterCut } = await show.call("POST", "/record/marker", { label: "cut" });
  await expect.poll(() => show.status().recording.elapsed).toBeGreaterThan(afterCut + 0.1);
  await show.call("POST", "/record/stop");
  await show.call("POST", "/takes/scene/retune", { name: "again" });
  const [scene, again, combined] = ["scene", "again", "combined"].map((name) => join(show.dir, `takes/${name}.mcap`));
  await convert(scene, combined, { with: { path: again, parts: ["face"] } });
  for (const take of ["scene", "again", "combined"]) {
    const { changes } = await show.call("GET", `/takes/${take}/stage`);
    expect([0, 0.1, afterCut + 0.01].map((t) => shotNameOf(stageAt(changes, t)))).toEqual(["side", "side", "above"]);
  }

  await show.set({ shots: null, framing: "face", background: "#00ff00", props: null });
  await show.call("PUT", "/performers/guest/playback", { take: "scene", paused: true });
  await show.expectShot("side");
  await show.call("PATCH", "/performers/guest/playback", { t: afterCut + 0.01 });
  await show.expectShot("above");
  expect(show.seen()).toMatchObject({ background: "#00ff00", props: [{ name: "hat", performer: "guest" }] });
  await show.call("PUT", "/stage/shot", { name: "face" });
  await show.expectShot("face");
  await show.call("PATCH", "/performers/guest/playback", { t: 0 });
  await show.expectShot("side");
  await show.call("DELETE", "/performers/guest/playback");
  await show.expectShot("face");
  expect(show.seen().props).toEqual([]);
});

test("a take keeps the prop and the picture that it showed, though they are replaced or deleted", async () => {
  const show = await startPicture();
  await holdFace(show, { jawOpen: 0.5 });
  const [hat, room] = [await boxProp(0.2), pictureOf(8, 4)];
  await show.call("PUT", "/props/hat.glb", hat);
  await show.call("PUT", "/backgrounds/room.png", room);
  await show.set({ picture: "room.png", props: { hat: { file: "hat.glb", shown: true } } });
  await show.expectProps(["hat"]);
  await show.call("POST", "/record/start", { name: "scene" });
  await expect.poll(() => show.status().recording.elapsed).toBeGreaterThan(0.1);
  await show.call("POST", "/record/stop");

  await show.set({ picture: null, props: null });
  await show.expectProps([]);
  await show.call("PUT", "/props/hat.glb?overwrite=true", await boxProp(25));
  expect(await show.call("GET", "/prop-sizes/hat.glb")).toEqual({ size: 25 });
  await show.call("DELETE", "/backgrounds/room.png");
  expect((await show.call("GET", "/trash")).entries.map(({ name }) => name).sort()).toEqual(["hat.glb", "room.png"]);
  expect((await show.call("GET", "/props")).files).toMatchObject([{ name: "hat.glb" }]);
  expect((await show.call("GET", "/backgrounds")).files).toEqual([]);

  const [{ state }] = (await show.call("GET", "/takes/scene/stage")).changes;
  expect(filesOf(state).map((file) => readFileSync(join(show.dir, file)))).toEqual([room, hat]);
  await show.call("PUT", "/performers/main/playback", { take: "scene", paused: true });
  await show.expectProps(["hat"]);
  expect(Buffer.from(await (await show.fetchAsViewer(show.seen().props[0].file)).arrayBuffer())).toEqual(hat);
});

test("a damaged picture or prop is accepted or refused in words, and never crashes the check", async () => {
  const samples = [
    ["backgrounds", pictureOf(6, 6)],
    [
      "backgrounds",
      Buffer.from("ffd8ffe000104a46494600010100000100010000ffc0000b080004000401011100ffda00020000ffd9", "hex"),
    ],
    ["backgrounds", Buffer.from("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==", "base64")],
    ["props", await boxProp()],
  ];
  for (const [folder, bytes] of samples) await checkStageFile(bytes, folder, "sample");
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      damage,
      fc.option(fc.nat(1500)),
      async ([folder, sample], edits, cut) => {
        const bytes = Buffer.from(sample);
        for (const [place, value] of edits) bytes[place % bytes.length] = value;
        const error = await checkStageFile(bytes.subarray(0, cut ?? undefined), folder, "sample").catch(
          (thrown) => thrown,
        );
        expect(error === undefined || error instanceof UserError, String(error)).toBe(true);
      },
    ),
    { numRuns: 300 },
  );
});
