// The peer of a `.mien` file: a face and a head as a glTF animation alone, in every encoding that players read.
import { FACE_UNIT_COUNT } from "@mien/core";
import { joinGlb } from "@mien/formats";
import { MeshoptEncoder } from "meshoptimizer";

await MeshoptEncoder.ready;

const [SHORT, UNSIGNED_SHORT, FLOAT] = [5122, 5123, 5126];
const bytesOf = (array) => new Uint8Array(array.buffer);
const flat = (rows) => Float32Array.from(rows.flatMap((row) => [...row]));

/** Each rounds as coarsely as an error of 1/2000 allows, which is what compresses best. */
const WEIGHTS = {
  float: (values) => ({ bytes: bytesOf(values.map((v) => Math.round(1024 * v) / 1024)), componentType: FLOAT }),
  "16 bits": (values) => ({
    bytes: bytesOf(Uint16Array.from(values, (v) => Math.min(65535, 64 * Math.round((v * 65535) / 64)))),
    componentType: UNSIGNED_SHORT,
    normalized: true,
  }),
  // meshopt's filter: a whole number, and a power of two in the top byte.
  exponential: (values) => ({
    bytes: bytesOf(Int32Array.from(values, (v) => (-10 << 24) | Math.round(1024 * v))),
    componentType: FLOAT,
    filter: "EXPONENTIAL",
  }),
};

function rotationsOf(values, isMeshopt) {
  const bytes = isMeshopt
    ? MeshoptEncoder.encodeFilterQuat(values, values.length / 4, 8, 11)
    : bytesOf(Int16Array.from(values, (v) => Math.min(32767, 16 * Math.round((v * 32767) / 16))));
  return { bytes, componentType: SHORT, normalized: true, filter: isMeshopt ? "QUATERNION" : undefined };
}

/** `version` is that of meshopt's codec, or null for none. */
function glbOf(frames, weights, version) {
  const isMeshopt = version !== null;
  const extension = version ? "KHR_meshopt_compression" : "EXT_meshopt_compression";
  const times = Float32Array.from(frames, ({ t }) => Math.round(4096 * t) / 4096);
  const tracks = [
    { bytes: bytesOf(times), componentType: FLOAT, type: "SCALAR", min: [times[0]], max: [times.at(-1)] },
    {
      ...WEIGHTS[weights](flat(frames.map(({ face }) => face))),
      type: "SCALAR",
      count: frames.length * FACE_UNIT_COUNT,
    },
    { ...rotationsOf(flat(frames.map(({ head }) => head)), isMeshopt), type: "VEC4" },
  ];
  const [binary, bufferViews] = [[], []];
  let [stored, plain] = [0, 0];
  for (const { bytes, filter } of tracks) {
    // A row is a whole frame, so that each unit is coded against itself a frame earlier.
    const [count, byteStride] = [frames.length, bytes.length / frames.length];
    const packed = isMeshopt ? MeshoptEncoder.encodeGltfBuffer(bytes, count, byteStride, "ATTRIBUTES", version) : bytes;
    const place = { buffer: 0, byteOffset: stored, byteLength: packed.length };
    const extensions = { [extension]: { ...place, byteStride, count, mode: "ATTRIBUTES", filter } };
    bufferViews.push(isMeshopt ? { buffer: 1, byteOffset: plain, byteLength: bytes.length, extensions } : place);
    binary.push(packed, new Uint8Array(-packed.length & 3));
    stored += packed.length + (-packed.length & 3);
    plain += bytes.length;
  }
  const json = {
    asset: { version: "2.0" },
    ...(isMeshopt && { extensionsUsed: [extension], extensionsRequired: [extension] }),
    // The mesh that the weights need is left out, in the peer's favour.
    nodes: [{}],
    buffers: [{ byteLength: stored }, ...(isMeshopt ? [{ byteLength: plain }] : [])],
    bufferViews,
    accessors: tracks.map(({ bytes, filter, ...rest }, bufferView) => ({ bufferView, count: frames.length, ...rest })),
    animations: [
      {
        samplers: [1, 2].map((output) => ({ input: 0, output })),
        channels: ["weights", "rotation"].map((path, sampler) => ({ sampler, target: { node: 0, path } })),
      },
    ],
  };
  return joinGlb(json, binary);
}

/** Every candidate, by name. */
export function gltfAnimations(frames) {
  return Object.keys(WEIGHTS).flatMap((weights) =>
    [null, 0, 1]
      .filter((version) => version !== null || weights !== "exponential")
      .map((version) => ({
        name: `${weights}${version === null ? "" : `, meshopt ${version}`}`,
        glb: glbOf(frames, weights, version),
      })),
  );
}
