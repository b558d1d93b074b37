import type { Marker, TakeDetails } from "@mien/protocol";
import { Flag, X } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../ui/button.tsx";
import { TextInput } from "../ui/inputs.tsx";
import { Section } from "../ui/layout.tsx";
import { offerUndo } from "../ui/toasts.ts";
import { clock } from "../words.ts";
import { playhead, seek } from "./playback.ts";
import { editTake, markersOf } from "./takes.ts";

export function MarkerSection({ take }: { take: TakeDetails }): VNode {
  const markers = markersOf(take);
  const save = (next: Marker[]): Promise<unknown> => editTake(take.name, { markers: next });
  const remove = async (index: number): Promise<void> => {
    await save(markers.toSpliced(index, 1));
    offerUndo("Removed the marker", () => save(markers));
  };
  const add = (
    <Button icon={Flag} look="ghost small" onClick={() => save([...markers, { t: playhead.value, label: "" }])}>
      Mark here
    </Button>
  );
  return (
    <Section title="Markers" actions={add}>
      {markers.map(({ t, label }, index) => (
        <div key={`${index} ${t}`} class="row">
          <Button look="figure" label={`Go to ${clock(t, 2)}`} onClick={() => seek(take, t)}>
            {clock(t, 2)}
          </Button>
          <TextInput
            label="Marker label"
            placeholder="Label"
            value={label}
            onChange={(text) => save(markers.with(index, { t, label: text }))}
          />
          <Button icon={X} label="Remove the marker" look="ghost" onClick={() => remove(index)} />
        </div>
      ))}
    </Section>
  );
}
