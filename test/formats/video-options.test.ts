import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { convertToVideo } from "@mien/formats";
import { DEFAULT_STAGE, shotSchema, stageStateSchema } from "@mien/settings";
import { expect, test } from "vitest";
import { smallVrm } from "../avatars/small-vrm.ts";
import { runMien, temporaryFolder } from "../support/server.ts";
import { takeOf, timesOf } from "../support/take-samples.ts";
import { clapFrame } from "../support/video.ts";

const stageEvent = (at, state) => ({ type: "stage", at, state: stageStateSchema.parse(state) });
const takeWith = (events) => takeOf({ events, frames: timesOf(4).map((t) => clapFrame(t, [])) });

async function planOf(take, options) {
  const folder = temporaryFolder();
  const [avatar, output] = [join(folder, "small.vrm"), join(folder, "data")];
  writeFileSync(avatar, smallVrm(1));
  const { warnings } = await convertToVideo(take, output, { format: "webm", size: [64, 64], avatar, ...options });
  const data = readFileSync(output);
  return { warnings, ...JSON.parse(String(data.subarray(4, 4 + data.readUInt32LE(0)))) };
}

test("a video follows the take's shots from where it starts, unless one shot or another look is asked for", async () => {
  const take = await takeWith([
    stageEvent(0, { framing: "full", look: "night" }),
    stageEvent(0.5, { framing: "face", look: "night" }),
    stageEvent(2, { framing: "bust", look: "night" }),
  ]);
  const stage = { ...DEFAULT_STAGE, look: "toon", shots: { side: shotSchema.parse({ framing: "full", orbit: 60 }) } };
  const changes = async (options) =>
    (await planOf(take, { from: 1, workspace: { dir: ".", stage }, ...options })).stage.map(
      ({ frame, state }) => `${frame} ${state.shot?.name ?? state.framing} ${state.look}`,
    );
  expect(await changes()).toEqual(["0 face night", "30 bust night"]);
  expect(await changes({ shot: "side", look: "evening" })).toEqual(["0 side evening", "30 side evening"]);
  expect(await changes({ look: "current" })).toEqual(["0 face toon", "30 bust toon"]);
  await expect(changes({ shot: "constructor" })).rejects.toMatchObject({
    code: "SHOT_NOT_FOUND",
    hint: expect.stringContaining("side"),
  });
});

test("a prop that is missing, is damaged or lies outside the workspace is left out with a warning", async () => {
  const dir = join(temporaryFolder(), "workspace");
  mkdirSync(join(dir, "props"), { recursive: true });
  for (const file of ["props/hat.glb", "../other.glb"]) writeFileSync(join(dir, file), smallVrm(1));
  writeFileSync(join(dir, "props/cut.glb"), smallVrm(1).subarray(0, 300));
  const props = ["props/hat.glb", "props/cup.glb", "props/cut.glb", "../other.glb"].map((file, i) => ({
    name: `prop ${i}`,
    file,
  }));
  const plan = await planOf(await takeWith([stageEvent(0, { props })]), { workspace: { dir, stage: DEFAULT_STAGE } });
  expect(plan.stage[0].state.props.map(({ file }) => file)).toEqual(["props/hat.glb"]);
  expect(plan.warnings).toEqual(["cup.glb", "cut.glb", "other.glb"].map((name) => expect.stringContaining(name)));
});

test.each([
  [{ size: [63, 64] }, "has an odd one"],
  [{ fps: 121 }, "cannot have 121 frames a second"],
  [{ format: "mp4", background: "transparent" }, "An MP4 cannot be transparent"],
])("%j is refused", async (options, message) => {
  await expect(planOf(await takeWith([]), options)).rejects.toThrow(message);
});

test("a video of over four hours is refused, but a PNG of the same file is not", async () => {
  const take = await takeOf({ frames: [0, 1, 2, 3, 4 * 3600 + 2].map((t) => clapFrame(t, [])) });
  await expect(planOf(take, { fps: 1 })).rejects.toMatchObject({ code: "VIDEO_TOO_LONG" });
  expect(await planOf(take, { format: "png" })).toMatchObject({ frameCount: 1, sound: null });
});

test("the command says when it has no browser or a size is too great, and writes nothing", async () => {
  const folder = temporaryFolder();
  const args = ["convert", await takeWith([]), join(folder, "out.mp4")];
  const env = { ...process.env, MIEN_BROWSER: join(folder, "chrome") };
  const answers = await Promise.all([runMien(args, { env }), runMien([...args, "--size", "5000x100"], { env })]);
  expect(answers).toMatchObject([
    { code: 1, stderr: expect.stringContaining("which is not a program") },
    { code: 1, stderr: expect.stringContaining("each side is 16 to 4096 pixels") },
  ]);
  expect(readdirSync(folder)).toEqual([]);
});
