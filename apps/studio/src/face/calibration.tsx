import { CALIBRATION_STEPS } from "@mien/api";
import { type PerformerSettings, storeCalibration } from "@mien/settings";
import { effect, signal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import type { VNode } from "preact";
import { api, call, performerApi } from "../server/api.ts";
import { fetchSettings, ownInput, patchPerformer } from "../server/changes.ts";
import { isTracked, performerSettings, received } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/choice.tsx";
import { Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { announce, dismiss, toasts } from "../ui/toasts.ts";
import { defineUndo, isSame } from "../ui/undo.ts";
import { afterCountdown, withPrompts } from "../viewport/prompt.tsx";
import { type Calibrated, type CalibratedSource, leaderOf, ownSources } from "./sources.ts";

type StoredCalibration = NonNullable<PerformerSettings[Calibrated]["calibration"]>;

const READY_SECONDS = 2;

const SWAPPED = { message: "Left and right are swapped.", hint: "The source sends your left side as your right." };

/** The source whose sides the last guided capture found swapped, with the setting that it had then. */
const swappedSource = signal<{ id: string; swapSides: boolean } | null>(null);

const swapsSides = (id: string): boolean | undefined =>
  received.status.value?.sources.find((source) => source.id === id)?.swapSides;

function endSwappedWarning(): void {
  swappedSource.value = null;
  for (const toast of toasts.peek()) if (toast.code === "SIDES_SWAPPED") dismiss(toast);
}

// The cure may come from Connect, another studio or a script.
effect(() => {
  const swapped = swappedSource.value;
  if (swapped && swapsSides(swapped.id) !== swapped.swapSides) endSwappedWarning();
});

/** The source that the user has picked to calibrate. */
const picked = { face: signal(""), body: signal("") };

/** The source that a calibration is for: the one picked, or else the one that drives the most. */
function targetOf(subject: Calibrated): CalibratedSource<StoredCalibration> | undefined {
  const sources: CalibratedSource<StoredCalibration>[] = ownSources[subject].value;
  return sources.find(({ id }) => id === picked[subject].value) ?? leaderOf(sources);
}

/** With no source sending, the newest calibration stands for all of them. */
export function isCalibrated(subject: Calibrated): boolean {
  return (targetOf(subject) ?? performerSettings.value[subject]).calibration !== null;
}

export function captureInput(subject: Calibrated): { param: { performer: string }; json: { source?: string } } {
  return { ...ownInput(), json: { source: targetOf(subject)?.id } };
}

function capture<Result>(request: (input: ReturnType<typeof captureInput>) => Promise<Result>): Promise<Result> {
  const input = captureInput("face");
  return afterCountdown(CALIBRATION_STEPS[0].prompt, READY_SECONDS, () =>
    withPrompts(input.param.performer, request(input)),
  );
}

async function captureNeutral(): Promise<void> {
  await capture((input) => call(performerApi.face.neutral.$post, input));
  announce("Saved your resting face");
}

async function captureRange(): Promise<void> {
  const { sides, source } = await capture((input) => call(performerApi.face.range.$post, input));
  if (sides === "swapped") {
    swappedSource.value = { id: source, swapSides: swapsSides(source) ?? false };
    return;
  }
  endSwappedWarning();
  announce("Saved your range");
}

function swap({ id, swapSides }: { id: string; swapSides: boolean }): Promise<unknown> {
  return call(api.sources[":id"].$patch, { param: { id }, json: { swapSides: !swapSides } });
}

interface Clearing {
  performer: string;
  subject: Calibrated;
  /** The source's id, and the one under which it was measured. Empty for every source. */
  ids: string[];
}

/** Null once the performer has gone. */
async function fetchCalibrations({ performer, subject, ids }: Clearing): Promise<unknown[] | null> {
  const now = (await fetchSettings()).performers[performer]?.[subject];
  if (!now) return null;
  const all = [now.calibration, ...now.otherCalibrations];
  return all.filter((one) => one && (ids.length === 0 || ids.includes(one.source ?? "")));
}

const offerCalibrationUndo = defineUndo<Clearing & { cleared: StoredCalibration[]; left: unknown }>("calibration", {
  target: ({ performer, subject }) => `the ${subject} calibration of ${performer}`,
  isUnchanged: async (change) => isSame(await fetchCalibrations(change), change.left),
  async revert({ performer, subject, cleared }) {
    const now = (await fetchSettings()).performers[performer][subject];
    for (const measured of cleared.toReversed()) storeCalibration<StoredCalibration>(now, measured);
    // A merge patch would blend two sources' calibrations, so the newest is taken out first.
    await patchPerformer({ [subject]: { calibration: null, otherCalibrations: now.otherCalibrations } }, performer);
    await patchPerformer({ [subject]: { calibration: now.calibration } }, performer);
  },
});

async function clear(subject: Calibrated): Promise<void> {
  const [{ param }, target] = [ownInput(), targetOf(subject)];
  const { calibration, otherCalibrations } = performerSettings.value[subject];
  const cleared = (target ? [target.calibration] : [calibration, ...otherCalibrations]).filter((one) => one !== null);
  // A phone whose address has changed uses the calibration that was measured under its old id.
  const ids = target ? [target.calibration?.source ?? target.id, target.id] : [];
  await call(performerApi[subject].calibration.$delete, { param, query: { source: ids.at(0) } });
  const clearing = { ...param, subject, ids };
  const left = await fetchCalibrations(clearing);
  offerCalibrationUndo(`Cleared the ${subject} calibration`, { ...clearing, cleared, left });
}

/** Says whether the source is calibrated, with the way to clear that. */
export function CalibrationState({ subject }: { subject: Calibrated }): VNode {
  if (!isCalibrated(subject)) return <span class="tag">Not calibrated</span>;
  return (
    <>
      <span class="tag success">Calibrated</span>
      <Button icon={RotateCcw} label="Clear the calibration" look="ghost small" onClick={() => clear(subject)} />
    </>
  );
}

/** Each source has a calibration of its own, so with several the user must know which is meant. */
export function SourceChoice({ subject }: { subject: Calibrated }): VNode | null {
  const sources = ownSources[subject].value;
  if (sources.length < 2) return null;
  return (
    <Select
      caption="For"
      label="Source to calibrate"
      value={targetOf(subject)?.id ?? ""}
      options={sources.map(({ id, name }) => [id, name])}
      onChange={(id) => (picked[subject].value = id)}
    />
  );
}

export function Calibration(): VNode {
  const swapped = swappedSource.value;

  return (
    <Section title="Calibration" actions={<CalibrationState subject="face" />}>
      <SourceChoice subject="face" />
      {isTracked.value ? (
        <div class="row">
          <Button look={isCalibrated("face") ? "wide" : "wide primary"} onClick={captureNeutral}>
            Resting face <small>2 s</small>
          </Button>
          <Button look="wide" onClick={captureRange}>
            Guided range <small>30 s</small>
          </Button>
        </div>
      ) : (
        <div class="row">
          <p class="muted grow">It needs a camera or a phone.</p>
          <Button onClick={() => goTo("Connect")}>Go to Connect</Button>
        </div>
      )}
      {swapped && ownSources.face.value.some(({ id }) => id === swapped.id) && (
        <Note tone="warning" problem={SWAPPED} onDismiss={endSwappedWarning}>
          <Button look="primary small" onClick={() => swap(swapped)}>
            Swap them back
          </Button>
        </Note>
      )}
    </Section>
  );
}
