import { Eye } from "lucide-preact";
import type { VNode } from "preact";
import { isWarning, silences } from "../connect/diagnoses.ts";
import { link } from "../server/live.ts";
import { chosenPerformer, hasLiveSource, performerName, performerNames, view, viewers } from "../server/state.ts";
import { RecordControls } from "../takes/recording.tsx";
import { count } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { named, Select } from "../ui/choice.tsx";
import { goTo, goToStage } from "./navigation.ts";

const connection = view(({ sources, diagnoses }): { tone: string; text: string; detail?: string } => {
  const stopped = silences.value.length;
  if (stopped > 0) return { tone: "warning", text: `${count(stopped, "source")} stopped` };
  const live = sources.filter(({ state, performer }) => state === "live" && performer === performerName.value);
  if (live.length === 0) {
    if (sources.some(({ state }) => state === "waiting")) return { tone: "warning", text: "A phone is waiting" };
    return { tone: "", text: hasLiveSource.value ? `Nothing drives ${performerName.value}` : "No camera or phone" };
  }
  const tone = diagnoses.filter(isWarning).some(({ source }) => live.some(({ id }) => id === source))
    ? "warning"
    : "success";
  if (live.length > 1) return { tone, text: count(live.length, "source") };
  return { tone, text: live[0].name, detail: `${Math.round(live[0].rate)} fps` };
});

function ConnectionPill(): VNode {
  const { tone, text, detail } = link.value === "lost" ? { tone: "error", text: "Offline" } : connection.value;
  return (
    <button
      type="button"
      class="button ghost connection"
      title="Open Connect"
      aria-label={`${text}. Open Connect`}
      onClick={() => goTo("Connect")}
    >
      <span class={`dot ${tone}`} />
      <span class="clipped">{text}</span>
      {detail && <span class="figure wide-only">{detail}</span>}
    </button>
  );
}

export function TopBar(): VNode {
  return (
    <header class="row top-bar">
      <span class="row brand">
        <span class="logo" />
        <span class="wide-only">Mien</span>
      </span>
      {performerNames.value.length > 1 && (
        <Select
          label="Performer"
          value={performerName.value}
          options={named(performerNames.value)}
          onChange={(name) => (chosenPerformer.value = name)}
        />
      )}
      <ConnectionPill />
      <Button icon={Eye} look="ghost wide-only audience" onClick={() => goToStage("output")}>
        {count(viewers.value, "viewer")}
      </Button>
      <RecordControls />
    </header>
  );
}
