import type { TakeDetails, VideoFormat } from "@mien/api";
import { FRAMINGS } from "@mien/settings";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { view } from "../server/state.ts";
import { capitalised } from "../text.ts";
import { named, Select, Switch } from "../ui/choice.tsx";
import { TextField } from "../ui/inputs.tsx";
import { playhead } from "./review.ts";
import { FRAME_RATES } from "./timeline/timecode.ts";
import type { VideoQuery } from "./video-export.tsx";

const SIZES = [
  ["1920x1080", "Wide, 1920 × 1080"],
  ["1280x720", "Wide, 1280 × 720"],
  ["3840x2160", "Wide, 3840 × 2160"],
  ["1080x1920", "Upright, 1080 × 1920"],
  ["1080x1080", "Square, 1080 × 1080"],
  ["other", "Another size"],
] as const;
const LOOKS = [
  ["recorded", "As recorded"],
  ["current", "As on stage now"],
] as const;
/** A take's last frame may lie a little before its end. */
const LAST_FRAME_SECONDS = 1 / 30;

const choices = remembered("video-options", {
  size: SIZES[0][0] as string,
  otherSize: "1440x1080",
  fps: "30",
  shot: "",
  look: "recorded",
  transparent: false,
});
const savedShots = view((_, { stage }) => Object.keys(stage.shots));

/** A shot that was chosen may have been deleted since. */
function chosenShot(): string {
  return [...FRAMINGS, ...savedShots.value].find((name) => name === choices.value.shot) ?? "";
}

/** The moment that a PNG shows. */
export const stillTime = ({ duration }: TakeDetails): number =>
  Math.max(0, Math.min(playhead.peek(), duration - LAST_FRAME_SECONDS));

export function videoQuery(take: TakeDetails, format: VideoFormat): VideoQuery {
  const { size, otherSize, fps, look, transparent } = choices.value;
  return {
    format,
    size: size === "other" ? otherSize.replaceAll(" ", "") : size,
    shot: chosenShot() || undefined,
    look: look === "current" ? look : undefined,
    background: transparent && format !== "mp4" ? "transparent" : undefined,
    ...(format === "png" ? { from: stillTime(take), until: stillTime(take) + 1 } : { fps }),
  };
}

export function VideoOptions({ format }: { format: VideoFormat }): VNode {
  const { size, otherSize, fps, look, transparent } = choices.value;
  const choose = (change: Partial<typeof choices.value>): void => {
    choices.value = { ...choices.value, ...change };
  };
  const shots = [
    ["", "As recorded"] as const,
    ...FRAMINGS.map((name) => [name, capitalised(name)] as const),
    ...named(savedShots.value),
  ];
  return (
    <>
      <Select<string> caption="Size" value={size} options={SIZES} onChange={(size) => choose({ size })} />
      {size === "other" && (
        <TextField label="Pixels" value={otherSize} eager onChange={(otherSize) => choose({ otherSize })} />
      )}
      {format !== "png" && (
        <Select caption="Frame rate" value={fps} options={named(FRAME_RATES)} onChange={(fps) => choose({ fps })} />
      )}
      <Select caption="Shot" value={chosenShot()} options={shots} onChange={(shot) => choose({ shot })} />
      <Select<string> caption="Look" value={look} options={LOOKS} onChange={(look) => choose({ look })} />
      {format !== "mp4" && (
        <Switch
          label="Transparent"
          hint="Leaves the stage's background out."
          checked={transparent}
          onChange={(transparent) => choose({ transparent })}
        />
      )}
    </>
  );
}
