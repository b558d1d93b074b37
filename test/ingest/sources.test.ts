import { UNIT, UserError } from "@mien/core";
import { isCapture } from "@mien/events";
import { diagnose, PacketReader } from "@mien/ingest";
import { readIngestMessage } from "@mien/protocol";
import { UDP_DIALECTS } from "@mien/settings";
import { describe, expect, test } from "vitest";
import {
  DATAGRAMS,
  headOf,
  liveLinkPacket,
  oscBundle,
  oscMessage,
  vmcBone,
  WINK_AND_TURN,
} from "../support/phone-packets.ts";
import { startRegistry } from "./registry.ts";

const ANNA = "192.168.1.20";
const BEN = "192.168.1.21";
const known = (id, fields = {}) => ({ id, performer: null, swapSides: false, ignored: false, ...fields });

/** A registry on a clock of its own. Packets are handed to it with an address, and no socket is opened. */
function network({ named = [], log = () => {}, findDevice } = {}) {
  let frame = 0;
  const now = () => frame / 60;
  const { registry, events, shown, saved } = startRegistry(now, log, findDevice);
  registry.name(new Set(named));
  const readers = Object.fromEntries(UDP_DIALECTS.map((dialect) => [dialect, new PacketReader(registry, dialect)]));
  const send = (address, packet, dialect = "livelink", port = 5000) =>
    readers[dialect].receive(packet, { address, port });
  return {
    registry,
    events,
    shown,
    saved,
    send,
    phone:
      (address, { pose = WINK_AND_TURN, ...identity } = {}) =>
      () =>
        send(address, liveLinkPacket(pose, frame, identity)),
    /** Runs each sender at 60 Hz, and gives the source of each frame that was logged meanwhile. */
    run(seconds, ...senders) {
      const from = events.length;
      for (const end = frame + Math.round(60 * seconds); frame < end; ) {
        frame++;
        for (const sender of senders) sender(frame);
        registry.sweep();
      }
      return events.slice(from).flatMap((event) => (isCapture(event) ? event.source : []));
    },
    /** Runs them likewise, and gives the sources that drove the jaw meanwhile, in order. */
    driving(seconds, ...senders) {
      const from = shown.length;
      this.run(seconds, ...senders);
      return distinct(shown.slice(from).map(({ drivers }) => drivers.jaw));
    },
    status: (id) => registry.statusOf(registry.get(id), now()),
    diagnoses: () => diagnose({ registry, listeners: [], phones: [], turnedAway: null, now: now() }),
    codes() {
      return this.diagnoses().map(({ code }) => code);
    },
  };
}

const distinct = (sources) => [...new Set(sources)];

