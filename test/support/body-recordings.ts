import { readFileSync } from "node:fs";
import { ARKIT_JOINTS } from "@mien/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { arkitRestRotations } from "./body-motion.ts";
import { dataPath } from "./paths.ts";

export const ARKIT_RECORDINGS = [
  "arkit-2020-arms-anchor.json",
  "arkit-2020-squat-anchor.json",
  "arkit-2020-squat-27joints.csv",
  "arkit-2020-press-27joints.csv",
  "arkit-2026-91joints-short.csv",
];

const arkitIndex = (name) => ARKIT_JOINTS.findIndex((joint) => joint.name === name);
const readRows = (text) =>
  text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));

function readAnchored(text) {
  const { modelJoints, localJoints, frames } = JSON.parse(text);
  return frames.map(({ t, anchor, model, local }) => {
    const rotations = arkitRestRotations();
    for (const [index, name] of localJoints.entries()) rotations.set(local[index], 4 * arkitIndex(name));
    const toWorld = (position) =>
      new Vector3()
        .fromArray(position)
        .applyQuaternion(new Quaternion().fromArray(anchor, 3).normalize())
        .add(new Vector3().fromArray(anchor));
    return {
      frame: { t, tracked: true, anchor: Float32Array.from(anchor), rotations },
      positions: new Map(modelJoints.map((name, index) => [name, toWorld(model[index])])),
    };
  });
}

/** From model matrices by name. A joint that was not recorded follows its parent at rest. */
function fromModels(t, recorded) {
  const rotations = arkitRestRotations();
  const models = [];
  for (const [index, { name, parent, translation, rotation }] of ARKIT_JOINTS.entries()) {
    const above = models[parent] ?? new Matrix4();
    const rest = new Matrix4().makeRotationFromQuaternion(new Quaternion(...rotation)).setPosition(...translation);
    models[index] = recorded.get(name) ?? above.clone().multiply(rest);
    const local = above.clone().invert().multiply(models[index]);
    new Quaternion()
      .setFromRotationMatrix(local)
      .normalize()
      .toArray(rotations, 4 * index);
  }
  return {
    frame: { t, tracked: true, anchor: null, rotations },
    positions: new Map(
      ARKIT_JOINTS.map(({ name }, index) => [name, new Vector3().setFromMatrixPosition(models[index])]),
    ),
  };
}

function readMatrixRows(text) {
  const [header, ...rows] = readRows(text);
  const starts = Array.from({ length: (header.length - 2) / 16 }, (_, joint) => 2 + 16 * joint);
  return rows.map((row, index) => {
    const matrixAt = (start) => new Matrix4().fromArray(row.slice(start, start + 16).map(Number)).transpose();
    return fromModels(index / 60, new Map(starts.map((start) => [header[start].slice(0, -1), matrixAt(start)])));
  });
}

function readJointRows(text) {
  const frames = new Map();
  for (const [time, , name, ...fields] of readRows(text).slice(1)) {
    const [x, y, z, ...rotation] = fields.map(Number);
    if (!frames.has(time)) frames.set(time, new Map());
    frames
      .get(time)
      .set(name, new Matrix4().makeRotationFromQuaternion(new Quaternion(...rotation)).setPosition(x, y, z));
  }
  const [start] = frames.keys();
  return [...frames].map(([time, recorded]) => fromModels(time - start, recorded));
}

/** A real ARKit recording: for each frame, what a phone would send and the recorded world positions by joint name. */
export function readArkitRecording(name) {
  const text = readFileSync(dataPath("body", name), "utf8");
  if (name.endsWith(".json")) return readAnchored(text);
  return name.includes("27joints") ? readMatrixRows(text) : readJointRows(text);
}
