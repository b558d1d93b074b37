// Writes each app's packets from the apps' published formats, with none of Mien's own tables or OSC library.
// A pose is `{ units, yaw, pitch, roll }`: units by the performer's own sides, and degrees to the performer's left,
// down, and toward the right shoulder.
import { FACE_UNITS } from "@mien/core";
import OSC from "osc-js";
import { Euler, MathUtils, Quaternion } from "three";

const { DEG2RAD, RAD2DEG } = MathUtils;

export const WINK_AND_TURN = {
  units: { eyeBlinkLeft: 1, mouthSmileLeft: 0.6, mouthLeft: 0.3, jawLeft: 0.2, eyeLookOutLeft: 0.4, jawOpen: 0.25 },
  yaw: 25,
  pitch: 10,
  roll: 8,
};

/** The pose's head as a canonical quaternion. */
export function headOf({ yaw = 0, pitch = 0, roll = 0 }) {
  return new Quaternion().setFromEuler(new Euler(pitch * DEG2RAD, yaw * DEG2RAD, roll * DEG2RAD, "YXZ"));
}

const otherSide = (name) => name.replace(/Left$|Right$/, (side) => (side === "Left" ? "Right" : "Left"));
const pascal = (name) => name[0].toUpperCase() + name.slice(1);
const rawKey = (name) => (/^(jaw|mouth)(Left|Right)$/.test(name) ? name : name.replace(/(L)eft$|(R)ight$/, "_$1$2"));
/** What ARKit itself reports under a name: the other side's weight. */
const mirroredWeight = ({ units }, name) => units[otherSide(name)] ?? 0;
const expand = (text) =>
  text
    .split(/\s+/)
    .flatMap((name) => (name.endsWith("*") ? ["Left", "Right"].map((s) => name.slice(0, -1) + s) : name));

const LIVE_LINK_ORDER = [
  ...["Left", "Right"].flatMap((side) =>
    expand("eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide").map((name) => name + side),
  ),
  ...expand(`jawForward jaw* jawOpen mouthClose mouthFunnel mouthPucker mouth* mouthSmile* mouthFrown* mouthDimple*
    mouthStretch* mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper mouthPress* mouthLowerDown* mouthUpperUp*
    browDown* browInnerUp browOuterUp* cheekPuff cheekSquint* noseSneer* tongueOut`),
];

const FACE_CAP_ORDER =
  expand(`browInnerUp browDown* browOuterUp* eyeLookUp* eyeLookDown* eyeLookIn* eyeLookOut* eyeBlink*
  eyeSquint* eyeWide* cheekPuff cheekSquint* noseSneer* jawOpen jawForward jaw* mouthFunnel mouthPucker mouth*
  mouthRollUpper mouthRollLower mouthShrugUpper mouthShrugLower mouthClose mouthSmile* mouthFrown* mouthDimple*
  mouthUpperUp* mouthLowerDown* mouthPress* mouthStretch* tongueOut`);

function bigEndian(kind, values) {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes[`write${kind}BE`](value, 4 * index);
  return bytes;
}

/** A null pose is a packet with no face. */
export function liveLinkPacket(pose, frame = 0, { device = "phone-1", name = "iPhone" } = {}) {
  const text = (value) => Buffer.concat([bigEndian("Int32", [Buffer.byteLength(value)]), Buffer.from(value)]);
  const time = [bigEndian("Int32", [frame]), bigEndian("Float", [0]), bigEndian("Int32", [60, 1])];
  const header = Buffer.concat([Buffer.of(6), text(device), text(name), ...time]);
  if (!pose) return header;
  const { x, y, z } = new Euler().setFromQuaternion(headOf(pose), "ZYX");
  const values = [...LIVE_LINK_ORDER.map((unit) => pose.units[unit] ?? 0), y, -x, z, 0, 0, 0, 0, 0, 0];
  return Buffer.concat([header, Buffer.of(61), bigEndian("Float", values)]);
}

/** `form` is "v1", "v2" or "facemotion3d". */
export function iFacialMocapText(pose, form = "v1") {
  const mark = form === "v1" ? "-" : "&";
  const spell = form === "facemotion3d" ? (name) => name : rawKey;
  const fields = FACE_UNITS.map((name) => `${spell(name)}${mark}${Math.round(100 * mirroredWeight(pose, name))}`);
  const { yaw = 0, pitch = 0, roll = 0 } = pose;
  return `${fields.join("|")}|=head#${pitch},${-yaw},${-roll},-0.02,0.01,-0.4|rightEye#0,0,0|leftEye#0,0,0|`;
}