describe("acceptance", () => {
  test("loopback and named senders are let in, and any other waits with nothing of it kept", () => {
    const net = network({ named: [ANNA] });
    net.registry.remember([known(`livelink:${ANNA}`, { performer: "anna" })]);
    const logged = net.run(1, net.phone("127.0.0.1"), net.phone(ANNA), net.phone(BEN, { name: "Secret" }));
    expect(distinct(logged)).toEqual(["livelink:127.0.0.1", `livelink:${ANNA}`]);
    const waiting = net.status(`livelink:${BEN}`);
    expect(waiting).toMatchObject({ state: "waiting", name: "Live Link Face", counters: { packets: 60, frames: 0 } });
    expect(net.diagnoses()).toMatchObject([{ code: "SENDER_WAITING", source: `livelink:${BEN}` }]);
  });

  test("acceptance starts with the next packet, and holds for that address and dialect alone", () => {
    const net = network();
    const vmc = () => net.send(ANNA, DATAGRAMS.vmc(WINK_AND_TURN)[0], "vmc");
    const senders = [net.phone(ANNA), net.phone(BEN), vmc];
    expect(net.run(1, ...senders)).toEqual([]);
    net.registry.remember([known(`livelink:${ANNA}`)]);
    expect(net.run(0.5, ...senders)).toEqual(Array(30).fill(`livelink:${ANNA}`));
    expect([`livelink:${BEN}`, `vmc:${ANNA}`].map((id) => net.status(id).state)).toEqual(["waiting", "waiting"]);
  });

  test("a sender that is forgotten or no longer named waits again, and an ignored one is not diagnosed", () => {
    const net = network({ named: [ANNA] });
    expect(net.run(1, net.phone(ANNA))).toHaveLength(60);
    net.registry.name(new Set());
    expect(net.run(1, net.phone(ANNA))).toEqual([]);
    net.registry.remember([known(`livelink:${ANNA}`, { ignored: true })]);
    expect(net.run(1, net.phone(ANNA))).toEqual([]);
    expect(net.codes()).toEqual(["NO_PACKETS"]);
    net.registry.remember([]);
    expect(net.status(`livelink:${ANNA}`).state).toBe("waiting");
  });

  test.each([
    ["accepted", [], [known(`vmc:${ANNA}`)], `vmc:${ANNA}`],
    ["named", [ANNA], [], ANNA],
  ])("a phone that was %s gets in on any later day, and another device at its address waits", (_, named, list, key) => {
    let device = "hers";
    const start = (devices) => {
      const net = network({ named, findDevice: (_address, onFound) => onFound(device) });
      net.registry.remember(list, devices);
      const heard = () => net.run(0.5, () => net.send(ANNA, DATAGRAMS.vmc(WINK_AND_TURN)[0], "vmc")).length;
      return { ...net, heard };
    };
    const first = start({ "vmc:192.168.1.99": "forgotten" });
    expect([first.heard(), first.saved]).toEqual([30, [{ [key]: "hers" }]]);

    const later = start(first.saved[0]);
    const visit = (visitor) => {
      device = visitor;
      later.run(2);
      return [later.heard(), later.status(`vmc:${ANNA}`).state];
    };
    expect(["his", "hers", "his"].map(visit)).toEqual([
      [0, "waiting"],
      [30, "live"],
      [0, "waiting"],
    ]);
    expect(later.saved).toEqual([]);
    later.registry.remember(list, {});
    expect([later.heard(), later.saved]).toEqual([30, [{ [key]: "his" }]]);
  });

  test("while the device is looked up, nothing is read or asked, but a stall loses no frame", () => {
    const answers = [];
    const net = network({ findDevice: (_address, onFound) => answers.push(onFound) });
    net.registry.remember([known(`livelink:${ANNA}`)], { [`livelink:${ANNA}`]: "hers" });
    expect(net.run(0.1, net.phone(ANNA), net.phone(BEN))).toEqual([]);
    expect([net.status(`livelink:${ANNA}`).state, answers.length]).toEqual(["silent", 1]);
    const heardAfter = (silence) => {
      answers.pop()("hers");
      net.run(silence);
      return net.run(0.1, net.phone(ANNA)).length;
    };
    expect([5, 11].map(heardAfter)).toEqual([6, 0]);
  });

  test("a crowd of strangers fills 16 places, keeps no accepted phone out, and leaves when it falls silent", () => {
    const net = network({ named: [ANNA] });
    const crowd = () => {
      for (let n = 0; n < 500; n++) net.send(`10.0.${n >> 8}.${n & 255}`, Buffer.of(1));
    };
    expect(net.run(0.1, crowd, net.phone(ANNA))).toHaveLength(6);
    expect(net.registry.list()).toHaveLength(17);
    net.run(2);
    net.run(0.1, net.phone(BEN));
    expect(net.status(`livelink:${BEN}`).state).toBe("waiting");
    net.run(61);
    expect(net.registry.list()).toEqual([]);
  });
});

