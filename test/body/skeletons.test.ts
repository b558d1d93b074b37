import {
  ARKIT_JOINTS,
  ARKIT_SKELETON,
  AXES,
  axisVector,
  bodyToSource,
  CANONICAL_SKELETON,
  JOINT,
  JOINTS,
  matchJoints,
  parseSkeleton,
  readSkeleton,
  UserError,
} from "@mien/core";
import fc from "fast-check";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { limbDirections } from "../support/body-clips.ts";
import {
  arkitRestRotations,
  asArkit,
  bodiesApart,
  bodyWith,
  degreesBetween,
  mapOnto,
  rotationOf,
  turn,
  worldRotationOf,
} from "../support/body-motion.ts";
import { seeded } from "../support/performance.ts";

function edited(edit) {
  const skeleton = structuredClone(CANONICAL_SKELETON);
  edit(skeleton, Object.fromEntries(skeleton.joints.map((joint) => [joint.id, joint])));
  return skeleton;
}
const withNullRests = (name) =>
  edited((skeleton) => {
    skeleton.metadata = {};
    for (const joint of skeleton.joints) Object.assign(joint, { restTransform: null, name: name(joint) });
  });

function randomBody(seed) {
  const random = seeded(seed);
  const angle = () => 120 * (random() - 0.5);
  const joints = JOINTS.slice(1).map(({ id }) => [id, turn(angle(), angle(), angle())]);
  return bodyWith(Object.fromEntries(joints), [0.4, 0.8, -1.5]);
}

describe("reading", () => {
  test("the built-in skeletons are valid", () => {
    for (const skeleton of [CANONICAL_SKELETON, ARKIT_SKELETON]) expect(readSkeleton(skeleton)).toEqual(skeleton);
  });

  // biome-ignore format: a table
  test.each([
    ["a cycle", (_, joints) => { joints.clavicle_left.parentId = "elbow_left"; }, /joint "(clavicle|shoulder|elbow)_left" is its own ancestor/],
    ["a joint under itself", (_, joints) => { joints.head.parentId = "head"; }, /joint "head" is its own ancestor/],
    ["an unknown parent", (_, joints) => { joints.head.parentId = "nek"; }, /joint "head" has the unknown parent "nek"/],
    ["a repeated id", (_, joints) => { joints.head.id = "toe_left"; }, /id "toe_left" is repeated/],
    ["parallel axes", (skeleton) => { skeleton.coordinateSystem.forwardAxis = "-Y"; }, /upAxis Y and forwardAxis -Y are parallel/],
    ["an unknown role", (_, joints) => { joints.head.role = "SKULL"; }, /joint "head" is wrong at role/],
    ["a missing id", (_, joints) => { delete joints.pelvis.id; }, /joint number 2 is wrong at id/],
    ["a short matrix", (_, joints) => { joints.head.restTransform.pop(); }, /joint "head" is wrong at restTransform/],
    ["a row-major matrix", (_, joints) => { joints.head.restTransform[7] = 0.04; }, /joint "head" has the last row 0, 0.04, 0, 1/],
    ["a mirrored matrix", (_, joints) => { joints.head.restTransform[0] = -1; }, /joint "head" is flat or mirrored/],
    ["too many joints", (skeleton) => { skeleton.joints = Array(1025).fill({}); }, /at joints.*1024/],
    ["deep metadata", (skeleton) => { skeleton.metadata = { a: JSON.parse("[".repeat(99) + "]".repeat(99)) }; }, /nests deeper/],
  ])("%s is refused by name", (_, edit, message) => {
    expect(() => readSkeleton(edited(edit), "rig.json")).toThrow(message);
  });

  test("a chain of the most joints allowed loads and maps", () => {
    const link = (k) => ({ ...CANONICAL_SKELETON.joints[1], id: `j${k}`, parentId: k ? `j${k - 1}` : null });
    const skeleton = readSkeleton({ ...CANONICAL_SKELETON, joints: Array.from({ length: 1024 }, (_, k) => link(k)) });
    const rotations = Float32Array.from({ length: 4096 }, (_, i) => Number(i % 4 === 3));
    expect(bodiesApart(mapOnto(skeleton, { anchor: null, rotations }), bodyWith())).toBe(0);
  });

  test("a damaged document is refused with a UserError, or else maps to finite numbers", () => {
    const place = fc.tuple(fc.nat(23), fc.constantFrom("id", "name", "parentId", "side", "role", "restTransform"));
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom("pelvis", "head", "root", "LEFT", "HIP", "ROOT", "left_arm_joint", null),
      fc
        .constantFrom(1e-3, 1e9)
        .map((scale) => new Matrix4().makeScale(scale, scale, scale).setPosition(scale, 0, 0).toArray()),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(place, value), { maxLength: 3 }), (edits) => {
        const damaged = edited(({ joints }) => {
          for (const [[joint, key], to] of edits) joints[joint][key] = to;
        });
        let skeleton;
        try {
          skeleton = parseSkeleton(JSON.stringify(damaged));
        } catch (error) {
          return error instanceof UserError;
        }
        const { position, rotations } = mapOnto(skeleton, bodyToSource(randomBody(1)));
        return [...position, ...rotations].every(Number.isFinite);
      }),
      { numRuns: 300 },
    );
  });
});

