import type { SourceStatus, Status } from "@mien/api";
import { FACE_REGIONS } from "@mien/core";
import { type Calibrations, calibrationOf, expandParts, type SourcePart } from "@mien/settings";
import { isSending, performerName, view } from "../server/state.ts";
import { nameAmong } from "../text.ts";

export type Calibrated = "face" | "body";

export interface CalibratedSource<Calibration> {
  id: string;
  name: string;
  drives: SourcePart[];
  calibration: Calibration | null;
}

const PARTS: Record<Calibrated, readonly SourcePart[]> = { face: FACE_REGIONS, body: expandParts(["body"]) };

/** A performer's sources that send a face, or a body, each with the calibration that it uses. */
export function sourcesOf<Calibration extends { source?: string }>(
  status: Status,
  performer: string,
  subject: Calibrated,
  calibrations: Calibrations<Calibration>,
): CalibratedSource<Calibration>[] {
  const heard = status.sources.filter((source) => source.performer === performer && source.tracks.length > 0);
  const isHeard = (other: string): boolean => heard.some(({ id }) => id === other);
  const within = (parts: SourcePart[]): SourcePart[] => parts.filter((part) => PARTS[subject].includes(part));
  const sending = heard.filter((one) => isSending(one) && one.kind !== "voice" && within(one.tracks).length > 0);
  const isDriven = sending.some(({ drives }) => within(drives).length > 0);
  // The camera does not look for what another source drives, so it would have nothing to measure.
  const isIdleCamera = ({ kind, drives, tracking }: SourceStatus): boolean =>
    kind === "camera" && isDriven && within(drives).length === 0 && tracking[subject] !== "live";
  return sending
    .filter((source) => !isIdleCamera(source))
    .map(({ id, name, kind, drives }, _, all) => ({
      id,
      name: nameAmong(all, { id, name }),
      drives: within(drives),
      calibration: calibrationOf(calibrations, { source: id, kind }, isHeard),
    }));
}

/** The one that drives the most. */
export function leaderOf<Source extends { drives: SourcePart[] }>(sources: Source[]): Source | undefined {
  return sources.toSorted((a, b) => b.drives.length - a.drives.length)[0];
}

/** Of the performer that the panels are about. */
export const ownSources = {
  face: view((status, { performers }) =>
    sourcesOf(status, performerName.value, "face", performers[performerName.value].face),
  ),
  body: view((status, { performers }) =>
    sourcesOf(status, performerName.value, "body", performers[performerName.value].body),
  ),
};
