import { Zap } from "lucide-preact";
import type { VNode } from "preact";
import { CueButton } from "../cues/cue-button.tsx";
import { Errors } from "../ui/errors.tsx";
import { Gate } from "../ui/gate.tsx";
import { Empty } from "../ui/layout.tsx";
import { spell } from "../words.ts";
import { cues, learn, link } from "./cue-list.ts";

/** The button page for a second phone. */
export function Remote(): VNode {
  if (link.value !== "open" || !cues.value) {
    const state = link.value === "open" ? "connecting" : link.value;
    return <Gate state={state} advice="Scan the code under Cues in the studio again." />;
  }
  return (
    <main class="remote stack">
      <header class="row">
        <span class="logo" />
        <h1 class="grow">Cues</h1>
        <span class="tag success">Connected</span>
      </header>
      <Errors>
        {cues.value.length === 0 && (
          <Empty icon={Zap} title="No cues yet" hint="Make one in the studio, and it appears here." />
        )}
        <div class="pads">
          {cues.value.map((cue) => (
            <CueButton key={cue.name} cue={cue} look="pad" onState={learn}>
              <strong>{cue.name}</strong>
              <small>{[spell(cue.behaviour), cue.group].filter(Boolean).join(" · ")}</small>
            </CueButton>
          ))}
        </div>
      </Errors>
    </main>
  );
}
