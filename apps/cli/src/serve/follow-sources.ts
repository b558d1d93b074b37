import type { Status } from "@mien/api";
import { oneLine } from "@mien/core";
import type { MienServer } from "@mien/server";
import { printProblem } from "../terminal.ts";

const LOOK_MS = 1000;
/** Someone who has just started is still reading what to type into the phone. */
const PATIENCE_SECONDS = 20;
/** A link that hovers at a threshold must not fill the terminal. */
const REPEAT_SECONDS = 30;

/** What is worth a line now, by a key that stays the same while it lasts. */
function newsIn({ sources, diagnoses, performers }: Status, awaitsPhone: boolean): Map<string, string> {
  const news = new Map<string, string>();
  for (const { id, name, address, performer, state } of sources) {
    if (state === "live") news.set(`live ${id}`, `${name} at ${address} is driving ${performer}.`);
  }
  for (const { code, source, message, hint } of diagnoses) {
    // A busy port was announced at the start.
    if (code === "PORT_UNAVAILABLE" || (code === "NO_PACKETS" && !awaitsPhone)) continue;
    if (code !== "SENDER_WAITING") news.set(`${code} ${source}`, `${message} ${hint}`);
    // A terminal is asked instead.
    else if (!process.stdin.isTTY)
      news.set(`${code} ${source}`, `${message} ${hint} Use the studio, or POST /api/sources/${source}/accept.`);
  }
  for (const { name, avatar, diagnosis } of performers) {
    if (diagnosis) news.set(`${name} ${avatar.hash}`, `${diagnosis.message} ${diagnosis.hint}`);
  }
  return news;
}

/** Tells the terminal when a source goes live or something is wrong, and asks about senders that wait. */
export function followSources(server: MienServer): void {
  const lastSeen = new Map<string, number>();
  let seconds = 0;
  // Whoever has stopped their camera has no phone to look for.
  let hasBeenLive = false;
  let asking: { id: string; stop(): void } | null = null;

  setInterval(() => {
    seconds += LOOK_MS / 1000;
    const status = server.status();
    for (const [key, seen] of lastSeen) if (seconds - seen > REPEAT_SECONDS) lastSeen.delete(key);
    hasBeenLive ||= status.sources.some(({ state }) => state === "live");
    for (const [key, line] of newsIn(status, seconds >= PATIENCE_SECONDS && !hasBeenLive)) {
      if (!lastSeen.has(key)) console.error(oneLine(line));
      lastSeen.set(key, seconds);
    }

    const waiting = status.sources.find(({ state }) => state === "waiting");
    if (asking?.id === waiting?.id || !process.stdin.isTTY) return;
    asking?.stop();
    asking = null;
    if (!waiting) return;
    const answer = (yes: boolean): void =>
      void server
        .call("POST", `/sources/${encodeURIComponent(waiting.id)}/${yes ? "accept" : "ignore"}`)
        .then(() =>
          console.error(yes ? "Accepted, and remembered." : "Ignored. You can accept it later in the studio."),
        )
        .catch(printProblem);
    const question = `${waiting.name} at ${waiting.address} wants to send. Is it your phone?`;
    asking = { id: waiting.id, stop: askYesOrNo(question, answer) };
  }, LOOK_MS).unref();
}

/** Waits for one key, and returns the function that withdraws the question. */
function askYesOrNo(question: string, answer: (yes: boolean) => void): () => void {
  const { stdin } = process;
  const stop = (): void => void stdin.off("data", onKey).setRawMode(false).pause();
  const onKey = (data: Buffer): void => {
    const key = data.toString().trim().toLowerCase();
    if (!["y", "n", "\u0003"].includes(key)) return;
    stop();
    // In raw mode Ctrl-C is only a key.
    if (key === "\u0003") process.emit("SIGINT", "SIGINT");
    else answer(key === "y");
  };
  console.error(oneLine(`${question} Press y or n.`));
  stdin.setRawMode(true).on("data", onKey).resume();
  return stop;
}