export function vTubeStudioText(pose, frame = 0) {
  const { yaw = 0, pitch = 0, roll = 0 } = pose;
  return JSON.stringify({
    Timestamp: 1.7e12 + Math.round((1000 * frame) / 60),
    Hotkey: -1,
    FaceFound: true,
    Rotation: { x: -yaw, y: -pitch, z: roll },
    Position: { x: 1, y: 2, z: 3 },
    BlendShapes: FACE_UNITS.map((name) => ({ k: pascal(name), v: mirroredWeight(pose, name) })),
  });
}

/** `types` has a letter for each argument: s, i or f. */
export function oscMessage(address, types = "", ...values) {
  return new OSC.TypedMessage(
    address,
    values.map((value, index) => ({ type: types[index], value })),
  );
}

export const oscPacket = (message) => Buffer.from(message.pack());

export function oscBundle(messages) {
  const elements = messages.map(oscPacket).flatMap((bytes) => [bigEndian("Int32", [bytes.length]), bytes]);
  return Buffer.concat([Buffer.from("#bundle\0"), bigEndian("Int32", [0, 1]), ...elements]);
}

/** Each message of a datagram as `{ address, types, args }`. */
export function readOscPacket(bytes) {
  const packet = new OSC.Packet();
  packet.unpack(new DataView(Uint8Array.from(bytes).buffer));
  return packet.value.bundleElements ?? [packet.value];
}

export function faceCapMessages(pose, { quaternion = true } = {}) {
  const { x, y, z, w } = headOf(pose);
  const { yaw = 0, pitch = 0, roll = 0 } = pose;
  return [
    oscMessage("/HT", "fff", -0.02, 0.01, -0.4),
    oscMessage("/HR", "fff", pitch, -yaw, -roll),
    ...(quaternion ? [oscMessage("/HRQ", "ffff", x, -y, -z, w)] : []),
    oscMessage("/ELR", "ff", 0, 0),
    ...FACE_CAP_ORDER.map((name, index) => oscMessage("/W", "if", index, mirroredWeight(pose, name))),
  ];
}

/** Takes a canonical rotation and position. */
export function vmcBone(name, { x, y, z, w }, [px, py, pz] = [0, 0, 0]) {
  const address = name === "root" ? "/VMC/Ext/Root/Pos" : "/VMC/Ext/Bone/Pos";
  return oscMessage(address, "sfffffff", name, -px, py, pz, x, -y, -z, w);
}

export function vmcWeights(weights) {
  const values = Object.entries(weights).map(([name, weight]) => oscMessage("/VMC/Ext/Blend/Val", "sf", name, weight));
  return [...values, oscMessage("/VMC/Ext/Blend/Apply")];
}

export function vmcMessages(pose) {
  const weights = Object.fromEntries(FACE_UNITS.map((name) => [pascal(name), pose.units[name] ?? 0]));
  return [vmcBone("Head", headOf(pose)), ...vmcWeights(weights), oscMessage("/VMC/Ext/OK", "i", 1)];
}

/** An ingest message in ARKit's own mirror image, as the iOS sender writes it. */
export function mirroredFaceMessage(pose, frame = 0) {
  const { x, y, z, w } = headOf(pose);
  const blendShapes = Object.fromEntries(FACE_UNITS.map((name) => [rawKey(name), mirroredWeight(pose, name)]));
  return { type: "face", t: frame / 60, tracked: true, blendShapes, head: [x, -y, -z, w] };
}

/** One frame's datagrams in each UDP dialect. */
export const DATAGRAMS = {
  livelink: (pose, frame) => [liveLinkPacket(pose, frame)],
  ifacialmocap: (pose) => [Buffer.from(iFacialMocapText(pose))],
  vtubestudio: (pose, frame) => [Buffer.from(vTubeStudioText(pose, frame))],
  facecap: (pose) => faceCapMessages(pose).map(oscPacket),
  vmc: (pose) => [oscBundle(vmcMessages(pose))],
};

/** Degrees between two rotations, either of them an array. */
export function degreesApart(a, b) {
  const [p, q] = [a, b].map((value) => new Quaternion().fromArray([...value]).normalize());
  return p.angleTo(q) * RAD2DEG;
}