describe("two phones and one performer", () => {
  const [anna, ben] = [ANNA, BEN].map((address) => `livelink:${address}`);
  const pair = () => {
    const net = network({ named: [ANNA, BEN] });
    const [first, second] = [net.phone(ANNA), net.phone(BEN)];
    net.run(1, first);
    return { net, first, second };
  };

  test("the second is logged but stands by, and is told why", () => {
    const { net, first, second } = pair();
    expect(net.driving(10, second, first)).toEqual([anna]);
    expect(distinct(net.run(1, second, first))).toEqual([ben, anna]);
    expect(net.status(ben).state).toBe("standby");
    expect(net.diagnoses()).toMatchObject([{ code: "PERFORMER_TAKEN", source: ben }]);
  });

  test("it does not take over in a hiccup of the first, nor keep the performer after a stall that hit both", () => {
    const { net, first, second } = pair();
    net.run(1, first, second);
    net.run(0.2, second);
    expect(net.driving(1, second, first)).toEqual([anna]);
    net.run(10);
    net.run(0.5, second);
    expect(net.driving(3, first, second)).toEqual([anna]);
  });

  test("it takes over when the first has gone, and after two seconds keeps the performer", () => {
    const { net, first, second } = pair();
    net.run(1, first, second);
    expect(net.driving(2.5, second)).toEqual([ben]);
    expect(net.driving(3, first, second)).toEqual([ben]);
  });

  test("one that starts after the first has ended carries on, loses no frame and is told of no rival", () => {
    const { net, second } = pair();
    expect(net.run(0.1, second)).toHaveLength(6);
    expect(net.codes()).toEqual([]);
    expect(net.driving(1, second)).toEqual([ben]);
  });

  test("if the first had only stalled, it gets its performer back", () => {
    const { net, first, second } = pair();
    net.run(1, second);
    expect(net.driving(3, first, second)).toEqual([anna]);
  });

  test("the user can hand the performer over, or give the second one its own", () => {
    const { net, first, second } = pair();
    net.run(1, first, second);
    net.registry.prefer(net.registry.get(ben));
    expect(net.driving(5, second, first)).toEqual([ben]);
    net.registry.remember([known(anna, { performer: "anna", swapSides: true })]);
    expect(net.driving(1, first, second)).toEqual([anna, ben]);
    const described = net.events.findLast(({ type }) => type === "source");
    expect(described).toMatchObject({ source: anna, performer: "anna", swapSides: true, name: "iPhone" });
  });

  test("a face phone and a body phone share a performer", () => {
    const { net, first } = pair();
    const packet = oscBundle([vmcBone("LeftUpperArm", headOf({ roll: -70 })), oscMessage("/VMC/Ext/OK", "i", 1)]);
    expect(distinct(net.run(1, first, () => net.send(BEN, packet, "vmc")))).toEqual([anna, `vmc:${BEN}`]);
    expect(net.codes()).toEqual([]);
  });

  test("two phones behind one address are told apart by their device ids, and programs here by their ports", () => {
    const net = network({ named: [ANNA] });
    expect(net.driving(1, net.phone(ANNA), net.phone(ANNA, { device: "phone-2" }))).toEqual([anna]);
    expect(net.status(`${anna}~2`).state).toBe("standby");

    const here = network();
    const program = (port, jawOpen) => () =>
      here.send("127.0.0.1", DATAGRAMS.vmc({ units: { jawOpen } })[0], "vmc", port);
    expect(here.driving(0.5, program(5001, 0.25), program(5002, 0.75))).toEqual(["vmc:127.0.0.1"]);
    const heard = here.events.filter(isCapture).map(({ source, frame }) => `${source} ${frame.units[UNIT.jawOpen]}`);
    expect(distinct(heard)).toEqual(["vmc:127.0.0.1 0.25", "vmc:127.0.0.1~2 0.75"]);
    here.run(1);
    expect(here.run(0.5, program(5003, 0.5))).toEqual(Array(30).fill("vmc:127.0.0.1"));
  });
});

