import { createPose, parsePose, poseFromBody, serializePose, UserError } from "@mien/core";
import fc from "fast-check";
import { Quaternion } from "three";
import { expect, test } from "vitest";
import { bodyWith, degreesBetween, turn } from "../support/body-motion.ts";

const bow = bodyWith({ pelvis: turn(30, 100), knee_left: turn(40), elbow_right: turn(0, 80) }, [2, 0.75, 1]);

test("a pose from a body has neither its travel nor its heading, and survives its file", () => {
  const pose = createPose({ name: "bow", tags: ["polite"], ...poseFromBody(bow) });
  expect(degreesBetween(new Quaternion(...pose.joints.pelvis).normalize(), turn(30))).toBeLessThan(0.01);
  expect(pose.height).toBe(0.75);
  expect(Object.keys(pose.joints)).toHaveLength(23);
  const text = serializePose(pose);
  expect(text).toContain('"head": [0, 0, 0, 1],\n');
  expect(parsePose(text)).toEqual({ pose, warnings: [] });
});

test("a pose of some parts has only their joints, and no height without both legs", () => {
  const { joints, height } = poseFromBody(bow, ["ARM_RIGHT"]);
  expect([Object.keys(joints), height]).toEqual([["clavicle_right", "shoulder_right", "elbow_right"], undefined]);
});

test("a typed file gets defaults and whole rotations, and warnings for what is unknown or newer", () => {
  const { pose, warnings } = parsePose('{"format_version":2,"joints":{"Head":[0,0,0,2],"tail":[0,0,0,1]},"extra":1}');
  expect(pose).toEqual(createPose({ joints: { head: [0, 0, 0, 1] } }));
  expect(warnings).toEqual([expect.stringContaining("newer"), expect.stringContaining('"tail"')]);
});

test("a broken rotation is refused with its joint, and an empty pose is not saved", () => {
  expect(() => parsePose('{"joints":{"head":[0,0,0,0]}}', "nod.json")).toThrow(/nod.json.*joints.head.*all zeros/);
  expect(() => parsePose('{"joints":{"head":[10,0,0]}}')).toThrow(/joints.head/);
  expect(() => serializePose({ name: "nothing" })).toThrow(/no joint/);
});

test("any JSON gives whole rotations or a UserError", () => {
  const rotation = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.array(fc.double(), { minLength: 4, maxLength: 4 }));
  const document = fc.oneof(fc.jsonValue(), fc.record({ joints: fc.record({ head: rotation }) }));
  fc.assert(
    fc.property(document, (value) => {
      try {
        const { joints } = parsePose(JSON.stringify(value)).pose;
        return Object.values(joints).every((parts) => Math.abs(Math.hypot(...parts) - 1) < 1e-3);
      } catch (error) {
        return error instanceof UserError;
      }
    }),
    { numRuns: 300 },
  );
});
