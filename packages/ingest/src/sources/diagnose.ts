import type { DiagnosisCode, ListenerStatus, PhoneStatus, SourceDiagnosis } from "@mien/api";
import { type Problem, quote } from "@mien/core";
import { DIALECT_NAMES } from "@mien/dialects";
import { expandParts } from "@mien/settings";
import type { SourceRegistry } from "./registry.ts";
import { type Channel, SILENT_SECONDS, type Source } from "./source.ts";

/** A glance away from the camera, or a first frame still on its way, is no fault. */
const GRACE_SECONDS = 1;
/** Unreadable packets and waiting senders are still worth telling of for this long after the last one. */
const MEMORY_SECONDS = 30;
const POOR_LOSS = 0.15;
const POOR_JITTER_MS = 30;
const POOR_CAMERA_RATE = 10;
/** The meter's figures mean little before its window is full. */
const SETTLING_SECONDS = 3;

const REACH_HINT =
  "Check that the phone is on the same network, and not a guest one; that the address is right; that this computer's firewall lets Node in; that no VPN is on, on either; and that the app is on under the iPhone's Settings > Privacy & Security > Local Network.";

/** What to do where the source is a computer's camera, which has no sensors, app or Wi-Fi to check. */
const CAMERA_HINTS: Partial<Record<DiagnosisCode, string>> = {
  NO_FACE: "Face the camera in good light, from up to about 2 m.",
  NO_BODY: "Move back until the camera has your head and both shoulders in view.",
  SOURCE_SILENT:
    "Keep the studio's page open, and start the camera in Connect if it is off. If it is on, close programs that keep the computer busy.",
  UNUSABLE_TIMESTAMPS: "It works. If it moves unevenly, close programs that keep the computer busy.",
};

type Finding = Problem & { code: DiagnosisCode };

const finding = (code: DiagnosisCode, message: string, hint: string): Finding => ({ code, message, hint });
const label = ({ name, address }: Source): string => `${quote(name)} at ${address}`;

/** Null unless an equal is in the source's way. One that is worse, or was given its parts, stands by as it should. */
export function equalRivalOf(registry: SourceRegistry, source: Source, now: number): Source | null {
  const rival = registry.rivalOf(source, now);
  // Until the rival is heard again, this may be the next sender and not a second one.
  return !rival || rival.kind !== source.kind || rival.parts || rival.framedAt < source.startedAt ? null : rival;
}

export function standbyProblem(source: Source, rival: string): Finding {
  return finding(
    "PERFORMER_TAKEN",
    `${label(source)} is on standby, because ${rival} drives the performer ${quote(source.performer)}.`,
    "Stop the other one, give this one some parts, or assign it to a performer in the studio: the same one to take over, or a new one.",
  );
}

export interface TurnedAway {
  address: string;
  at: number;
}

interface Situation {
  turnedAway: TurnedAway | null;
  registry: SourceRegistry;
  listeners: ListenerStatus[];
  phones: PhoneStatus[];
  now: number;
}

/** Says why little or nothing moves: at most one finding for each source, the one nearest the cause. */
export function diagnose({ registry, listeners, phones, turnedAway, now }: Situation): SourceDiagnosis[] {
  // The studio itself says what is wrong with its microphone.
  const heard = registry
    .list()
    .filter(
      ({ counters, admission, dialect }) => counters.packets > 0 && admission !== "ignored" && dialect !== "microphone",
    );
  const general: Finding[] = listeners.flatMap(({ problem }) =>
    problem ? { ...problem, code: "PORT_UNAVAILABLE" } : [],
  );
  for (const { phone, source, problem } of phones) {
    if (source) continue;
    const hint = problem?.hint ?? `Open the app on it. ${REACH_HINT}`;
    general.push(finding("PHONE_NOT_ANSWERING", problem?.message ?? `The phone ${phone} does not answer.`, hint));
  }
  if (turnedAway && now - turnedAway.at < MEMORY_SECONDS) {
    const hint =
      "Scan the QR code again, or use the ingest link that Mien shows now. The other links' tokens do not fit.";
    general.push(finding("WRONG_TOKEN", `A sender at ${turnedAway.address} has the wrong token, or none.`, hint));
  } else if (heard.length === 0)
    general.push(finding("NO_PACKETS", "No packets are arriving from any phone.", REACH_HINT));

  return [
    ...heard.flatMap((source) => {
      const rival = equalRivalOf(registry, source, now);
      const found = rival ? standbyProblem(source, label(rival)) : examine(registry, source, now);
      if (!found) return [];
      return {
        ...found,
        hint: (source.kind === "camera" && CAMERA_HINTS[found.code]) || found.hint,
        source: source.id,
      };
    }),
    ...general.map((found) => ({ ...found, source: null })),
  ];
}

