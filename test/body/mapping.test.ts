import { readFileSync } from "node:fs";
import { ARKIT_JOINTS, CANONICAL_SKELETON, parseSkeleton } from "@mien/core";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { ARKIT_RECORDINGS, degreesBetween, limbDirections, loadArkitClip } from "../support/body-clips.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, sharedPath } from "../support/paths.ts";

describeWith(["data"], "the canonical rig against its specification", () => {
  const rigText = () => readFileSync(sharedPath("formats", "canonical_rig.json"), "utf8");

  test("the shipped skeleton validates against the given schema", () => {
    const validate = new Ajv().compile(JSON.parse(rigText()).skeletonSchema);
    expect(validate(CANONICAL_SKELETON), JSON.stringify(validate.errors)).toBe(true);
    expect(validate({ ...CANONICAL_SKELETON, joints: [] })).toBe(false);
  });

  test("the given file loads with its wrapper, and has our ids, names, parents, roles and parts", () => {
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

describeWith(["data"], "real ARKit recordings on the canonical rig", () => {
  test.each(ARKIT_RECORDINGS)("the limbs of %s point within a tenth of a degree of the recording", (name) => {
    const { bodies, directions } = loadArkitClip(name);
    const errors = bodies.flatMap((body, frame) =>
      limbDirections(body).map((direction, limb) => degreesBetween(direction, directions[frame][limb])),
    );
    expect(errors.length).toBeGreaterThan(100);
    expect(Math.max(...errors)).toBeLessThan(0.1);
  });
});
