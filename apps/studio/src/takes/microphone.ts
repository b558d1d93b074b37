import { VOICE_RATE } from "@mien/api";
import { UserError } from "@mien/core";
import { signal } from "@preact/signals";
import { wasOnBeforeReload } from "../remembered.ts";
import { urlOf } from "../server/api.ts";
import { showNotice } from "../ui/toasts.ts";
import workletUrl from "./voice-worklet.ts?worker&url";

const REPLACED = 4000;
const RETRY_MS = 1000;
const RESUME_MS = 5000;
const BYTES_A_SECOND = 2 * VOICE_RATE;
/** The server takes this much sound late on a socket that stalled, and this much at the start of a new one. */
const BACKLOG_SECONDS = { stalled: 120, reopened: 9 };

/** Set while this page sends its microphone. */
export const microphone = signal<AbortController | null>(null);
/** The loudest of the latest samples, 0..1. */
export const loudness = signal(0);

function openDevice(): Promise<MediaStream> {
  if (!navigator.mediaDevices) {
    throw new UserError("MICROPHONE_UNAVAILABLE", "Browsers give no microphone to a page at this address.", {
      hint: "Open the studio on the computer that runs Mien, or over HTTPS.",
    });
  }
  // A performance is recorded as it sounds, without what browsers do to a call.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  return navigator.mediaDevices.getUserMedia({ audio }).catch((cause) => {
    throw new UserError("MICROPHONE_UNAVAILABLE", "The microphone could not be opened.", {
      hint: "Plug one in, and allow it for this page in the browser's address bar.",
      cause,
    });
  });
}

function lose(session: AbortController, message: string): void {
  showNotice({ level: "warning", code: "MICROPHONE_LOST", message, hint: "This page no longer records voice." });
  session.abort();
}

function sendSamples(port: MessagePort, latency: number, session: AbortController): void {
  const unsent: Int16Array<ArrayBuffer>[] = [];
  let socket: WebSocket;
  const open = (): void => {
    if (session.signal.aborted) return;
    socket = new WebSocket(urlOf("/voice", "ws", { latency: String(latency) }));
    socket.onclose = ({ code }) => {
      if (code === REPLACED) lose(session, "Another studio took over the microphone.");
      else setTimeout(open, RETRY_MS);
    };
  };
  open();
  session.signal.onabort = () => socket.close();
  port.onmessage = ({ data }: MessageEvent<Int16Array<ArrayBuffer>>) => {
    loudness.value = data.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) / 32767;
    unsent.push(data);
    if (unsent.length * data.length > BACKLOG_SECONDS.reopened * VOICE_RATE) unsent.shift();
    if (socket.readyState !== socket.OPEN) return;
    for (const samples of unsent.splice(0)) socket.send(samples);
    if (socket.bufferedAmount < BACKLOG_SECONDS.stalled * BYTES_A_SECOND) return;
    // The server times sound by counting it, so what follows a hole needs a socket of its own.
    socket.close();
    const message = "Your voice has not reached Mien for two minutes, so some of it is lost.";
    showNotice({ level: "warning", code: "VOICE_STALLED", message, hint: "Check the network. This page tries again." });
  };
}

async function startMicrophone(): Promise<void> {
  const stream = await openDevice();
  const [track] = stream.getAudioTracks();
  const context = new AudioContext({ sampleRate: VOICE_RATE });
  const session = new AbortController();
  session.signal.addEventListener("abort", () => {
    track.stop();
    void context.close();
    microphone.value = null;
  });
  track.onended = () => lose(session, "The microphone was unplugged.");
  try {
    await context.audioWorklet.addModule(workletUrl);
    const worklet = new AudioWorkletNode(context, "voice", { channelCount: 1, channelCountMode: "explicit" });
    context.createMediaStreamSource(stream).connect(worklet).connect(context.destination);
    // A browser may hold back the sound of a page that nobody has touched, and then never answers.
    await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, RESUME_MS))]);
    if (context.state !== "running") {
      throw new UserError("MICROPHONE_UNAVAILABLE", "The browser did not start the microphone.", {
        hint: "Try again.",
      });
    }
    const { latency = 0 } = track.getSettings() as { latency?: number };
    sendSamples(worklet.port, latency, session);
    microphone.value = session;
  } catch (error) {
    session.abort();
    throw error;
  }
}

/** A microphone that is on is sent all the time, so that "keep the last minute" has voice too. */
export async function toggleMicrophone(): Promise<void> {
  if (microphone.value) microphone.value.abort();
  else await startMicrophone();
}

/** Has a microphone that was on carry on after a reload, or says that it cannot. */
export function keepMicrophoneOverReloads(): void {
  if (!wasOnBeforeReload("microphone", () => microphone.value !== null)) return;
  const message = "The reload switched the microphone off, so your voice is not recorded.";
  const hint = "Click the microphone in the top bar.";
  startMicrophone().catch(() => showNotice({ level: "error", code: "MICROPHONE_LOST", message, hint }));
}