function examine(registry: SourceRegistry, source: Source, now: number): Finding | null {
  const recent = now - source.heardAt < MEMORY_SECONDS;
  if (source.admission === "waiting") {
    const message = `${DIALECT_NAMES[source.dialect]} at ${source.address} is waiting to be accepted.`;
    return recent ? finding("SENDER_WAITING", message, `If it is your phone, accept ${source.id}.`) : null;
  }
  const sending = source.sending(now);
  if (sending.length > 0) return examineFrames(source, sending, now);
  if (source.lastProblem && source.badAt > source.framedAt && recent) {
    const message = `${label(source)} sends packets that Mien cannot read.`;
    return finding("UNREADABLE_PACKETS", message, source.lastProblem.hint);
  }
  if (source.link === "datagrams" && now - source.heardAt < SILENT_SECONDS) {
    const message = `${label(source)} sends packets, but no face or body in them.`;
    return now - source.startedAt < GRACE_SECONDS ? null : finding("NO_FACE", message, "Start tracking in the app.");
  }
  return source.isFinished || now - source.heardAt < SILENT_SECONDS ? null : examineSilence(registry, source, now);
}

/** A source that has stopped is no fault where others have taken over all that it did. */
function examineSilence(registry: SourceRegistry, source: Source, now: number): Finding | null {
  const undriven = registry.undrivenParts(source, now);
  const goesOn = registry.isDriven(source.performer, now);
  if (undriven.length === 0 && (goesOn || source.link === "closed")) return null;
  const groups = (["face", "body", "hands"] as const).filter((group) =>
    expandParts([group]).some((part) => undriven.includes(part)),
  );
  const performer = quote(source.performer);
  const voices = registry.list().filter((other) => other.kind === "voice" && other.performer === source.performer);
  const isVoiced = groups.includes("face") && voices.some((voice) => registry.stateOf(voice, now) === "live");
  const effect = `so nothing ${isVoiced ? "but the voice " : ""}drives ${goesOn ? `the ${groups.join(" or ") || "head"} of ${performer}` : performer}`;
  if (source.link === "closed") {
    const hint = "Start it again, or forget it in the studio if it is finished.";
    return finding("SOURCE_SILENT", `${label(source)} has disconnected, ${effect}.`, hint);
  }
  const hint = "Keep the app in front and the screen on, and check the phone's Wi-Fi. It carries on when it is back.";
  return finding("SOURCE_SILENT", `No frames are arriving from ${label(source)}, ${effect}.`, hint);
}

function examineFrames(source: Source, sending: Channel[], now: number): Finding | null {
  const { face, body, startedAt } = source;

  const isLost = (channel: Channel): boolean =>
    sending.includes(channel) && !channel.tracked && now - channel.trackedAt > GRACE_SECONDS;
  if (isLost(face)) {
    const hint = "Face the front camera from 30 to 60 cm, with nothing over your face or the sensors.";
    return finding("NO_FACE", `${label(source)} is connected, but sees no face.`, hint);
  }
  if (isLost(body)) {
    const hint = "Stand about 3 m from the rear camera, with your whole body in view.";
    return finding("NO_BODY", `${label(source)} is connected, but sees no body.`, hint);
  }
  if (sending.includes(face) && source.headless && source.kind === "phone" && source.mayDrive("head")) {
    const hint =
      source.dialect === "livelink"
        ? "In Live Link Face, turn on Stream Head Rotation in the settings."
        : "Turn on head rotation in the app.";
    return finding("NO_HEAD_ROTATION", `${label(source)} sends a face, but no head rotation.`, hint);
  }
  const { rate, loss, jitterMs } = source.reading(now);
  const isSettled = now - startedAt > SETTLING_SECONDS;
  if (isSettled && source.kind === "camera" && rate < POOR_CAMERA_RATE) {
    const message = `${quote(source.name)} is tracked fewer than ${POOR_CAMERA_RATE} times a second, so it moves jerkily.`;
    const hint = "Close programs that keep the computer busy, or turn on the browser's graphics acceleration.";
    return finding("POOR_CONNECTION", message, hint);
  }
  if (isSettled && ((loss ?? 0) > POOR_LOSS || jitterMs > POOR_JITTER_MS)) {
    const hint = "Move nearer the router, use 5 GHz Wi-Fi, or let the phone cool down.";
    return finding("POOR_CONNECTION", `Frames from ${label(source)} arrive unevenly, or not at all.`, hint);
  }
  // Every Live Link packet has a time, so one that gives none had a frame rate that is no rate.
  if (
    sending.some(({ stamps, timedByArrival }) => !stamps.usable || (timedByArrival && source.dialect === "livelink"))
  ) {
    const message = `The timestamps of ${label(source)} are unusable, so its frames are timed by their arrival.`;
    const hint =
      "It works, but a stall in the network cannot be undone in a take. Check the sender's timecode setting.";
    return finding("UNUSABLE_TIMESTAMPS", message, hint);
  }
  return null;
}
