import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  BodyMapper,
  bodyToSource,
  CANONICAL_SKELETON,
  createBody,
  createFrame,
  faceFromWeights,
  JOINT,
} from "@mien/core";
import { DIALECTS, measureVmcSkeleton, VmcEncoder } from "@mien/dialects";
import { readAvatarFile } from "@mien/formats";
import { vmcOutputSchema } from "@mien/settings";
import { Quaternion, Vector3 } from "three";
import { describe, expect, onTestFinished, test } from "vitest";
import { GESTURES, handsApart } from "../formats/hand-motion.ts";
import { jointPositions } from "../support/body-clips.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { degreesApart, headOf, readOscPacket, WINK_AND_TURN } from "../support/phone-packets.ts";
import { connectSender, every60Hz, openUdp, startSendingPhone } from "../support/phones.ts";
import { spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";
import { isLive, startRawServer } from "./raw-server.ts";

const named = (messages, address) =>
  Object.fromEntries(
    messages.filter((message) => message.address === address).map(({ args }) => [args[0], args.slice(1)]),
  );

/** Poses a skeleton as Unity would, from the messages alone. +X is then the avatar's right. */
function unityPose(bones, chain) {
  const position = new Vector3();
  const rotation = new Quaternion();
  for (const name of chain) {
    position.add(new Vector3().fromArray(bones[name]).applyQuaternion(rotation));
    rotation.multiply(new Quaternion().fromArray(bones[name], 3));
  }
  return { position, forward: new Vector3(0, 0, 1).applyQuaternion(rotation) };
}

const TO_CHEST = ["Hips", "Spine", "Chest", "UpperChest"];

const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

/** Gives the datagrams of each frame in turn. */
function sender(options) {
  const encoder = new VmcEncoder(vmcOutputSchema.parse({ to: "127.0.0.1:1", ...options }));
  return (fields) => encoder.encode({ ...createFrame(), ...fields }).map(bytesOf);
}

const encode = (units, options, headPosition = null) =>
  sender(options)({ headPosition, face: faceFromWeights(units) }).map(readOscPacket);
const valuesIn = (datagrams) => named(datagrams.flatMap(readOscPacket), "/VMC/Ext/Blend/Val");
const bonesIn = (datagrams) => named(datagrams.flatMap(readOscPacket), "/VMC/Ext/Bone/Pos");

describe("VMC out", () => {
  test("a lean to the performer's left moves the head to Unity's -X", () => {
    const bones = named(encode({}, {}, Float32Array.of(0.08, 0, 0)).flat(), "/VMC/Ext/Bone/Pos");
    expect(unityPose(bones, [...TO_CHEST, "Neck", "Head"]).position.x).toBeCloseTo(-0.08, 1);
  });

  test("mien --vmc-out sends what another OSC library reads as a relaxed body that winks and turns to its left", async () => {
    const receiver = await openUdp();
    const server = await spawnServer(["--raw", "--vmc-out", `127.0.0.1:${receiver.port}`]);
    onTestFinished(() => server.close());
    await startSendingPhone(server, "livelink");
    const winking = (bytes) => named(readOscPacket(bytes), "/VMC/Ext/Blend/Val").EyeBlinkLeft?.[0] === 1;
    await expect.poll(() => receiver.received.filter(winking).length).toBeGreaterThan(3);

    const all = receiver.received.flatMap(readOscPacket);
    const end = all.findLastIndex(({ address }) => address === "/VMC/Ext/T") + 1;
    const frame = all.slice(
      all.slice(0, end).findLastIndex(({ address }) => address === "/VMC/Ext/Root/Pos"),
      end,
    );
    expect([...new Set(frame.map(({ address, types }) => `${address.slice(9)} ${types}`))]).toEqual([
      "Root/Pos ,sfffffff",
      "Bone/Pos ,sfffffff",
      "Blend/Val ,sf",
      "Blend/Apply ,",
      "OK ,i",
      "T ,f",
    ]);
    expect(Math.max(...receiver.received.map(({ length }) => length))).toBeLessThanOrEqual(1472);
    const weights = named(frame, "/VMC/Ext/Blend/Val");
    expect(Object.keys(weights)).toHaveLength(52);
    expect(weights).toMatchObject({ EyeBlinkLeft: [1], EyeBlinkRight: [0], JawOpen: [0.25] });

    const bones = named(frame, "/VMC/Ext/Bone/Pos");
    const head = unityPose(bones, [...TO_CHEST, "Neck", "Head"]);
    const facing = new Vector3(0, 0, 1).applyQuaternion(headOf(WINK_AND_TURN));
    expect(head.forward.distanceTo(facing.setX(-facing.x))).toBeLessThan(0.01);
    expect(head.position.y).toBeCloseTo(1.7, 1);
    const hand = unityPose(bones, [...TO_CHEST, "LeftShoulder", "LeftUpperArm", "LeftLowerArm", "LeftHand"]).position;
    expect(hand.x).toBeLessThan(-0.2);
    expect(hand.y).toBeLessThan(1.1);
    expect(unityPose(bones, ["LeftEye"]).forward.x).toBeLessThan(-0.05);
  });

  test("a face and a posed body survive a round trip through another server's VMC source", async () => {
    const far = await startRawServer();
    const near = await startRawServer();
    await near.server.call("PATCH", "/settings", { sources: { vmcOut: [{ to: `127.0.0.1:${far.server.udp.vmc}` }] } });
    const body = createBody();
    body.position.set([0.5, 0.9, -0.25]);
    const turns = {
      pelvis: { yaw: 40 },
      spine_mid: { pitch: 15 },
      shoulder_left: { roll: 50 },
      knee_right: { pitch: 60 },
    };
    for (const [id, angles] of Object.entries(turns)) headOf(angles).toArray(body.rotations, 4 * JOINT[id]);
    const { anchor, rotations } = bodyToSource(body);
    const phone = await connectSender(near.server.ingest, { skeleton: CANONICAL_SKELETON });
    every60Hz((frame) => {
      phone.send({ type: "body", t: frame / 60, anchor: [...anchor], rotations: [...rotations] });
      phone.send({ type: "face", t: frame / 60, blendShapes: WINK_AND_TURN.units, head: [...headOf(WINK_AND_TURN)] });
    });

    const stray = () => {
      const [sent, got] = [near, far].map(({ viewer }) => viewer.frames.at(-1));
      if (!sent?.body || !got?.body || Math.abs(sent.body.position[0] - 0.5) > 0.002) return Number.POSITIVE_INFINITY;
      const [a, b] = [sent, got].map((frame) => Object.values(jointPositions(frame.body)));
      return Math.max(...a.map((position, joint) => position.distanceTo(b[joint])));
    };
    await expect.poll(stray).toBeLessThan(0.01);
    const { face, head } = await far.next(isLive);
    expect([...face]).toEqual([...faceFromWeights(WINK_AND_TURN.units)].map((weight) => expect.closeTo(weight, 2.9)));
    expect(degreesApart(head, headOf(WINK_AND_TURN))).toBeLessThan(0.2);
    expect((await near.status()).vmcOut).toMatchObject([{ performer: "main", problem: null }]);
  });

  test("sending to Mien's own port is refused, and nothing comes back in", async () => {
    const { server, status } = await startRawServer();
    await server.call("PATCH", "/settings", { sources: { vmcOut: [{ to: `localhost:${server.udp.vmc}` }] } });
    await expect
      .poll(async () => (await status()).vmcOut)
      .toMatchObject([{ frames: 0, problem: { code: "VMC_OUT_LOOP" } }]);
    expect(server.notices.map(({ code }) => code)).toEqual(["VMC_OUT_LOOP"]);
    expect((await status()).counters.packets).toBe(0);
  });

  test("a receiver cannot be added twice, and one that is stored twice gets each frame once", async () => {
    const [receiver, dir] = [await openUdp(), temporaryFolder()];
    const twice = (port) => ({ sources: { vmcOut: [{ to: `127.0.0.1:${port}` }, { to: `LocalHost:${port}` }] } });
    writeFileSync(join(dir, "settings.json"), JSON.stringify(twice(receiver.port)));
    const { server, status } = await startRawServer({ dir });
    expect((await status()).vmcOut).toHaveLength(1);
    await server.call("PATCH", "/settings", { demo: false });
    const { body } = await server.request("PATCH", "/settings", twice((await openUdp()).port));
    expect(body).toMatchObject({ code: "SETTINGS_INVALID", message: expect.stringContaining("already goes to") });
  });

  test("a target without a port is refused at start", async () => {
    await expect(startTestServer({ vmcOut: "127.0.0.1" })).rejects.toMatchObject({ code: "VMC_OUT_INVALID" });
  });

  test("names can be in camel case, and messages can go without bundles", () => {
    const datagrams = encode({ jawOpen: 0.5 }, { face: "camelCase", bundles: false });
    expect(datagrams.every((messages) => messages.length === 1)).toBe(true);
    expect(named(datagrams.flat(), "/VMC/Ext/Blend/Val").jawOpen).toEqual([0.5]);
  });

  test("a model without perfect sync gets presets alone, whose lids never add up past shut", () => {
    const messages = encode({ jawOpen: 0.7, eyeBlinkLeft: 1, eyeBlinkRight: 0.25 }, { face: "presets" }).flat();
    const weights = named(messages, "/VMC/Ext/Blend/Val");
    expect(weights).toMatchObject({ A: [1], Blink: [0.25], Blink_L: [0.75], Blink_R: [0] });
    expect(weights).not.toHaveProperty("JawOpen");
  });
});

describe("VMC out of hands and extras", () => {
  test("a driven hand has its 15 bones, returns to rest when it stops, and is then left alone", () => {
    const send = sender();
    const drop = (bones) => unityPose(bones, ["LeftIndexProximal", "LeftIndexIntermediate"]).position.y;
    expect(Object.keys(bonesIn(send({})))).toHaveLength(24);
    const fist = bonesIn(send({ hands: { left: GESTURES[0].left, right: null } }));
    expect(Object.keys(fist)).toHaveLength(24 + 15);
    expect(fist.LeftIndexProximal[0]).toBeCloseTo(-0.104, 3);
    expect(drop(fist)).toBeCloseTo(-0.0467 * Math.sin((84 * Math.PI) / 180), 3);
    const after = Array.from({ length: 31 }, () => bonesIn(send({})));
    expect(drop(after[29])).toBeCloseTo(-0.0467 * Math.sin((12 * Math.PI) / 180), 3);
    expect(Object.keys(after[30])).toHaveLength(24);
  });

  test("extras go under VMC's names, and end in zeros", () => {
    const send = sender();
    expect(valuesIn(send({ extras: { happy: 1, Blush: 0.5 } }))).toMatchObject({ Joy: [1], Blush: [0.5] });
    const after = Array.from({ length: 31 }, () => valuesIn(send({ extras: { Blush: 0.25 } })));
    expect(after.map(({ Joy }) => Joy?.[0])).toEqual([...Array(30).fill(0), undefined]);
    expect(after[30].Blush).toEqual([0.25]);
  });

  test.each([
    ["presets", "aa", "A", 1],
    ["PascalCase", "jawOpen", "JawOpen", 0.75],
  ])("with %s, the extra %s neither lowers nor zeroes the face's own %s", (style, extra, name, weight) => {
    const send = sender({ face: style });
    const face = faceFromWeights({ jawOpen: 0.75 });
    expect([{ [extra]: 0.5 }, null].map((extras) => valuesIn(send({ face, extras }))[name])).toEqual([
      [weight],
      [weight],
    ]);
  });

  test("the fullest frame is whole, with no datagram over one IP fragment", () => {
    const names = Array.from({ length: 256 }, (_, index) => `${index}${"照".repeat(index % 62)}`);
    const datagrams = sender()({ hands: GESTURES[0], extras: Object.fromEntries(names.map((name) => [name, 1])) });
    expect(Math.max(...datagrams.map(({ length }) => length))).toBeLessThanOrEqual(1400);
    expect(Object.keys(valuesIn(datagrams))).toHaveLength(52 + 256);
    expect(names.filter((name) => !Buffer.concat(datagrams).includes(`${name}\0`))).toEqual([]);
  });

  test("gestures and an extra survive a round trip through another server, and end there too", async () => {
    const [far, near] = [await startRawServer(), await startRawServer()];
    await near.server.call("PATCH", "/settings", { sources: { vmcOut: [{ to: `127.0.0.1:${far.server.udp.vmc}` }] } });
    const phone = await connectSender(near.server.ingest);
    let shown = {};
    every60Hz((frame) => {
      for (const [side, hand] of Object.entries(shown.hands ?? {})) {
        phone.send({ type: "hand", side, t: frame / 60, rotations: [...hand] });
      }
      phone.send({ type: "face", t: frame / 60, extras: shown.extras });
    });
    await expect.poll(() => far.viewer.frames.filter(isLive).length).toBeGreaterThan(5);
    for (const hands of GESTURES) {
      shown = { hands, extras: { 照れ: 1 } };
      await far.next(
        (got) => got.extras?.照れ === 1 && got.hands?.left && got.hands.right && handsApart(got.hands, hands) < 1,
      );
    }
    shown = {};
    await far.next(({ hands, extras }) => !hands && !extras);
  });
});

describeWith(["data"], "VMC out of a worn avatar", () => {
  test.each(["vrm0-cool-loops.vrm", "vrm1-perfect-sync-assembled.vrm", "rpm-male.glb"])(
    "from %s gives another Mien the same limbs, and fingertips within a centimetre",
    async (name) => {
      const { model, rig } = await readAvatarFile(dataPath("avatars", name));
      const body = createBody();
      const turns = { hip_left: { pitch: -30 }, knee_left: { pitch: 50 }, ankle_left: {}, elbow_right: { yaw: 60 } };
      for (const [id, angles] of Object.entries(turns)) headOf(angles).toArray(body.rotations, 4 * JOINT[id]);
      const encoder = new VmcEncoder(vmcOutputSchema.parse({ to: "127.0.0.1:1" }));
      const frames = encoder
        .encode({ ...createFrame(), body, hands: GESTURES[0] }, measureVmcSkeleton(model, rig))
        .map(bytesOf)
        .flatMap(DIALECTS.vmc.createDecoder());
      const [left, right, tracked] = frames.map(({ frame }) => frame);
      expect(handsApart({ left: left.rotations, right: right.rotations }, GESTURES[0])).toBeLessThan(10);
      new BodyMapper(DIALECTS.vmc.skeleton).map(body, tracked);
      for (const [id, angles] of Object.entries(turns))
        expect(
          degreesApart(body.rotations.subarray(4 * JOINT[id], 4 * JOINT[id] + 4), headOf(angles)),
          id,
        ).toBeLessThan(0.2);
    },
  );

  test("has its proportions, and the next one's after a change", async () => {
    const receiver = await openUdp();
    const avatar = dataPath("avatars", "vrm0-godette.vrm");
    const { server } = await startRawServer({ avatar, vmcOut: `127.0.0.1:${receiver.port}` });
    await startSendingPhone(server, "livelink");
    const thigh = () => Math.hypot(...(bonesIn(receiver.received.slice(-8)).LeftLowerLeg?.slice(0, 3) ?? []));
    await expect.poll(thigh).toBeCloseTo(0.23, 1);
    await server.call("PUT", "/performers/main/avatar", { avatar: null });
    await expect.poll(thigh).toBeCloseTo(0.42, 1);
  });
});