describe("figures and diagnoses", () => {
  const id = "livelink:127.0.0.1";
  const sendFrame = (net, frame) => net.send("127.0.0.1", liveLinkPacket(WINK_AND_TURN, frame));

  test("a steady phone at 30 fps has no jitter, loss or diagnosis", () => {
    const net = network();
    net.run(4, (frame) => frame % 2 === 0 && sendFrame(net, frame));
    expect(net.status(id)).toMatchObject({ state: "live", rate: 30, jitterMs: 0, loss: 0, tracking: { face: "live" } });
    expect(net.codes()).toEqual([]);
  });

  test("lost, repeated and bunched frames show in loss, the late counter and jitter", () => {
    const lossy = network();
    lossy.run(4, (frame) => frame % 4 !== 1 && sendFrame(lossy, frame));
    expect(lossy.status(id).loss).toBeCloseTo(0.25, 1);
    expect(lossy.codes()).toEqual(["POOR_CONNECTION"]);

    const bunched = network();
    bunched.run(4, (frame) => frame % 2 === 0 && [frame - 1, frame, frame].map((n) => sendFrame(bunched, n)));
    expect(bunched.status(id)).toMatchObject({ loss: 0, jitterMs: 16.7, counters: { late: 120 } });
  });

  test("a camera that skips pictures has no fault, and a starved one stays live and is called slow", () => {
    const net = network();
    const camera = Object.assign(net.registry.open("websocket:camera", "websocket", "127.0.0.1"), {
      kind: "camera",
      link: "open",
    });
    const states = new Set();
    const picturesAt = (isDue) => (frame) => {
      if (isDue(frame)) {
        net.registry.admit(camera);
        net.registry.deliver(camera, readIngestMessage({ type: "face", t: frame / 60, blendShapes: { jawOpen: 1 } }));
      }
      states.add([net.status(camera.id).state, ...net.codes()].join());
    };
    net.run(
      5,
      picturesAt((frame) => [1, 3, 7].includes(frame % 10)),
    );
    expect([...states]).toEqual(["live"]);

    const starved = picturesAt((frame) => frame % 150 === 0);
    net.run(3, starved);
    states.clear();
    net.run(10, starved);
    expect([...states]).toEqual(["live,POOR_CONNECTION"]);
    expect(net.diagnoses()[0].message).toContain("fewer than 10 times a second");
    net.run(5);
    expect(net.codes()).toEqual(["SOURCE_SILENT"]);
  });

  test("a burst after a two-minute stall comes through whole, and a flood does not", () => {
    const net = network();
    const packet = liveLinkPacket(WINK_AND_TURN);
    const burst = (count) => () => Array.from({ length: count }, () => net.send("127.0.0.1", packet));
    expect(net.run(1 / 60, burst(7200))).toHaveLength(7200);
    expect(net.run(1 / 60, burst(3000)).length).toBeLessThan(900);
    expect(net.status(id).counters.overLimit).toBeGreaterThan(2100);
  });

  test("no packets, unreadable packets, no face, no head rotation and silence are told apart", () => {
    const net = network();
    expect(net.diagnoses()).toMatchObject([{ code: "NO_PACKETS", hint: expect.stringContaining("Local Network") }]);
    net.run(2, () => net.send("127.0.0.1", Buffer.alloc(584, 1)));
    expect(net.diagnoses()).toMatchObject([{ code: "UNREADABLE_PACKETS", hint: expect.stringContaining("MetaHuman") }]);
    expect(net.status(id)).toMatchObject({ counters: { bad: 120 }, lastProblem: { code: "PACKET_UNREADABLE" } });
    net.run(2, net.phone("127.0.0.1", { pose: null }));
    expect(net.codes()).toEqual(["NO_FACE"]);
    net.run(2, net.phone("127.0.0.1", { pose: { units: { jawOpen: 1 } } }));
    expect(net.codes()).toEqual(["NO_HEAD_ROTATION"]);
    net.run(2, net.phone("127.0.0.1"));
    net.run(0.5, net.phone("127.0.0.1", { pose: null }));
    expect(net.codes()).toEqual([]);
    net.run(2);
    expect(net.codes()).toEqual(["SOURCE_SILENT"]);
  });

  test("a phone's name cannot steer a terminal", () => {
    const net = network();
    net.run(0.1, net.phone("127.0.0.1", { name: "\x1b[2Jx\n" }));
    expect(net.status(id).name).toBe("\uFFFD[2Jx\uFFFD");
  });

  test("a refusal by the log counts against the source", () => {
    const net = network({
      log() {
        throw new UserError("FULL", "No room.", { hint: "Make some." });
      },
    });
    net.run(0.5, net.phone("127.0.0.1"));
    expect(net.status(id)).toMatchObject({ counters: { bad: 30 }, lastProblem: { code: "FULL" } });
  });
});

