import { readFileSync } from "node:fs";
import { ARKIT_JOINTS, CANONICAL_SKELETON, parseSkeleton } from "@mien/core";
import Ajv from "ajv";
import { expect, test } from "vitest";
import {
  ARKIT_RECORDINGS,
  CMU_CLIPS,
  clipEvents,
  jointPositions,
  limbDirections,
  loadArkitClip,
  loadCmuClip,
} from "../support/body-clips.ts";
import { degreesBetween } from "../support/body-motion.ts";
import { readArkitRecording } from "../support/body-recordings.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, sharedPath } from "../support/paths.ts";
import { performLog } from "../support/performance.ts";

describeWith(["data"], "the canonical rig against its specification", () => {
  const rigText = () => readFileSync(sharedPath("formats", "canonical_rig.json"), "utf8");

  test("the shipped skeleton validates against laban-rig's schema", () => {
    const validate = new Ajv().compile(JSON.parse(rigText()).skeletonSchema);
    expect(validate(CANONICAL_SKELETON), JSON.stringify(validate.errors)).toBe(true);
    expect(validate({ ...CANONICAL_SKELETON, joints: [] })).toBe(false);
  });

  test("laban-rig's file loads with its wrapper, and has our ids, names, parents, roles and parts", () => {
    const outline = ({ joints, metadata: _, ...header }) => ({
      ...header,
      joints: joints.map(({ restTransform: _, notes: __, ...joint }) => joint),
    });
    expect(outline(parseSkeleton(rigText()))).toEqual(outline(CANONICAL_SKELETON));
  });

  test("the table of ARKit's joints agrees with the measured rest pose", () => {
    const { joints } = JSON.parse(readFileSync(dataPath("body", "arkit-neutral-skeleton.json"), "utf8"));
    const near = (values) => values.map((value) => expect.closeTo(value, 4));
    expect(ARKIT_JOINTS).toEqual(
      joints.map(({ name, parent, translation, rotation }) => ({
        name,
        parent,
        translation: near(translation),
        rotation: near(rotation),
      })),
    );
  });
});

describeWith(["data"], "real recordings on the canonical rig, raw", () => {
  const performRaw = (clip) => performLog(clipEvents(clip), { raw: true }).map(({ body }) => body);

  test.each([...ARKIT_RECORDINGS, ...CMU_CLIPS])("the limbs of %s point as recorded in every frame", async (name) => {
    const clip = name.startsWith("cmu") ? await loadCmuClip(name) : loadArkitClip(name);
    const bodies = performRaw(clip);
    expect(bodies).toHaveLength(clip.frames.length);
    const errors = bodies.flatMap((body, frame) =>
      limbDirections(body).map((direction, limb) => degreesBetween(direction, clip.directions[frame][limb])),
    );
    expect(Math.max(...errors)).toBeLessThan(0.1);
  });

  test.each(ARKIT_RECORDINGS)("the skipped spine and neck joints of %s count toward where the head is", (name) => {
    const recording = readArkitRecording(name);
    const misses = performRaw(loadArkitClip(name)).map((body, frame) => {
      const { head, pelvis } = jointPositions(body);
      const { positions } = recording[frame];
      return head.sub(pelvis).distanceTo(positions.get("head_joint").clone().sub(positions.get("spine_1_joint")));
    });
    expect(Math.max(...misses)).toBeLessThan(0.03);
  });

  test("a phone's performer starts at the origin, stands on the floor, and travels as the anchor does", () => {
    const clip = loadArkitClip("arkit-2020-squat-anchor.json");
    const bodies = performRaw(clip);
    for (const [frame, body] of bodies.entries()) {
      const { pelvis, ankle_left, ankle_right } = jointPositions(body);
      const [x, , z] = clip.frames[frame].anchor.map((value, axis) => value - clip.frames[0].anchor[axis]);
      expect(Math.hypot(pelvis.x - x, pelvis.z - z)).toBeLessThan(0.001);
      expect(Math.abs(Math.min(ankle_left.y, ankle_right.y) - 0.08)).toBeLessThan(0.02);
    }
  });
});
