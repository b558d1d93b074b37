import type { PerformanceEvent } from "@mien/events";
import { Memories, perform } from "@mien/pipeline";
import { Subject } from "rxjs";
import type { Take, TakeBlock } from "./take.ts";

/** A take's log, with what the show had learnt by `time` put in there, so that a copy can leave out the captures before it. */
export async function* logWithMemoriesAt(take: Take, time: number): AsyncGenerator<TakeBlock> {
  const memories = new Memories();
  const past = new Subject<PerformanceEvent>();
  const learning = past.pipe(perform({ raw: take.info.raw, memories })).subscribe();
  for (const event of take.leadIn) past.next(event);
  for await (const block of take.blocks(0, ["events"])) {
    const events = block.events.flatMap((event) => {
      if (learning.closed) return event;
      if (event.at < time) {
        past.next(event);
        return event;
      }
      const learnt = memories.events(time);
      learning.unsubscribe();
      return [...learnt, event];
    });
    yield { ...block, events };
  }
}
