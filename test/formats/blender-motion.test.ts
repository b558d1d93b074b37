import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { UNIT } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { beforeAll, expect, test } from "vitest";
import { directionsOf, jointPositions, limbDirections } from "../support/body-clips.ts";
import { degreesBetween, worldRotationOf } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { findProgram } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { fileWith, readMotion } from "./files.ts";

const LIMBS = { shoulder: "Arm", elbow: "ForeArm", wrist: "Hand", hip: "UpLeg", knee: "Leg", ankle: "Foot" };
const limbName = (id) => (id.endsWith("left") ? "Left" : "Right") + LIMBS[id.split("_")[0]];
const TRUNK_AND_FEET = {
  pelvis: "Hips",
  spine_lower: "Spine",
  spine_mid: "Spine1",
  spine_upper: "Spine2",
  head: "Head",
  ankle_left: "LeftFoot",
  ankle_right: "RightFoot",
};

describeWith(["blender"], "a walk that Blender exported, which begins in mid-stride", () => {
  const files = {};
  let truth;
  beforeAll(async () => {
    const folder = temporaryFolder();
    const script = join(import.meta.dirname, "blender-motion.py");
    const flags = ["--background", "--factory-startup", "--python-exit-code", "1", "--python", script, "--", folder];
    await promisify(execFile)(findProgram("blender"), flags, { timeout: 100_000 });
    truth = JSON.parse(readFileSync(join(folder, "truth.json"), "utf8"));
    for (const name of NAMES) files[name] = readFileSync(join(folder, name));
  }, 110_000);

  // Without a skin, Blender saves the first frame as the bones' own pose, so those files have no rest pose.
  const NAMES = ["Y", "Z"]
    .flatMap((up) => [`skin-${up}.fbx`, `bones-${up}.fbx`, `walk-${up}.bvh`])
    .concat("skin-simplified.fbx");

  test.each(NAMES)("%s has limbs within 2 degrees of Blender's own, and trunk and feet within 5", async (name) => {
    const { frames, warnings } = await readMotion(fileWith(name, files[name]));
    expect(frames.map(({ t }) => t)).toEqual(truth.map((_, index) => expect.closeTo(index / 30, 4)));
    expect(warnings).toEqual(name.startsWith("bones") ? [expect.stringContaining("no standing rest pose")] : []);
    const worst = { limbs: 0, others: 0 };
    for (const [index, { body }] of frames.entries()) {
      const wanted = directionsOf((id) => new Vector3(...truth[index][limbName(id)].position));
      worst.limbs = Math.max(worst.limbs, ...limbDirections(body).map((limb, i) => degreesBetween(limb, wanted[i])));
      for (const [id, bone] of Object.entries(TRUNK_AND_FEET)) {
        const turn = new Quaternion(...truth[index][bone].turn);
        worst.others = Math.max(worst.others, degreesBetween(worldRotationOf(body, id), turn));
      }
      const { ankle_left, ankle_right } = jointPositions(body);
      expect(Math.abs(Math.min(ankle_left.y, ankle_right.y) - 0.08)).toBeLessThan(0.03);
    }
    expect(worst.limbs).toBeLessThan(2);
    expect(worst.others).toBeLessThan(5);

    const [first, last] = [frames[0], frames.at(-1)];
    const travel = new Vector3(...last.body.position).sub(new Vector3(...first.body.position));
    expect([travel.x, travel.z]).toEqual([expect.closeTo(0.73, 1), expect.closeTo(1.26, 1)]);
    const knuckle = ({ hands }) => new Quaternion().fromArray(hands.left, 4 * 4);
    expect(knuckle(first).angleTo(knuckle(last)) * MathUtils.RAD2DEG).toBeCloseTo(60, 0);
    expect(last.hands.right).toBeNull();
  });

  test("its shape keys become a face unit and an extra", async () => {
    const { face, extras } = (await readMotion(fileWith("skin.fbx", files["skin-Y.fbx"]))).frames[23];
    expect([face[UNIT.jawOpen], extras]).toEqual([expect.closeTo(0.5, 3), { blush: expect.closeTo(0.5, 3) }]);
  });

  test("an FBX that is cut short is refused", async () => {
    const path = fileWith("cut.fbx", files["skin-Y.fbx"].subarray(0, 100_000));
    await expect(readMotion(path)).rejects.toMatchObject({ code: "FBX_INVALID" });
  });
});
