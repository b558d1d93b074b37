// The size of a `.mien` file, over the real face takes. Nothing here is timed.
import { brotliCompressSync } from "node:zlib";
import { readWebTake, WebTakeWriter } from "@mien/stream";
import { FACE_CAPTURES } from "../support/face-captures.ts";
import { faceFrames, withinStatedErrors, worstErrors } from "../support/stream-frames.ts";
import { report } from "./report.ts";
import { gltfAnimations } from "./smallest-gltf.ts";

const takes = await Promise.all(
  FACE_CAPTURES.map(async (name) => {
    const frames = await faceFrames(name);
    const writer = new WebTakeWriter(name);
    for (const frame of frames) writer.add(frame);
    const file = Buffer.concat(writer.finish());
    const [{ starts, frames: decode }] = readWebTake(file, name).performers;
    const errors = worstErrors(
      frames,
      starts.flatMap((_, run) => decode(run)),
    );
    return { count: frames.length, file, errors, peers: gltfAnimations(frames) };
  }),
);
const perFrame = (sizeOf) =>
  takes.reduce((sum, take) => sum + sizeOf(take), 0) / takes.reduce((sum, { count }) => sum + count, 0);

function row(what, sizeOf, target) {
  const mien = perFrame(({ file }) => sizeOf(file));
  const [best] = takes[0].peers
    .map(({ name }, place) => ({ name, bytes: perFrame(({ peers }) => sizeOf(peers[place].glb)) }))
    .sort((a, b) => a.bytes - b.bytes);
  report({
    what,
    mien: `${mien.toFixed(2)} bytes a frame`,
    peer: `${best.bytes.toFixed(2)} for the smallest glTF animation of equal error (${best.name})`,
    result: `${(best.bytes / mien).toFixed(2)}× smaller`,
    target,
    met: mien <= 20 && best.bytes >= 2 * mien && takes.every(({ errors }) => withinStatedErrors(errors)),
  });
}

row("A .mien file, face and head", (file) => file.length, "≤ 20 bytes, and ≥ 2× smaller");
row("The same from a server that compresses both with Brotli", (file) =>
  Math.min(file.length, brotliCompressSync(file).length),
);
