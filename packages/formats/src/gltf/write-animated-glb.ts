import { parse } from "node:path";
import type { GLTF } from "@gltf-transform/core";
import { type Frame, UserError } from "@mien/core";
import { describeSize } from "@mien/files";
import { joinGlb } from "../avatar/index.ts";
import type { Job } from "../job.ts";
import type { KeyKind } from "../motion/key-reducer.ts";
import { appendChunks } from "../streams.ts";
import { type Curve, KeyStore, type Keys } from "./key-store.ts";

/** A glTF document whose first buffer is `binary`. */
export interface Glb {
  json: GLTF.IGLTF;
  binary: Uint8Array;
  /** Nodes that get another's tracks of some kinds. */
  followers?: { node: number; follows: number; paths: KeyKind[] }[];
  /** Nodes that are scaled to nothing at the first of some times, back at the second, and so on. */
  switches?: { node: number; changes: number[] }[];
}

export interface Track {
  node: number;
  path: KeyKind;
  /** What the values are, where `path` does not say. */
  kind?: KeyKind;
  /** How far reducing the keys may move the curve, where the usual does not suit its units. */
  tolerance?: number;
  values: Float32Array;
  /** For a track that is added after the first frame: its values until then. */
  earlier?: Float32Array;
}

export interface Baker {
  tracks: Track[];
  /** Puts a frame into the `values` of every track, and may add tracks. */
  pose(frame: Frame): void;
}

type KeyedTrack = Track & { keys: Keys; reduced?: Curve };

export const FLOAT = 5126;
const MAX_GLB_BYTES = 2 ** 32 - 1;
const ACCESSOR_TYPES = { rotation: "VEC4", translation: "VEC3", weights: "SCALAR" } as const;

/**
 * Writes the model with one more animation, as its first. `model` is asked for once the frames are keyed. Its bytes
 * are copied and never decoded, so its textures, compression and extensions, known or not, stay as they are.
 */
export async function writeAnimatedGlb(
  path: string,
  { motion, frames, options }: Job,
  baker: Baker,
  model: () => Glb,
): Promise<void> {
  const time = new Float32Array(1);
  const width = baker.tracks.reduce((sum, { values }) => sum + values.length, 0);
  const store = await KeyStore.create(`${path}.keys`, width);
  const times = store.follow(time);
  const tracks: KeyedTrack[] = [];
  try {
    const rotations = baker.tracks.filter((track) => track.path === "rotation").map(({ values }) => values);
    const previous = new Float32Array(4 * rotations.length);
    for await (const frame of frames) {
      // Hours in, float32 cannot tell close frames apart, and glTF's times must rise.
      if (store.count > 0 && Math.fround(frame.t) <= time[0]) continue;
      time[0] = frame.t;
      baker.pose(frame);
      keepHemispheres(rotations, previous);
      while (tracks.length < baker.tracks.length) {
        const track = baker.tracks[tracks.length];
        tracks.push({ ...track, keys: store.follow(track.values, store.count > 0 ? track.earlier : undefined) });
      }
      store.add();
      if (store.full) await store.flush();
    }
    if (!store.full) await store.flush();
    for (const track of options.reduce ? tracks : []) {
      options.signal?.throwIfAborted();
      const { keys, kind = track.path, tolerance } = track;
      const reduced = keys.run && (await store.reduce(keys, times, kind, tolerance));
      // Times of its own cost a track a number for each key.
      const width = keys.first.length;
      if (reduced && reduced.count * (width + 1) < store.count * width) track.reduced = reduced;
    }
    await appendChunks(path, assemble(model(), parse(motion.path).name, tracks, store, times));
  } finally {
    await store.close();
  }
}

/** Gives each quaternion the sign nearest its last, for programs that interpolate the four numbers one by one. */
function keepHemispheres(rotations: Float32Array[], previous: Float32Array): void {
  for (let index = 0, at = 0; index < rotations.length; index++, at += 4) {
    const q = rotations[index];
    const dot = q[0] * previous[at] + q[1] * previous[at + 1] + q[2] * previous[at + 2] + q[3] * previous[at + 3];
    for (let i = 0; i < 4; i++) previous[at + i] = q[i] = dot < 0 ? -q[i] : q[i];
  }
}

