import { HAND_SIDES } from "@mien/core";
import type { SourceFace, SourceFrame } from "@mien/events";
import { normalizeQuaternion } from "@mien/protocol";
import { badPacket } from "../bad-packet.ts";
import { type OscMessage, oscArgument, oscNumbers, readOsc } from "../osc.ts";
import { flipHandedness, VMC } from "./names.ts";
import { SenderRest } from "./sender-rest.ts";
import { isKnownBone, VmcBones } from "./vmc-bones.ts";
import { VmcFace } from "./vmc-face.ts";
import { VmcHand } from "./vmc-hand.ts";

const ADDRESSES = /^\/VMC\//;
const FRAME_ENDS: string[] = [VMC.apply, VMC.ok, VMC.time];
/** The place of the tracking flag among the arguments of `/VMC/Ext/OK`. */
const TRACKING_ARGUMENT = 3;

/** Decodes one sender's datagrams, of which a frame can span many. */
export class VmcDecoder {
  readonly #face = new VmcFace();
  readonly #rest = new SenderRest();
  readonly #bones = new VmcBones(this.#rest);
  readonly #hands = HAND_SIDES.map((side) => new VmcHand(side, this.#rest));
  /** The bones of the unfinished frame. */
  readonly #seen = new Set<string>();
  /** The weights as of the last Apply, until a frame has carried them. */
  #applied: Pick<SourceFace, "units" | "extras"> | null = null;
  #tracked = true;

  /**
   * Gives the frames that a datagram completes. A face ends at Apply. Bones end there too, or at OK or T, or when
   * one comes round again. Either waits for the end of its datagram, which may hold the other. A faulty message is
   * skipped, and thrown only if the datagram completes nothing.
   */
  decode(packet: Uint8Array): SourceFrame[] {
    const frames: SourceFrame[] = [];
    let ended = false;
    let fault: unknown;
    for (const message of readOsc("vmc", packet, ADDRESSES)) {
      try {
        this.#read(message, frames);
        ended ||= FRAME_ENDS.includes(message.address);
      } catch (error) {
        fault ??= error;
      }
    }
    if (ended) this.#finishFrame(frames);
    if (fault && frames.length === 0) throw fault;
    return frames;
  }

  #read(message: OscMessage, frames: SourceFrame[]): void {
    const { address } = message;
    if (address === VMC.value) this.#face.set(nameIn(message), oscNumbers("vmc", message, 1, 1)[0]);
    else if (address === VMC.root) this.#bones.root = transformIn(message);
    else if (address === VMC.ok) this.#tracked = oscArgument(message, TRACKING_ARGUMENT) !== 0;
    else if (address === VMC.apply) {
      if (this.#applied) this.#finishFrame(frames);
      if (this.#face.present) this.#applied = { units: this.#face.units(), extras: this.#face.extras() };
    } else if (address === VMC.bone) {
      const name = nameIn(message).toLowerCase();
      const hand = isKnownBone(name) ? null : this.#hands.find((hand) => hand.has(name));
      if (hand === undefined) return;
      const transform = transformIn(message);
      if (this.#seen.has(name)) this.#finishFrame(frames);
      this.#seen.add(name);
      this.#rest.note(name, transform);
      (hand ?? this.#bones).set(name, transform);
    }
  }

  /** Hands, body and face go in that order: the last paces the output, and should leave with the others. */
  #finishFrame(frames: SourceFrame[]): void {
    const [bones, tracked, hasBones] = [this.#bones, this.#tracked, [...this.#seen].some(isKnownBone)];
    this.#rest.update();
    for (const hand of this.#seen.size > 0 ? this.#hands : []) {
      const rotations = hand.finish();
      if (rotations) frames.push({ type: "hand", frame: { t: null, tracked, side: hand.side, rotations } });
    }
    if (hasBones && bones.hasBody) frames.push({ type: "body", frame: bones.body(tracked) });
    const onlyHead = hasBones && !bones.hasBody && !this.#face.present;
    const weights = onlyHead ? { units: this.#face.units() } : this.#applied;
    if (weights) {
      bones.addGaze(weights.units);
      frames.push({ type: "face", frame: { t: null, tracked, ...weights, head: bones.head(), headPosition: null } });
    }
    this.#seen.clear();
    this.#applied = null;
  }
}

function nameIn(message: OscMessage): string {
  const name = oscArgument(message, 0);
  if (typeof name === "string") return name;
  throw badPacket("vmc", `has a ${message.address} that starts with no name`);
}

function transformIn(message: OscMessage): Float32Array {
  const transform = Float32Array.from(flipHandedness(oscNumbers("vmc", message, 1, 7)));
  if (normalizeQuaternion(transform, 3)) return transform;
  throw badPacket("vmc", `has a ${message.address} with a quaternion of length 0`);
}
