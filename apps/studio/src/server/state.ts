import type { FaceSteps, PerformerStatus, SourceStatus, Status } from "@mien/api";
import { DEFAULT_PERFORMER } from "@mien/core";
import type { Settings } from "@mien/settings";
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { remembered } from "../remembered.ts";

/** What the server last said. The live socket alone writes these. */
export const received = {
  status: signal<Status | null>(null),
  settings: signal<Settings | null>(null),
  meters: signal<FaceSteps<number[]> | null>(null),
};

export const isReady = computed(() => received.status.value !== null && received.settings.value !== null);

/** A view of the server's state that changes only when its contents do, though a status comes four times a second. */
export function view<T>(pick: (status: Status, settings: Settings) => T): ReadonlySignal<T> {
  let last: { text: string; value: T } | undefined;
  return computed(() => {
    const [status, settings] = [received.status.value, received.settings.value];
    if (!status || !settings) throw new Error("The server's state was read before it came.");
    const value = pick(status, settings);
    const text = JSON.stringify(value);
    if (!last || last.text !== text) last = { text, value };
    return last.value;
  });
}

export const chosenPerformer = remembered("performer", DEFAULT_PERFORMER);

/** The performer that the panels are about. */
export const performerName = computed(() =>
  Object.hasOwn(received.settings.value?.performers ?? {}, chosenPerformer.value)
    ? chosenPerformer.value
    : DEFAULT_PERFORMER,
);

function ownStatus({ performers }: Status): PerformerStatus {
  return performers.find(({ name }) => name === performerName.value) ?? performers[0];
}

export const settings = view((_, all) => all);
export const performerNames = view((_, { performers }) => Object.keys(performers));
export const performerSettings = view((_, { performers }) => performers[performerName.value]);
export const tracking = view((status) => ownStatus(status).tracking);
export const layers = view((status) => ownStatus(status).layers);
export const wornAvatar = view((status) => ownStatus(status).avatar);
export const avatarDiagnosis = view((status) => ownStatus(status).diagnosis);
export const demoMode = view(({ demo }) => demo);
export const isRaw = view(({ raw }) => raw);
export const viewers = view(({ viewers }) => viewers);
export const hasLiveSource = view(({ sources }) => sources.some(isLiveTracker));
/** The performers who have a live camera or phone. */
export const trackedPerformers = view(({ sources }) => sources.filter(isLiveTracker).map(({ performer }) => performer));
export const isTracked = computed(() => trackedPerformers.value.includes(performerName.value));
/** From any studio, since one microphone serves them all. */
export const hasVoice = view(({ recording }) => recording.voice);
export const activeMixes = view((status) => ownStatus(status).mixes);

/** A voice moves the face, but sees nothing that could be calibrated or taught. */
export const isLiveTracker = ({ state, kind }: SourceStatus): boolean => state === "live" && kind !== "voice";

export const isSending = ({ state }: SourceStatus): boolean => state === "live" || state === "standby";
