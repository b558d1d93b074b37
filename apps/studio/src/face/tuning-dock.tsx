import { FACE_PARTS, FACE_UNIT_COUNT, isFaceUnit, regionOf, UNIT } from "@mien/core";
import { applyResponse, compileResponse } from "@mien/pipeline";
import type { Tuning } from "@mien/settings";
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { RotateCcw, VolumeX } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { amendSettings, offerSettingUndo, patchPerformer } from "../server/changes.ts";
import { performerName, performerSettings } from "../server/state.ts";
import { labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/choice.tsx";
import { Slider } from "../ui/inputs.tsx";
import { Dock } from "../ui/layout.tsx";
import { ownSources } from "./sources.ts";
import { faceTuning, isTuned, partTuning, plottedUnit, READINGS, readings, tunedPart } from "./tuning.ts";

const CURVE_STEPS = 100;
const HISTORY_MS = 6000;

const point = (x: number, y: number): string => `${(100 * x).toFixed(2)},${(100 * (1 - y)).toFixed(2)}`;

const Grid = (): VNode => <path class="grid" d="M0 25H100M0 50H100M0 75H100" />;

// The signals below are bound to attributes and text, which Preact updates without rendering the component.

/** What calibration and tuning make of each source value, and where the face is on that curve now. */
function ResponsePlot(): VNode {
  const curve = useComputed(() => {
    const { face } = performerSettings.value;
    const driver = ownSources.face.value.find(({ drives }) => drives.includes(regionOf(plottedUnit.value)));
    const response = compileResponse({ ...face, calibration: (driver ?? face).calibration });
    const [units, out] = [new Float32Array(FACE_UNIT_COUNT), new Float32Array(FACE_UNIT_COUNT)];
    const unit = UNIT[plottedUnit.value];
    return Array.from({ length: CURVE_STEPS + 1 }, (_, step) => {
      units[unit] = step / CURVE_STEPS;
      applyResponse(out, units, response);
      return point(units[unit], out[unit]);
    }).join(" ");
  });
  const now = useComputed(() => {
    const { source, calibrated } = readings.value ?? {};
    const unit = UNIT[plottedUnit.value];
    return source && calibrated ? `M${point(source[unit], calibrated[unit])}h0` : "";
  });
  return (
    <figure class="plot response">
      <figcaption class="caption">Response</figcaption>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Response curve">
        <Grid />
        <path class="grid" d="M25 0V100M50 0V100M75 0V100" />
        <polyline class="calibrated" points={curve} />
        <path class="now" d={now} />
      </svg>
    </figure>
  );
}

function Trace({ reading }: { reading: (typeof READINGS)[number] }): VNode {
  const points = useSignal("");
  const history = useRef<{ at: number; value: number }[]>([]);
  useSignalEffect(() => {
    const value = readings.value?.[reading]?.[UNIT[plottedUnit.value]] ?? 0;
    const now = performance.now();
    history.current = [...history.current.filter(({ at }) => now - at <= HISTORY_MS), { at: now, value }];
    points.value = history.current.map((past) => point(1 - (now - past.at) / HISTORY_MS, past.value)).join(" ");
  });
  return <polyline class={reading} points={points} />;
}

function Reading({ reading }: { reading: (typeof READINGS)[number] }): VNode {
  const text = useComputed(() => readings.value?.[reading]?.[UNIT[plottedUnit.value]].toFixed(2) ?? "–");
  return (
    <li class={reading}>
      {labelOf(reading)} <span class="figure">{text}</span>
    </li>
  );
}

/** The last seconds of one unit, in each reading. */
function LivePlot(): VNode {
  const unit = plottedUnit.value;
  return (
    <figure class="plot live">
      <figcaption>
        <ul class="legend">
          {READINGS.map((reading) => (
            <Reading key={reading} reading={reading} />
          ))}
        </ul>
      </figcaption>
      <svg key={unit} viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={`${unit} over time`}>
        <Grid />
        {READINGS.map((reading) => (
          <Trace key={reading} reading={reading} />
        ))}
      </svg>
    </figure>
  );
}

const format = (value: number): string => (value === 0 ? "None" : `${value.toFixed(1)}×`);

export function SmoothingSlider(props: { value: number; onChange(value: number): unknown }): VNode {
  return <Slider label="Smoothing" max={4} step={0.1} initial={1} format={format} {...props} />;
}

const PARTS = FACE_PARTS.map((part) => [part, part === "face" ? "Whole face" : labelOf(part)] as const);

const times = (value: number): string => `${value.toFixed(2)}×`;
const plain = (value: number): string => value.toFixed(2);

export function TuningDock(): VNode {
  const [part, performer] = [tunedPart.value, performerName.value];
  const { gain, curve, range, smoothing, mute } = partTuning.value;
  const tune = (tuning: Tuning | null): Promise<unknown> =>
    patchPerformer({ face: { tuning: { [part]: tuning } } }, performer);
  // The range is sent whole, so its other end comes from the server. An end stops where it meets the other.
  const moveEnd = (end: 0 | 1, value: number): Promise<unknown> =>
    amendSettings(({ performers }) => {
      const [low, high] = performers[performer].face.tuning[part]?.range ?? range;
      const moved = end === 0 ? [Math.min(value, high), high] : [low, Math.max(value, low)];
      return { performers: { [performer]: { face: { tuning: { [part]: { range: moved } } } } } };
    });
  const reset = async (): Promise<void> => {
    const before = faceTuning.value[part] ?? null;
    await tune(null);
    const path = ["performers", performer, "face", "tuning", part];
    offerSettingUndo(`Reset the tuning of ${part}`, { target: `the tuning of ${part}`, path, before, after: null });
  };

  const actions = (
    <>
      <Select label="Part to tune" value={part} options={PARTS} onChange={(next) => (tunedPart.value = next)} />
      <span class="muted clipped grow">{!isFaceUnit(part) && `Plotting ${plottedUnit.value}`}</span>
      <Button icon={VolumeX} look="ghost small" pressed={mute} onClick={() => tune({ mute: !mute })}>
        Mute
      </Button>
      <Button icon={RotateCcw} look="ghost small" disabled={!isTuned(part)} onClick={reset}>
        Reset
      </Button>
    </>
  );
  return (
    <Dock title="Tuning" actions={actions}>
      <div class="tuning">
        <div key={part} class="tuning-sliders">
          <Slider label="Gain" max={4} initial={1} format={times} value={gain} onChange={(gain) => tune({ gain })} />
          <Slider
            label="Curve"
            min={0.2}
            max={3}
            initial={1}
            format={plain}
            value={curve}
            onChange={(curve) => tune({ curve })}
          />
          <Slider label="Lowest" initial={0} value={range[0]} onChange={(low) => moveEnd(0, low)} />
          <Slider label="Highest" initial={1} value={range[1]} onChange={(high) => moveEnd(1, high)} />
          <SmoothingSlider value={smoothing} onChange={(next) => tune({ smoothing: next })} />
        </div>
        <ResponsePlot />
        <LivePlot />
      </div>
    </Dock>
  );
}
