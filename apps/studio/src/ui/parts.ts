import { FACE_REGIONS, LABAN_PARTS, type MaskPart } from "@mien/core";
import { labelOf } from "../text.ts";
import type { Options } from "./choice.tsx";

/** The part `hands` is the fingers alone, and `HAND_LEFT` has the wrist too. */
export const labelOfPart = (part: string): string => (part === "hands" ? "Fingers" : labelOf(part));

const labelled = (parts: MaskPart[]): Options<MaskPart> => parts.map((part) => [part, labelOfPart(part)]);

/** The regions, with the eye as its lids and its gaze, and the extras. */
export const FACE_PART_OPTIONS = labelled([
  ...FACE_REGIONS.flatMap((region): MaskPart[] => (region === "eye" ? ["lids", "gaze"] : [region])),
  "extras",
]);

export const BODY_PART_OPTIONS = labelled([...LABAN_PARTS.filter((part) => part !== "WHOLE"), "hands"]);

/** The options, and whatever else a script has chosen, so that it can be seen and taken off. */
export function including(options: Options<MaskPart>, chosen: readonly MaskPart[]): Options<MaskPart> {
  return [...options, ...labelled(chosen.filter((part) => !options.some(([known]) => known === part)))];
}