async function* assemble(
  model: Glb,
  name: string,
  tracks: KeyedTrack[],
  store: KeyStore,
  times: Keys,
): AsyncGenerator<Uint8Array> {
  const { json, followers = [], switches = [] } = model;
  const accessors = [...(json.accessors ?? [])];
  const bufferViews = [...(json.bufferViews ?? [])];
  const padding = new Uint8Array(-model.binary.length & 3);
  const parts: (Iterable<Uint8Array> | AsyncIterable<Uint8Array>)[] = [[model.binary, padding]];
  let byteLength = model.binary.length + padding.length;

  function addAccessor(data: (typeof parts)[number], floats: number, accessor: Partial<GLTF.IAccessor>): number {
    const { type = "SCALAR" } = accessor;
    const bufferView = bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: 4 * floats }) - 1;
    parts.push(data);
    byteLength += 4 * floats;
    const count = floats / (type === "SCALAR" ? 1 : Number(type.at(-1)));
    return accessors.push({ ...accessor, bufferView, componentType: FLOAT, type, count }) - 1;
  }

  const [duration] = times.values;
  const range = { min: [0], max: [duration] };
  const ends = Float32Array.from(new Set([0, duration]));
  let everyTime: number | undefined;
  let endTimes: number | undefined;
  const samplers = tracks.map(({ path, keys, reduced }): GLTF.IAnimationSampler => {
    const sampler = (input: number, data: (typeof parts)[number]): GLTF.IAnimationSampler => {
      const floats = keys.first.length * accessors[input].count;
      return { input, output: addAccessor(data, floats, { type: ACCESSOR_TYPES[path] }) };
    };
    if (reduced) return sampler(addAccessor(reduced.times, reduced.count, range), reduced.values);
    if (keys.run) {
      everyTime ??= addAccessor(store.read(times), store.count, range);
      return sampler(everyTime, store.read(keys));
    }
    endTimes ??= addAccessor([bytesOf(ends)], ends.length, range);
    return sampler(endTimes, Array(ends.length).fill(bytesOf(keys.first)));
  });
  const channels = tracks.flatMap(({ node, path }, sampler): GLTF.IAnimationChannel[] =>
    [node, ...followers.filter(({ follows, paths }) => follows === node && paths.includes(path)).map((one) => one.node)]
      .filter((target) => path !== "weights" || json.nodes?.[target].mesh !== undefined)
      .map((target) => ({ sampler, target: { node: target, path } })),
  );
  for (const { node, changes } of switches) {
    const when = Float32Array.from(new Set([0, ...changes]));
    const sizes = Float32Array.from([...when].flatMap((_, key) => Array(3).fill((key + Number(changes[0] > 0)) % 2)));
    const input = addAccessor([bytesOf(when)], when.length, { min: [0], max: [when[when.length - 1]] });
    const output = addAccessor([bytesOf(sizes)], sizes.length, { type: "VEC3" });
    channels.push({
      sampler: samplers.push({ input, output, interpolation: "STEP" }) - 1,
      target: { node, path: "scale" },
    });
  }

  const buffers = [{ ...json.buffers?.[0], byteLength }, ...(json.buffers?.slice(1) ?? [])];
  const animations = [{ name, channels, samplers }, ...(json.animations ?? [])];
  // A GLB of the JSON alone, to which the binary chunk is added as a stream.
  const head = Buffer.from(joinGlb({ ...json, accessors, bufferViews, buffers, animations }, []));
  const chunkHeader = Buffer.from("....BIN\0");
  const fileLength = head.length + chunkHeader.length + byteLength;
  if (fileLength > MAX_GLB_BYTES) {
    throw new UserError("GLB_TOO_LARGE", `The animation takes ${describeSize(fileLength)}, and a GLB holds 4 GB.`, {
      hint: "Export a part with --from and --until, or fewer frames with --fps.",
    });
  }
  head.writeUInt32LE(fileLength, 8);
  chunkHeader.writeUInt32LE(byteLength);
  yield* [head, chunkHeader];
  for (const part of parts) yield* part;
}

const bytesOf = (values: Float32Array): Uint8Array => new Uint8Array(values.buffer);
