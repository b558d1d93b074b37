import { type Hands, type SkeletonDocument, UserError } from "@mien/core";
import type { SourceBody } from "@mien/events";
import { describeSkeleton, SAMPLES } from "../skeleton/describe-skeleton.ts";
import { type FileHand, findHands, readHands } from "../skeleton/file-hands.ts";
import { createPoseReader } from "./channels.ts";
import { type BvhHeader, Lines, readHeader, splitNumbers } from "./header.ts";

/** A file's lines, which can be gone through any number of times. */
type Source = AsyncIterable<string> | Iterable<string>;
type BvhFrame = SourceBody & { hands: Hands };

interface BvhMotion {
  skeleton: SkeletonDocument;
  /** Those that have finger joints, whether they move or not. */
  hands: FileHand[];
  frameTime: number;
  /** As the header states it. */
  frameCount: number;
  /** Grows when the frames are first read to their end. */
  warnings: string[];
  /** In the skeleton's joints, with `t` from 0. `again` is the same file, opened in another way. */
  frames(again?: Source): AsyncIterable<BvhFrame>;
}

/** Surveys a BVH file for its skeleton; its frames then stream. `subject` names the file in errors. */
export async function readBvh(source: Source, subject: string): Promise<BvhMotion> {
  const { header, rows } = await survey(new Lines(source, subject));
  const { joints, columns, frameTime, frameCount } = header;
  const poseOf = createPoseReader(joints, rows[0]);
  const rests = [{ rotations: poseOf(new Float64Array(columns)).rotations, degrees: 15 }];
  const described = describeSkeleton({ subject, format: "BVH", joints, rests, samples: rows.map(poseOf) });
  if (!described) {
    throw new UserError("BVH_NOT_HUMANOID", `${subject} has no pelvis with a trunk and two legs or arms.`, {
      hint: "Name its joints as Mixamo does (Hips, Spine, LeftUpLeg, LeftArm, ...), or by the canonical ids.",
    });
  }
  const { skeleton, rest, warnings, bodyOf } = described;
  const hands = findHands(joints, skeleton, rest);
  const warn = (warning: string): void => void (warnings.includes(warning) || warnings.push(warning));

  async function* frames(again = source): AsyncGenerator<BvhFrame> {
    const lines = new Lines(again, subject);
    let count = 0;
    try {
      await readHeader(lines);
      for (let line = await lines.next(); line !== null; line = await lines.next()) {
        const words = splitNumbers(line, columns);
        const { number } = lines;
        if (words.length < columns && (await lines.next()) === null) {
          warn(`${subject} is cut off in line ${number}; that frame was left out.`);
          break;
        }
        lines.number = number;
        const pose = poseOf(readValues(words, columns, lines));
        yield { ...bodyOf(pose, count++ * frameTime), hands: readHands(hands, pose.rotations) };
      }
    } finally {
      await lines.close();
    }
    if (count !== frameCount) warn(`${subject} has ${count} frames, but its header says ${frameCount}.`);
  }
  return { skeleton, hands, frameTime, frameCount, warnings, frames };
}

/** Reads the header, and frames at even steps through the file, however long it turns out to be. */
async function survey(lines: Lines): Promise<{ header: BvhHeader; rows: Float64Array[] }> {
  try {
    const header = await readHeader(lines);
    const { columns } = header;
    let rows: Float64Array[] = [];
    try {
      for (let frame = 0, step = 1, line = await lines.next(); line !== null; frame++, line = await lines.next()) {
        if (frame % step !== 0 || rows.push(readValues(splitNumbers(line, columns), columns, lines)) < SAMPLES)
          continue;
        rows = rows.filter((_, index) => index % 2 === 0);
        step *= 2;
      }
    } catch (error) {
      // A damaged line is reported by the reading that needs it.
      if (rows.length === 0 || !(error instanceof UserError)) throw error;
    }
    if (rows.length === 0) throw lines.invalid("the file ends before its first frame");
    return { header, rows };
  } finally {
    await lines.close();
  }
}

function readValues(words: readonly string[], columns: number, lines: Lines): Float64Array {
  if (words.length !== columns) {
    throw lines.invalid(`the frame has ${words.length} numbers, but the joints have ${columns} channels`);
  }
  const values = new Float64Array(columns);
  for (let column = 0; column < columns; column++) values[column] = lines.toNumber(words[column]);
  return values;
}