describe("mapping", () => {
  const systems = AXES.flatMap((upAxis) =>
    AXES.flatMap((forwardAxis) => AXES.map((rightAxis) => ({ upAxis, forwardAxis, rightAxis }))),
  ).filter((axes) => new Set(Object.values(axes).map((axis) => axis.at(-1))).size === 3);

  /** The body as a sender with these axes, this unit and its own bone axes has it, worked out with matrices. */
  function declare(body, axes, unit, perMetre) {
    const basis = new Matrix4().makeBasis(...[axes.rightAxis, axes.upAxis, axes.forwardAxis].map(axisVector));
    basis.scale(new Vector3().setScalar(perMetre));
    const convert = (matrix) => basis.clone().multiply(matrix).multiply(basis.clone().invert());
    const boneAxes = randomBody(99);
    const axesOf = (joint) =>
      new Matrix4().makeRotationFromQuaternion(joint < 0 ? turn(0) : rotationOf(boneAxes, JOINTS[joint].id));
    const localOf = (joint, rotation) => {
      const local = new Matrix4().makeRotationFromQuaternion(rotation).setPosition(...JOINTS[joint].offset);
      return convert(axesOf(JOINTS[joint].parent).invert().multiply(local).multiply(axesOf(joint)));
    };
    const childrenFirst = [...JOINTS.keys()].reverse();
    const joints = childrenFirst.map((k) => ({
      ...CANONICAL_SKELETON.joints[k],
      restTransform: localOf(k, turn(0)).toArray(),
    }));
    const rotations = childrenFirst.flatMap((k) =>
      new Quaternion().setFromRotationMatrix(localOf(k, rotationOf(body, JOINTS[k].id))).toArray(),
    );
    const travel = new Vector3().fromArray(bodyToSource(body).anchor).applyMatrix4(basis);
    const skeleton = readSkeleton({ ...CANONICAL_SKELETON, coordinateSystem: { ...axes, unit }, joints });
    return [skeleton, { anchor: [...travel.toArray(), 0, 0, 0, 1], rotations }];
  }

  test("all 48 axis systems, in each unit and with children listed first, give the same body", () => {
    expect(systems).toHaveLength(48);
    const units = Object.entries({ meters: 1, centimeters: 100, millimeters: 1000 });
    for (const [index, axes] of systems.entries()) {
      const body = randomBody(index + 1);
      const mapped = mapOnto(...declare(body, axes, ...units[index % 3]));
      expect(bodiesApart(mapped, body)).toBeLessThan(0.05);
      expect([...mapped.position]).toEqual([...body.position].map((value) => expect.closeTo(value, 4)));
    }
  });

  test("a skeleton that rests in an A-pose shows that pose, and a small one takes strides to our scale", () => {
    const skeleton = edited(({ joints }, { shoulder_left }) => {
      shoulder_left.restTransform = new Matrix4()
        .makeRotationZ(-Math.PI / 4)
        .setPosition(0.14, 0, 0)
        .toArray();
      joints[0].restTransform = new Matrix4().makeScale(0.5, 0.5, 0.5).toArray();
    });
    const { rotations } = bodyWith({ shoulder_left: turn(0, 0, -45) });
    const body = mapOnto(skeleton, { anchor: [0, 0, 1, 0, 0, 0, 1], rotations });
    expect(degreesBetween(limbDirections(body)[1], new Vector3(1, -1, 0))).toBeLessThan(0.1);
    expect([...body.position]).toEqual([0, 0.9834, 2].map((value) => expect.closeTo(value, 3)));
  });

  test("null rests under other names are identity in a T-pose", () => {
    const body = randomBody(5);
    expect(
      bodiesApart(
        mapOnto(
          withNullRests(({ id }) => `my ${id}`),
          bodyToSource(body),
        ),
        body,
      ),
    ).toBeLessThan(0.05);
  });

  test("null rests under ARKit's names are ARKit's rest, and hips_joint is applied once", () => {
    const full = asArkit(randomBody(7), 0);
    turn(20, 10).toArray(full.rotations, 4);
    const models = [];
    for (const [index, { parent }] of ARKIT_JOINTS.entries()) {
      models.push(new Quaternion().fromArray(full.rotations, 4 * index).premultiply(models[parent] ?? turn(0)));
    }
    const modelOf = (joint) => models[ARKIT_JOINTS.findIndex(({ name }) => name === JOINTS[joint]?.name)] ?? turn(0);
    const rotations = JOINTS.flatMap(({ parent }, k) =>
      modelOf(parent).clone().invert().multiply(modelOf(k)).toArray(),
    );
    const skeleton = withNullRests(({ name }) => name);
    expect(bodiesApart(mapOnto(skeleton, { ...full, rotations }), mapOnto(null, full))).toBeLessThan(0.05);
    rotations.copyWithin(4 * JOINT.pelvis, 0, 4);
    expect(bodiesApart(mapOnto(skeleton, { ...full, rotations }), mapOnto(null, full))).toBeLessThan(0.05);
  });

  test("ARKit's rest keeps its bent knees and elbows, and its flat feet", () => {
    const body = mapOnto(null, { anchor: null, rotations: arkitRestRotations() });
    expect(degreesBetween(rotationOf(body, "knee_right"), turn(15))).toBeLessThan(0.2);
    expect(degreesBetween(rotationOf(body, "elbow_left"), turn(0, -5))).toBeLessThan(0.2);
    expect(degreesBetween(worldRotationOf(body, "ankle_left"), turn(0))).toBeLessThan(0.05);
  });

  test("a tie in role and side goes to the canonical id or name, and then to depth", () => {
    const winner = (upper) => {
      const skeleton = edited(({ joints }, { neck_base, neck_top }) => {
        Object.assign(neck_base, upper);
        neck_top.parentId = "lower";
        joints.unshift({ ...neck_base, id: "lower", name: "lower", parentId: upper.id });
      });
      return skeleton.joints[matchJoints(readSkeleton(skeleton))[JOINT.neck_base]].id;
    };
    expect(winner({ id: "neck_base", name: "other" })).toBe("neck_base");
    expect(winner({ id: "upper", name: "neck_1_joint" })).toBe("upper");
    expect(winner({ id: "upper", name: "other" })).toBe("lower");
  });

  test("a joint that a skeleton lacks follows its parent", () => {
    const skeleton = { ...CANONICAL_SKELETON, joints: CANONICAL_SKELETON.joints.slice(0, 3) };
    const body = bodyWith({ pelvis: turn(0, 30), spine_lower: turn(20) });
    expect(bodiesApart(mapOnto(skeleton, bodyToSource(body)), body)).toBeLessThan(0.05);
  });
});
