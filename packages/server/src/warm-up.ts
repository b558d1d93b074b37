import { setTimeout as sleep } from "node:timers/promises";
import { demoFrame } from "@mien/character";
import { DEFAULT_PERFORMER } from "@mien/core";
import { parseSocketMessage, SourceRegistry } from "@mien/ingest";
import { DEFAULT_LAYER_OPTIONS, readIngestMessage, writeIngestMessage } from "@mien/protocol";
import { NEVER } from "rxjs";
import { Show } from "./show.ts";
import { FanOut } from "./stream/fan-out.ts";

const FRAMES = 6000;
const FRAMES_A_TURN = 10;
const DISTINCT_FRAMES = 120;

function demoPacket(index: number): Buffer {
  const { face, head } = demoFrame(index / 10);
  const frame = { t: 0, tracked: true, units: face, head, headPosition: null };
  return Buffer.from(JSON.stringify(writeIngestMessage({ type: "face", frame })));
}

/**
 * Runs the path from packet to stream on a show that nobody sees, in short turns. At 60 Hz the compiler would take
 * minutes to reach all of it, and each piece that it reached would hold up a live frame.
 */
export async function warmUp(): Promise<void> {
  let at = 0;
  const show = new Show({ raw: false, onError: () => {} });
  const fanOut = new FanOut({ frames: show.frames, stage: NEVER });
  fanOut.records.subscribe();
  const registry = new SourceRegistry({ now: () => at, log: (event) => show.log(Object.assign(event, { at })) });
  const source = registry.open("websocket:warm-up", "websocket", "127.0.0.1");
  const layer = { kind: "face", name: "warm-up", units: { jawOpen: 0.1 }, ...DEFAULT_LAYER_OPTIONS } as const;
  show.log({ type: "layer", performer: DEFAULT_PERFORMER, layer, at });

  const packets: Buffer[] = [];
  for (let index = 0; index < FRAMES; index++) {
    if (index % FRAMES_A_TURN === 0) await sleep(1, null, { ref: false });
    if (index < DISTINCT_FRAMES) packets.push(demoPacket(index));
    at = index / 60;
    const reading = readIngestMessage(parseSocketMessage(packets[index % DISTINCT_FRAMES], false));
    if (source && reading.type === "face" && registry.admit(source)) {
      reading.frame.t = at;
      registry.deliver(source, reading);
    }
    show.log({ type: "tick", at });
  }
  fanOut.close();
  show.close();
}
