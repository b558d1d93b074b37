// Landmarks of a known pose, as MediaPipe would give them from a camera that faces the performer.
import { FINGER_JOINTS, HAND_SIDES, JOINT, JOINTS, restingHand } from "@mien/core";
import { Quaternion, Vector3 } from "three";

const [WIDTH, HEIGHT, FOCAL_LENGTH] = [640, 480, 560];
/** The pose task overstates depth. */
const OVERSTATED = 1.3;
/** The canonical hand is a large one. */
const HAND_SCALE = 0.88;

/** Framings: how far away the camera is, and how high. */
export const DESK = { distance: 0.9, height: 1.56 };
export const ROOM = { distance: 1.6, height: 1.48 };
export const HALL = { distance: 3, height: 1 };

/** The canonical rig with a person's narrower shoulders and shorter neck. Gives any point, from a joint and in its axes. */
export function personIn({ position, rotations }) {
  const joints = [];
  for (const { id, parent, offset, labanPart } of JOINTS) {
    const above = joints[parent] ?? { place: new Vector3(), turn: new Quaternion() };
    const step = new Vector3(...(id === "pelvis" ? position : offset));
    if (/^(clavicle|shoulder)/.test(id)) step.x *= 0.76;
    if (labanPart === "HEAD_NECK") step.y *= 0.8;
    const turn = above.turn.clone().multiply(new Quaternion().fromArray(rotations, 4 * JOINT[id]));
    joints.push({ place: step.applyQuaternion(above.turn).add(above.place), turn });
  }
  const at = (id, offset = [0, 0, 0]) =>
    new Vector3(...offset).applyQuaternion(joints[JOINT[id]].turn).add(joints[JOINT[id]].place);
  return { at, turnOf: (id) => joints[JOINT[id]].turn };
}

export const MOUTH = [0, 0.01, 0.1];

/** MediaPipe's 21 points of a hand. */
export function handPoints({ at }, side, rotations) {
  const onSide = ([x, y, z]) => new Vector3(side === "left" ? x : -x, y, z);
  const points = [new Vector3()];
  let turn;
  for (const [joint, { parent, offset, bone }] of FINGER_JOINTS.entries()) {
    if (parent < 0) points.push(onSide(offset));
    turn = (parent < 0 ? new Quaternion() : turn).multiply(new Quaternion().fromArray(rotations, 4 * joint));
    points.push(onSide(bone).applyQuaternion(turn).add(points.at(-1)));
  }
  return points.map((point) => at(`wrist_${side}`, point.multiplyScalar(HAND_SCALE).toArray()));
}

// biome-ignore format: a table
const MESH = {
  263: [0.045, 0.075, 0.08], 33: [-0.045, 0.075, 0.08], 454: [0.075, 0.05, 0.02], 234: [-0.075, 0.05, 0.02],
  10: [0, 0.13, 0.107], 109: [-0.02, 0.13, 0.107], 338: [0.02, 0.13, 0.107], 205: [-0.04, 0.03, 0.09], 425: [0.04, 0.03, 0.09],
};
const POSE_JOINTS = { 11: "shoulder", 13: "elbow", 15: "wrist", 23: "hip", 25: "knee", 27: "ankle" };

export function picture({ body, hands, scores = {}, view = ROOM }) {
  const person = personIn(body);
  const { at } = person;
  const camera = new Vector3(0, view.height, view.distance);
  /** A task sees its points along the line to the middle of them. */
  const see = (points, origin, depthScale = 1) => {
    const toAxis = new Quaternion().setFromUnitVectors(camera.clone().sub(origin).normalize(), new Vector3(0, 0, 1));
    const world = points.map((point) => {
      const { x, y, z } = point.clone().sub(origin).applyQuaternion(toAxis);
      return { x, y: -y, z: -z * depthScale };
    });
    const pictured = points.map((point, i) => {
      const scale = FOCAL_LENGTH / (camera.z - point.z);
      const [x, y] = [0.5 + (point.x * scale) / WIDTH, 0.5 - ((point.y - camera.y) * scale) / HEIGHT];
      return { x, y, z: (world[i].z * scale) / WIDTH, visibility: x > 0 && x < 1 && y > 0 && y < 1 ? 0.99 : 0.1 };
    });
    return { points: pictured, world };
  };

  const pose = Array.from({ length: 33 }, () => at("head"));
  for (const [i, side] of HAND_SIDES.entries()) {
    for (const [place, name] of Object.entries(POSE_JOINTS)) pose[Number(place) + i] = at(`${name}_${side}`);
    pose[7 + i] = at("head", [0.08 * (1 - 2 * i), 0.05, 0]);
    pose[9 + i] = at("head", MOUTH.with(0, 0.025 * (1 - 2 * i)));
  }
  const mesh = Array.from({ length: 478 }, (_, place) => at("head", MESH[place] ?? MOUTH));
  return {
    width: WIDTH,
    height: HEIGHT,
    face: { points: see(mesh, at("head")).points, scores },
    pose: see(pose, at("spine_upper"), OVERSTATED),
    hands: HAND_SIDES.map((side) => {
      const points = handPoints(person, side, hands?.[side] ?? restingHand(side));
      return { ...see(points, points[9]), side, score: 0.95 };
    }).filter(({ points }) => points.every(({ visibility }) => visibility > 0.5)),
  };
}

export const held = (landmarks, count = 15) => Array(count).fill(landmarks);
