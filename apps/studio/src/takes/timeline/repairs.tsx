import type { FramePart, Repair, Span, TakeDetails } from "@mien/api";
import { FACE_REGIONS } from "@mien/core";
import { Bandage, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { clock, count } from "../../text.ts";
import { Button } from "../../ui/button.tsx";
import { Chips } from "../../ui/choice.tsx";
import { labelOfPart } from "../../ui/parts.ts";
import { isSame } from "../../ui/undo.ts";
import { editTake, without } from "../edits.ts";
import { playhead, seek } from "../review.ts";
import { trackOf } from "../takes.tsx";
import { Bar } from "./bar.tsx";
import { overlaps, spanAround } from "./scale.ts";
import { SelectionRow, selection } from "./selection.tsx";

const NEW_REPAIR_SECONDS = 0.2;
const PARTS: FramePart[] = ["face", ...FACE_REGIONS, "head", "body", "hands"];

const partsOf = ({ parts }: Repair): string => parts.map(labelOfPart).join(", ").toLowerCase();
const ofTrack = (take: TakeDetails, repairs: Repair[]): Repair[] =>
  repairs.filter(({ performer }) => performer === trackOf(take));

const propose = (proposal: Repair): unknown => (selection.value = { proposal });

async function addRepairs({ name }: TakeDetails, added: Repair[]): Promise<void> {
  const message = `Repaired ${added.length > 1 ? count(added.length, "span") : `the span at ${clock(added[0].from, 2)}`}`;
  await editTake(name, message, ({ edits }) => ({ repairs: [...edits.repairs, ...added] }));
  selection.value = {};
}

async function changeRepair({ name }: TakeDetails, repair: Repair, change: Partial<Repair>): Promise<void> {
  const changed = { ...repair, ...change };
  await editTake(name, `Changed the repair at ${clock(repair.from, 2)}`, ({ edits }) => ({
    repairs: edits.repairs.map((each) => (isSame(each, repair) ? changed : each)),
  }));
  selection.value = { repair: changed };
}

async function removeRepair({ name }: TakeDetails, repair: Repair): Promise<void> {
  await editTake(name, `Removed the repair at ${clock(repair.from, 2)}`, ({ edits }) => ({
    repairs: without(edits.repairs, [repair]),
  }));
  selection.value = {};
}

export function RepairButtons({ take }: { take: TakeDetails }): VNode {
  const glitches = ofTrack(take, take.glitches);
  const proposeHere = (): unknown => {
    const span = spanAround(playhead.value, NEW_REPAIR_SECONDS, take.duration);
    return propose({ ...span, performer: trackOf(take), parts: ["face"] });
  };
  return (
    <>
      <Button icon={Bandage} look="ghost small" onClick={proposeHere}>
        Repair here
      </Button>
      {glitches.length > 0 && (
        <Button look="ghost small glitch-count" onClick={() => addRepairs(take, glitches)}>
          Repair {glitches.length > 1 ? `${glitches.length} glitches` : "the glitch"}
        </Button>
      )}
    </>
  );
}

export function RepairLane({ take, shown }: { take: TakeDetails; shown: Span }): VNode | null {
  const { proposal } = selection.value;
  const [repairs, glitches] = [ofTrack(take, take.edits.repairs), ofTrack(take, take.glitches)];
  if (repairs.length + glitches.length === 0 && !proposal) return null;
  const proposals = proposal ? [...without(glitches, [proposal]), proposal] : glitches;
  const bar = (repair: Repair) => ({
    span: { from: repair.from, until: repair.until },
    shown,
    duration: take.duration,
  });
  return (
    <div class="lane bar-lane" data-name="Repairs">
      {repairs.map(
        (repair, index) =>
          overlaps(repair, shown) && (
            <Bar
              key={index}
              {...bar(repair)}
              label={`Repair of ${partsOf(repair)}`}
              look="repair"
              isSelected={isSame(selection.value.repair, repair)}
              onSelect={() => (selection.value = { repair })}
              onChange={(span) => changeRepair(take, repair, span)}
              onRemove={() => removeRepair(take, repair)}
            />
          ),
      )}
      {proposals
        .filter((repair) => overlaps(repair, shown))
        .map((repair) => (
          <Bar
            key={repair === proposal ? "proposal" : JSON.stringify(repair)}
            {...bar(repair)}
            label={repair === proposal ? "Span to repair" : `Glitch of ${partsOf(repair)}`}
            look="glitch"
            isSelected={repair === proposal}
            onSelect={() => {
              propose(repair);
              seek(take, (repair.from + repair.until) / 2);
            }}
            onChange={(span) => propose({ ...repair, ...span })}
            onRemove={() => (selection.value = {})}
          />
        ))}
    </div>
  );
}

export function SelectedRepair({ take }: { take: TakeDetails }): VNode | null {
  const { proposal } = selection.value;
  const repair = proposal ?? take.edits.repairs.find((each) => isSame(each, selection.value.repair));
  if (!repair) return null;
  const change = (next: Partial<Repair>): unknown =>
    proposal ? propose({ ...proposal, ...next }) : changeRepair(take, repair, next);
  const options = [...new Set([...PARTS, ...repair.parts])].map((part) => [part, labelOfPart(part)] as const);
  return (
    <>
      <SelectionRow title={proposal ? "Span to repair" : "Repair"} span={repair} onChange={change}>
        {proposal ? (
          <Button look="primary" disabled={repair.parts.length === 0} onClick={() => addRepairs(take, [repair])}>
            Repair
          </Button>
        ) : (
          <Button icon={Trash2} label="Remove the repair" look="ghost" onClick={() => removeRepair(take, repair)} />
        )}
      </SelectionRow>
      <Chips label="Parts to repair" options={options} chosen={repair.parts} onChange={(parts) => change({ parts })} />
    </>
  );
}
