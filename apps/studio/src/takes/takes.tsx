import type { Marker, SavedTake, Span, TakeDetails, TakeEdits } from "@mien/api";
import { computed } from "@preact/signals";
import { Star, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { api, call, encodeParams, urlOf } from "../server/api.ts";
import { offerRestore } from "../server/changes.ts";
import { fetched, revisions } from "../server/fetched.ts";
import { inOrder } from "../server/ordering.ts";
import { isSending, performerName, performerNames, view } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { Button } from "../ui/button.tsx";
import { report, showToast } from "../ui/toasts.ts";

export const takeApi = api.takes[":name"];

const slate = view((_, { takes }) => takes.slate);

export const takeListing = fetched(
  api.takes.$get,
  () => ({}),
  computed(() => `${revisions.takes.value} ${slate.value}`),
);

export const chosenTake = remembered<string | null>("take", null);

/** The take that is being recorded. */
export const recordingName = view(({ recording }) => recording.name);

const openEntry = computed(() =>
  takeListing.value.data?.takes.find(({ name }) => name === chosenTake.value && name !== recordingName.value),
);

/** Goes by the listing, so that a take that has been deleted is not asked for. */
export const openTake = fetched(
  takeApi.$get,
  () => (openEntry.peek()?.info ? { param: { name: chosenTake.value ?? "" } } : null),
  computed(() => JSON.stringify(openEntry.value)),
);

/** Changes with whatever changes the open take's frames or sound. */
export const contentVersion = computed(() => {
  const take = openTake.value.data;
  return take && JSON.stringify([take.bytes, take.edits.repairs, take.edits.cues, take.edits.audio]);
});

export const markersOf = ({ edits, markers }: TakeDetails): Marker[] => edits.markers ?? markers;

/** A choice holds for its own take alone. */
export const chosenTrack = remembered("take-track", { take: "", track: "" });

/** Who in the take is shown, played and exported. Without a choice, someone who was tracked. */
export function trackOf({ name, performers, tracked }: TakeDetails): string {
  const { take, track } = chosenTrack.value;
  if (take === name && performers.includes(track)) return track;
  return tracked.includes(performerName.value) ? performerName.value : (tracked[0] ?? performers[0]);
}

const hasOwnSource = view(({ sources }) =>
  sources.some((one) => one.performer === performerName.value && isSending(one)),
);

/** Who on stage plays the take: the chosen performer, unless they are idle and the track's namesake is there. */
export function performerOf(take: TakeDetails): string {
  const track = trackOf(take);
  return !hasOwnSource.value && performerNames.value.includes(track) ? track : performerName.value;
}

export const trimOf = ({ edits, duration }: TakeDetails): Span => edits.trim ?? { from: 0, until: duration };

export const hasAudio = ({ voice, edits }: TakeDetails): boolean => voice || edits.audio !== null;

/** The address is new each time, or the browser would play what it kept of an earlier sound. */
export function audioOf(name: string): HTMLAudioElement {
  const path = takeApi.audio.$path({ param: encodeParams({ name }) });
  return new Audio(urlOf(path, "http", { at: String(Date.now()) }));
}

export function showTake(name: string): void {
  chosenTake.value = name;
  goTo("Takes");
}

export function announceTake(verb: string, { name, warnings }: SavedTake): void {
  const action = { label: "Open", run: () => showTake(name) };
  if (warnings.length === 0) showToast({ tone: "success", message: `${verb} ${name}`, action });
  else showToast({ tone: "warning", message: `Check the take ${name}`, hint: warnings.join(" "), action });
}

export function warnOfExport(file: string, warnings: string[]): void {
  report({ tone: "warning", message: `Check the export ${file}`, hint: warnings.join(" ") });
}

/** For edits that their own control takes back: the star, and what is typed. */
export function patchTake(name: string, json: Partial<TakeEdits>): Promise<unknown> {
  return inOrder(() => call(takeApi.$patch, { param: { name }, json }));
}

export function StarButton({ name, isStarred }: { name: string; isStarred: boolean }): VNode {
  return (
    <Button
      icon={Star}
      label={`Star ${name}`}
      look="ghost star"
      pressed={isStarred}
      onClick={() => patchTake(name, { star: !isStarred })}
    />
  );
}

export function DeleteButton({ name }: { name: string }): VNode {
  const remove = (): Promise<void> => offerRestore(name, call(takeApi.$delete, { param: { name } }));
  return <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={remove} />;
}