describe("unusable timestamps", () => {
  const id = "livelink:127.0.0.1";
  const stamped = (net, stampOf) => (frame) =>
    net.send("127.0.0.1", liveLinkPacket({ ...WINK_AND_TURN, units: { jawOpen: (frame % 30) / 30 } }, stampOf(frame)));

  test.each([
    ["are shuffled within each second", (n) => 60_000 + n - (n % 60) + (((n * n * 31 + n * 37) % 61) % 60), 0],
    ["count thousandths", (n) => 1000 * n, 0],
    ["stand still", () => 7, 2],
    ["run backward", (n) => 60_000 - n, 2],
    ["are whole seconds", (n) => n - (n % 60), 2],
    ["start again each second", (n) => n % 60, 7],
  ])("a sender whose stamps %s is timed by arrival, and the status says so", (_, stampOf, lostAtMost) => {
    const net = network();
    net.run(5, stamped(net, stampOf));
    expect(net.shown.length).toBeGreaterThanOrEqual(300 - lostAtMost);
    const last = net.shown.slice(-60).map(({ t }) => t);
    expect(last).toEqual(last.map((_, n) => expect.closeTo((241 + n) / 60, 2)));
    expect(net.status(id)).toMatchObject({ timing: "arrival", rate: 60 });
    expect(net.codes()).toEqual(["UNUSABLE_TIMESTAMPS"]);
  });

  test("a frame rate of 30/0 costs no frame", () => {
    const net = network();
    const packet = liveLinkPacket(WINK_AND_TURN, 0, { device: "a", name: "b" });
    packet.writeInt32BE(0, 23);
    net.run(5, () => net.send("127.0.0.1", packet));
    expect([net.shown.length, net.codes()]).toEqual([300, ["UNUSABLE_TIMESTAMPS"]]);
  });

  test("restarts, stalls and overtaken packets leave a clock in use, and one that mends is used again", () => {
    const net = network();
    const swapped = (n) => n + ({ 8: 1, 9: -1 }[n % 10] ?? 0);
    net.run(2, stamped(net, swapped));
    net.run(1);
    for (let n = 121; n <= 180; n++) stamped(net, swapped)(n);
    net.run(
      2,
      stamped(net, (n) => n - 180),
    );
    expect(net.events.filter(isCapture).every(({ frame }) => frame.t !== null)).toBe(true);

    net.run(
      1,
      stamped(net, () => 7),
    );
    expect(net.status(id).timing).toBe("arrival");
    const before = net.shown.length;
    net.run(
      4,
      stamped(net, (n) => n),
    );
    expect([net.status(id).timing, net.shown.length - before, net.codes()]).toEqual(["timestamps", 240, []]);
  });
});

describe("a source that stops", () => {
  test("is told of for as long as the body goes on without its face, but not once another has the face", () => {
    const net = network({ named: [ANNA, BEN] });
    const packet = oscBundle([vmcBone("LeftUpperArm", headOf({ roll: -70 })), oscMessage("/VMC/Ext/OK", "i", 1)]);
    const body = () => net.send(BEN, packet, "vmc");
    net.run(1, net.phone(ANNA), body);
    const lost = {
      code: "SOURCE_SILENT",
      source: `livelink:${ANNA}`,
      message: expect.stringContaining('the face of "main"'),
    };
    for (const seconds of [2, 61]) {
      net.run(seconds, body);
      expect(net.diagnoses()).toMatchObject([lost]);
    }
    net.run(0.5, body, net.phone(BEN));
    expect(net.codes()).toEqual([]);
  });

  test.each([
    ["after a pause", 1],
    ["at once", 0],
  ])("does not hand its performer to another at its address that restarts %s", (_, pause) => {
    const net = network();
    net.registry.remember([known("vmc:127.0.0.1", { performer: "guest" })]);
    const program = (port) => () => net.send("127.0.0.1", DATAGRAMS.vmc(WINK_AND_TURN)[0], "vmc", port);
    net.run(1, program(5001), program(5002));
    expect(distinct(net.run(1, program(5002)))).toEqual(["vmc:127.0.0.1~2"]);
    net.run(pause);
    expect(distinct(net.run(1, program(5003)))).toEqual(["vmc:127.0.0.1~2"]);
    const both = net.run(1, program(5003), program(5004));
    expect(both.filter((source) => source === "vmc:127.0.0.1")).toHaveLength(59);
  });
});
