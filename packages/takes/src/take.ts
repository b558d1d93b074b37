import { setImmediate } from "node:timers/promises";
import type { Marker, Repair, TakeEdits, TakeInfo } from "@mien/api";
import { DEFAULT_PERFORMER, type Frame, quote, UserError } from "@mien/core";
import { type PerformanceEvent, ShowState } from "@mien/events";
import type { StageChange } from "@mien/settings";
import { type FrameRange, inCaptureOrder } from "./capture-order.ts";
import { type Cue, cuesIn } from "./editing/cues.ts";
import { lastingEvents } from "./editing/lasting-events.ts";
import { NO_EDITS, readEdits } from "./edits.ts";
import type { LinkFault, VoicePiece } from "./format/block.ts";
import { LAYOUT, LAYOUT_CHECKSUM, unpackLayout } from "./format/layout.ts";
import {
  START_CHANNEL,
  type StartMessage,
  startMessageSchema,
  TAKE_VERSION,
  versionSchema,
} from "./format/messages.ts";
import { RowReader } from "./format/row-reader.ts";
import { readMessage, Scanner, type StoredBlock } from "./format/scanner.ts";
import { unpackTable } from "./format/table.ts";
import { unpackVersion1Table, VERSION_1_LAYOUT } from "./format/version-1.ts";

const ROUNDING = 1e-6;
/** More than lies between the last block of a sound take and its index. */
const CLOSING_BYTES = 100;

/** Whatever works through a take lets other work on its thread have a turn this often. */
const LONGEST_TURN_MS = 2;

/** The file alone cannot tell which. A server knows, and says so in the place of this. */
export const UNFINISHED = "It is still being recorded, or was not finished.";

/** A moment of a take as it was recorded, with times from the take's 0. */
export interface TakeBlock {
  end: number;
  /** Whether something unreadable lies between the block before and this one. */
  afterDamage: boolean;
  events: PerformanceEvent[];
  /** As they left the pipeline: unedited, and after a stall not in the order of their times. */
  frames: Frame[];
  voice: VoicePiece[];
  markers: Marker[];
}

/** With `rareEvents`, the captures, ticks and playback may be left out. */
type Table = "events" | "rareEvents" | "frames";

type TakeFields = Omit<Take, "repairs" | "warnings" | "state" | "frames" | "cues" | "stage" | "performer">;

/** A take on disk. It holds no file open between reads, and never writes to it. */
export class Take {
  declare readonly path: string;
  /** Of the format that it was written in. */
  declare readonly version: number;
  declare readonly info: TakeInfo;
  /** The events before its 0, from which a new run of its log starts. */
  declare readonly leadIn: PerformanceEvent[];
  declare readonly edits: TakeEdits;
  /** What is in doubt about its timing, which holds for every take that is made from it too. */
  declare readonly doubts: string[];
  /** What is wrong with this file. */
  declare readonly faults: string[];
  /** How far ahead a reader must look for frames that arrived late. In most takes that is next to nothing. */
  declare readonly lateness: number;
  /** In a recording that has not been put in order: what went wrong on a link. */
  declare readonly link: LinkFault | null;
  /** Every readable block that ends at or after `from`. Tables that are not named stay empty, which saves time. */
  declare readonly blocks: (from?: number, tables?: Table[]) => AsyncGenerator<TakeBlock>;
  /** The repairs of the take that this one was made from, which its stored frames have had. */
  declare readonly inherited: Repair[];

  constructor(fields: TakeFields) {
    Object.assign(this, fields);
  }

  /** All that a new run of its log needs, to give its frames. */
  get repairs(): Repair[] {
    return [...this.inherited, ...this.edits.repairs];
  }

  get warnings(): string[] {
    return [...this.doubts, ...this.faults];
  }

  /** The settings, sources and layers that held at its start, and what was known of those sources. */
  get state(): PerformanceEvent[] {
    const state = new ShowState();
    for (const event of this.leadIn) state.apply(event);
    return [...state.events(), ...this.leadIn.filter(({ type }) => type === "memory")];
  }

  /** The output frames in batches, in the order of their times. The trim is the caller's to apply. */
  frames(range: FrameRange = {}): AsyncGenerator<Frame[]> {
    return inCaptureOrder(this.blocks(range.from, ["frames"]), range, this.lateness);
  }

  /** Each time that a layer was on. */
  async cues(): Promise<Cue[]> {
    return cuesIn(await lastingEvents(this));
  }

  /** Its stage at 0 and after each change, for `stageAt`. A take that was made from a file has none. */
  async stage(): Promise<StageChange[]> {
    const changes = (await lastingEvents(this)).flatMap((event) =>
      event.type === "stage" ? { t: Math.max(0, event.at), state: event.state } : [],
    );
    return changes.filter(({ t }, place) => t !== changes[place + 1]?.t);
  }

  /** Checks that a performer is in the take. Without a name, it is `preferred` if that is there, or else the first. */
  performer(name?: string, preferred = DEFAULT_PERFORMER): string {
    const { performers } = this.info;
    const found = name ?? (performers.includes(preferred) ? preferred : performers[0]);
    if (performers.includes(found)) return found;
    if (performers.length === 0) {
      throw new UserError("TAKE_EMPTY", `${this.path} has no frames.`, { hint: "Pick another take." });
    }
    throw noSuchPerformer(this.path, found, performers);
  }
}

