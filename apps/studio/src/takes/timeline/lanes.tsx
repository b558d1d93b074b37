import type { Span, TakeDetails, TakeGap, TakeTimeline } from "@mien/api";
import type { ComponentChildren, VNode } from "preact";
import { labelOf } from "../../text.ts";
import { markersOf, trackOf } from "../takes.tsx";
import { boxOf, overlaps, placeOf, ticksOf } from "./scale.ts";
import { timeLabel } from "./timecode.ts";

const GAP_NAMES: Record<TakeGap["kind"], string> = {
  face: "Face lost",
  body: "Body lost",
  frames: "No frames",
  damage: "Damaged",
};

const CURVES = ["brow", "blink", "mouth", "jaw", "body"] as const;
const PIXELS_A_TICK = 140;

interface LaneProps {
  take: TakeDetails;
  shown: Span;
}

function Shape({ name, values, span, shown }: { name: string; values: number[]; span: Span; shown: Span }): VNode {
  const edge = (height: (value: number) => number): string[] =>
    values.map((value, step) => `${step + 0.5},${height(value).toFixed(3)}`);
  // A waveform is mirrored about the middle, on a root scale so that quiet speech shows.
  const points =
    name === "voice"
      ? [...edge((value) => 0.49 - Math.sqrt(value) / 2), ...edge((value) => 0.51 + Math.sqrt(value) / 2).reverse()]
      : ["0,1", ...edge((value) => 1 - value), `${values.length},1`];
  return (
    <div class={`lane ${name}`} data-name={labelOf(name)}>
      <svg
        style={boxOf(span, shown)}
        viewBox={`0 0 ${values.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label={labelOf(name)}
      >
        <polygon points={points.join(" ")} />
      </svg>
    </div>
  );
}

export function Curves({ timeline, shown }: { timeline: TakeTimeline; shown: Span }): ComponentChildren {
  const lanes = [
    ["unit", timeline.unit] as const,
    ...CURVES.map((name) => [name, timeline.curves[name]] as const),
    ["voice", timeline.waveform] as const,
  ];
  return lanes.map(
    ([name, values]) => values && <Shape key={name} name={name} values={values} span={timeline} shown={shown} />,
  );
}

export function Ruler({ take, shown }: LaneProps): VNode {
  const { ticks, step } = ticksOf(shown, Math.max(innerWidth / PIXELS_A_TICK, 5));
  return (
    <div class="ruler">
      {ticks.map((t) => (
        <span key={t} style={{ left: placeOf(t, shown) }}>
          {timeLabel(t, take.timeOfDay, step < 1 ? 2 : 0)}
        </span>
      ))}
    </div>
  );
}

/** A label has the room up to the next marker. */
export function Markers({ take, shown }: LaneProps): VNode | null {
  const markers = markersOf(take).toSorted((a, b) => a.t - b.t);
  if (markers.length === 0) return null;
  const spans = markers.map(({ t, label }, index) => ({
    label,
    from: t,
    until: markers[index + 1]?.t ?? take.duration,
  }));
  return (
    <div class="lane marker-lane" data-name="Marks">
      {spans
        .filter((span) => overlaps(span, shown))
        .map((span, index) => (
          <span key={index} class="clipped" style={boxOf(span, shown)}>
            {span.label}
          </span>
        ))}
    </div>
  );
}

export function Gaps({ take, shown }: LaneProps): ComponentChildren {
  const gaps = take.gaps.filter((gap) => overlaps(gap, shown) && [null, trackOf(take)].includes(gap.performer));
  return gaps.map((gap) => (
    <span
      key={`${gap.kind} ${gap.from}`}
      class={`gap clipped ${gap.kind}`}
      title={GAP_NAMES[gap.kind]}
      style={boxOf(gap, shown)}
    >
      {GAP_NAMES[gap.kind]}
    </span>
  ));
}
