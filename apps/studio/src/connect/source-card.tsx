import type { SourceDiagnosis, SourceState, SourceStatus } from "@mien/api";
import { quote } from "@mien/core";
import { DIALECT_NAMES } from "@mien/dialects";
import type { KnownSource } from "@mien/settings";
import { Ban, Trash2, UserPlus } from "lucide-preact";
import type { VNode } from "preact";
import { api, call, type Input } from "../server/api.ts";
import { amendSettings, fetchSettings } from "../server/changes.ts";
import { isSending, performerNames, settings } from "../server/state.ts";
import { freeName, labelOf, percent } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { named, Select, Switch } from "../ui/choice.tsx";
import { Errors } from "../ui/errors.tsx";
import { Field } from "../ui/inputs.tsx";
import { Figures, Fold, TwoLines } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { defineUndo } from "../ui/undo.ts";
import { isWarning } from "./diagnoses.ts";

const TONES: Record<SourceState, string> = {
  live: "success",
  standby: "accent",
  waiting: "warning",
  silent: "",
  ignored: "",
};

const sourceApi = api.sources[":id"];

const accept = (id: string, performer?: string): Promise<unknown> =>
  call(sourceApi.accept.$post, { param: { id }, json: { performer } });

const ignore = (id: string): Promise<unknown> => call(sourceApi.ignore.$post, { param: { id } });

const offerIgnoreUndo = defineUndo<{ id: string; name: string }>("ignored source", {
  target: ({ name }) => `the source ${name}`,
  async isUnchanged({ id }) {
    const { sources } = await call(api.sources.$get);
    return sources.some((now) => now.id === id && now.state === "ignored" && !now.performerRemoved);
  },
  revert: ({ id }) => accept(id),
});

async function ignoreAccepted({ id, name }: SourceStatus): Promise<void> {
  await ignore(id);
  offerIgnoreUndo(`Ignored ${name}`, { id, name });
}

const offerForgetUndo = defineUndo<{ name: string; entry: KnownSource }>("forgotten source", {
  target: ({ name }) => `the source ${name}`,
  isUnchanged: async ({ entry }) => !(await fetchSettings()).sources.known.some(({ id }) => id === entry.id),
  revert: ({ entry }) => amendSettings(({ sources }) => ({ sources: { known: [...sources.known, entry] } })),
});

/** One that has no settings only leaves the list, so there is nothing to undo. */
async function forget({ id, name }: SourceStatus): Promise<void> {
  const entry = settings.value.sources.known.find((known) => known.id === id);
  await call(sourceApi.$delete, { param: { id } });
  if (entry) offerForgetUndo(`Forgot ${name}`, { name, entry });
}

export function AdmitButtons({ id }: { id: string }): VNode {
  return (
    <>
      <Button look="primary" onClick={() => accept(id)}>
        Accept
      </Button>
      <Button onClick={() => ignore(id)}>Ignore</Button>
    </>
  );
}

function Signal({ source: { kind, rate, jitterMs, loss, tracking, tracks } }: { source: SourceStatus }): VNode {
  const hands = tracks.some((part) => part.startsWith("hand_")) ? ["hands"] : [];
  const tracked = [...(["face", "body"] as const).filter((part) => tracking[part] === "live"), ...hands].join(", ");
  const figures = {
    Rate: `${Math.round(rate)} fps`,
    ...(kind === "phone" && { Jitter: `${jitterMs.toFixed(1)} ms`, Loss: loss === null ? "–" : percent(loss) }),
    Tracks: labelOf(tracked || "nothing"),
  };
  return <Figures figures={figures} />;
}

/** Assigning a source again puts it before an equal, but not before a better kind or a choice of parts. */
function Assignment({ source, canTakeOver }: { source: SourceStatus; canTakeOver: boolean }): VNode {
  const change = (json: Input<typeof sourceApi.$patch>["json"]): Promise<unknown> =>
    call(sourceApi.$patch, { param: { id: source.id }, json });
  const names = [...new Set([...performerNames.value, source.performer])];
  return (
    <Fold title="Performer and sides" open={names.length > 1 || canTakeOver}>
      <Field caption="Performer">
        <Select
          label="Performer of this source"
          value={source.performer}
          options={named(names)}
          onChange={(performer) => change({ performer })}
        />
        <Button
          icon={UserPlus}
          label="Give it to a new performer"
          look="ghost"
          onClick={() => change({ performer: freeName("guest", names) })}
        />
        {canTakeOver && <Button onClick={() => change({ performer: source.performer })}>Take over</Button>}
      </Field>
      {source.kind !== "voice" && (
        <Switch
          label="Swap left and right"
          checked={source.swapSides}
          onChange={(swapSides) => change({ swapSides })}
        />
      )}
    </Fold>
  );
}

function PerformerRemoved({ source: { id, performer } }: { source: SourceStatus }): VNode {
  const problem = {
    message: `It is ignored, because its performer ${quote(performer)} was removed.`,
    hint: "It carries on if you undo that, or restore them from the trash in Takes.",
  };
  return (
    <Note tone="info" problem={problem}>
      {performerNames.value.map((name) => (
        <Button key={name} look="small" onClick={() => accept(id, name)}>
          Give it to {name}
        </Button>
      ))}
    </Note>
  );
}

export function SourceCard({ source, diagnosis }: { source: SourceStatus; diagnosis?: SourceDiagnosis }): VNode {
  const { id, name, state, dialect, address, lastProblem, performerRemoved } = source;
  const isPlain = name === DIALECT_NAMES[dialect] || source.kind === "camera";
  const origin = [isPlain ? null : DIALECT_NAMES[dialect], address ?? "Not heard yet"];
  const isAdmitted = state !== "waiting" && state !== "ignored";
  return (
    <article class={`card stack source ${state}`} aria-label={name}>
      <Errors>
        <header class="row">
          <TwoLines title={name} detail={origin.filter(Boolean).join(" · ")} />
          <span class={`tag ${TONES[state]}`}>{labelOf(state)}</span>
          {isSending(source) && (
            <Button icon={Ban} label={`Ignore ${name}`} look="ghost small" onClick={() => ignoreAccepted(source)} />
          )}
          {(state === "silent" || state === "ignored") && (
            <Button icon={Trash2} label={`Forget ${name}`} look="ghost small" onClick={() => forget(source)} />
          )}
        </header>
        {isSending(source) && <Signal source={source} />}
        {isAdmitted && diagnosis && <Note tone={isWarning(diagnosis) ? "warning" : "info"} problem={diagnosis} />}
        {diagnosis?.code === "UNREADABLE_PACKETS" && <p class="muted">{lastProblem?.message}</p>}
        {isAdmitted && <Assignment source={source} canTakeOver={diagnosis?.code === "PERFORMER_TAKEN"} />}
        {state === "waiting" && (
          <div class="row">
            <span class="muted grow">Is this your phone?</span>
            <AdmitButtons id={id} />
          </div>
        )}
        {performerRemoved && <PerformerRemoved source={source} />}
        {state === "ignored" && !performerRemoved && <Button onClick={() => accept(id)}>Accept after all</Button>}
      </Errors>
    </article>
  );
}
