import type { Frame } from "@mien/core";
import type { FrameRange } from "../capture-order.ts";
import { Take } from "../take.ts";
import { withCueEdits } from "./cue-frames.ts";
import { type Cue, type EditedCues, editCues, replaceCues } from "./cues.ts";
import { withRepairs } from "./repairs.ts";

/** The take as its repairs and cue edits make it. Every reader gets it from `openTake`, and so sees the same. */
export async function withEdits(take: Take): Promise<Take> {
  const { cues, repairs } = take.edits;
  if (cues.length + repairs.length === 0) return take;
  return new EditedTake(take, cues.length > 0 ? editCues(await take.cues(), cues) : null);
}

class EditedTake extends Take {
  constructor(
    private readonly recorded: Take,
    private readonly edited: EditedCues | null,
  ) {
    const events = edited?.events ?? new Map();
    super({
      ...recorded,
      leadIn: replaceCues(events)(recorded.leadIn, 0),
      async *blocks(from = 0, tables) {
        const change = replaceCues(events, from);
        const hasEvents = tables?.some((table) => table !== "frames") ?? true;
        for await (const block of recorded.blocks(from, tables)) {
          yield hasEvents ? { ...block, events: change(block.events, block.end) } : block;
        }
      },
    });
  }

  override frames(range: FrameRange = {}): AsyncGenerator<Frame[]> {
    const { recorded, edited } = this;
    const read = (wider: FrameRange) => (edited ? withCueEdits(recorded, edited, wider) : recorded.frames(wider));
    return withRepairs(read, this.edits.repairs, range);
  }

  override async cues(): Promise<Cue[]> {
    return this.edited?.cues ?? this.recorded.cues();
  }
}