/** Opens a take as it is stored, in a few small reads, whatever its length, and whether it is whole, cut short or damaged. */
export async function openStoredTake(path: string): Promise<Take> {
  const scanner = await Scanner.open(path);
  try {
    const start = await readStart(scanner, path);
    const summaryStart = await scanner.summaryStart();
    const last = await scanner.lastBlock(summaryStart ?? scanner.size);
    const version = start?.version ?? last?.version ?? TAKE_VERSION;
    refuseNewer(version, path);
    const reader = await readerOf(scanner, version, start, last);
    if (!reader) {
      throw new UserError("TAKE_INVALID", `${path} is not a take, or nothing in it is readable.`, {
        hint: "A take is an .mcap file that Mien recorded.",
      });
    }
    const info: TakeInfo = {
      slate: start?.slate ?? "",
      number: start?.number ?? null,
      recordedAt: start?.recordedAt ?? null,
      timeOfDay: start?.timeOfDay ?? 0,
      raw: start?.raw ?? false,
      ...(last?.totals ?? { duration: 0, frameCount: 0, performers: [], voice: false }),
      finished: summaryStart !== null,
      bytes: scanner.size,
    };

    const warnings: string[] = [];
    const state = start && orNull(() => reader.events(start.state, last?.origin ?? 0));
    if (!state) warnings.push("Its beginning is damaged, so its slate and the settings it began with are unknown.");
    if (!info.finished) warnings.push(`${UNFINISHED} The ${info.duration.toFixed(2)} s that it holds can be used.`);
    if (last && summaryStart !== null && summaryStart - last.next > CLOSING_BYTES) {
      warnings.push(`Its end is damaged, so it stops at ${info.duration.toFixed(2)} s.`);
    }
    const edits = await readEdits(path).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      warnings.push(`Its edits are left out: ${error.message}`);
      return NO_EDITS;
    });
    return new Take({
      path,
      version,
      info,
      leadIn: state ?? [],
      edits,
      doubts: start?.warnings ?? [],
      faults: warnings,
      lateness: (last?.lateness ?? 0) + ROUNDING,
      link: last?.link ?? null,
      blocks: (from, tables) => readBlocks({ path, bytes: info.bytes, reader }, from, tables),
      inherited: start?.repairs ?? [],
    });
  } finally {
    await scanner.close();
  }
}

async function* readBlocks(
  { path, bytes, reader }: { path: string; bytes: number; reader: RowReader },
  from = 0,
  tables: Table[] = ["events", "frames"],
): AsyncGenerator<TakeBlock> {
  // A take that is being recorded stays as long as it was when opened, so that every reading of it agrees.
  const scanner = await Scanner.open(path, bytes);
  try {
    const start = await scanner.offsetOfTime(from);
    let busyUntil = performance.now() + LONGEST_TURN_MS;
    let previous = start === 0 ? 0 : null;
    for (let stored = await scanner.nextBlock(start); stored; stored = await scanner.nextBlock(stored.next)) {
      const block = unpackBlock(stored, reader, tables, previous !== null && stored.sequence !== previous + 1);
      if (!block) continue;
      previous = stored.sequence;
      if (performance.now() > busyUntil) {
        await setImmediate();
        busyUntil = performance.now() + LONGEST_TURN_MS;
      }
      if (from <= 0 || block.end >= from) yield block;
    }
  } finally {
    await scanner.close();
  }
}

async function readStart(scanner: Scanner, path: string): Promise<StartMessage | null> {
  const message = await scanner.next(0);
  if (message?.channel !== START_CHANNEL) return null;
  refuseNewer(readMessage(message, versionSchema)?.version ?? TAKE_VERSION, path);
  return readMessage(message, startMessageSchema);
}

function refuseNewer(version: number, path: string): void {
  if (version <= TAKE_VERSION) return;
  throw new UserError("TAKE_TOO_NEW", `${path} is a take of version ${version}; this Mien reads ${TAKE_VERSION}.`, {
    hint: "Update Mien.",
  });
}

/** Null if nothing readable says how the take is laid out. */
async function readerOf(
  scanner: Scanner,
  version: number,
  start: StartMessage | null,
  last: StoredBlock | null,
): Promise<RowReader | null> {
  if (version === 1) return new RowReader(VERSION_1_LAYOUT, unpackVersion1Table);
  const layoutIn = ({ layout }: Pick<StartMessage, "layout">) => layout && orNull(() => unpackLayout(layout));
  let layout = last?.layoutChecksum === LAYOUT_CHECKSUM ? LAYOUT : start && layoutIn(start);
  for (let from = 0; !layout; ) {
    const block = await scanner.nextBlock(from);
    if (!block) return null;
    layout = layoutIn(block);
    from = block.next;
  }
  return new RowReader(layout, unpackTable);
}

function unpackBlock(stored: StoredBlock, reader: RowReader, tables: string[], afterDamage: boolean): TakeBlock | null {
  const { origin } = stored;
  return orNull(() => ({
    end: stored.end - origin,
    afterDamage,
    events: tables.includes("events")
      ? reader.events(stored.events, origin)
      : tables.includes("rareEvents")
        ? reader.rareEvents(stored.events, origin)
        : [],
    frames: tables.includes("frames") ? reader.frames(stored.frames, origin) : [],
    voice: stored.voice.map(({ t, at, ...piece }) => ({
      ...piece,
      t: t - origin,
      ...(at !== undefined && { at: at - origin }),
    })),
    markers: stored.markers.map(({ t, label }) => ({ t: Math.max(0, t - origin), label })),
  }));
}

/** A table that cannot be unpacked counts as damage, which never stops a read. */
function orNull<T>(unpack: () => T): T | null {
  try {
    return unpack();
  } catch {
    return null;
  }
}

export function noSuchPerformer(path: string, name: string, performers: string[]): UserError {
  return new UserError("PERFORMER_NOT_FOUND", `${path} has no performer called ${quote(name)}.`, {
    hint: `It holds ${performers.map(quote).join(", ")}.`,
  });
}
