import {
  createExpression,
  type Expression,
  type Extras,
  type FaceUnit,
  type FaceWeights,
  faceFromWeights,
  UserError,
} from "@mien/core";
import { Download, Trash2, X, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { addCue } from "../cues/cues.ts";
import { UNIT_ROWS, UnitGrid } from "../face/unit-grid.tsx";
import { remembered } from "../remembered.ts";
import { settings } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { labelOf } from "../text.ts";
import { ask } from "../ui/ask.tsx";
import { Button } from "../ui/button.tsx";
import { Chips, Select } from "../ui/choice.tsx";
import { Slider, TextField } from "../ui/inputs.tsx";
import { Fold, Panel, Section } from "../ui/layout.tsx";
import { Warnings } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { defineUndo } from "../ui/undo.ts";
import { preview } from "../viewport/scene.ts";
import { CreditFields } from "./credit-fields.tsx";
import {
  deleteEntry,
  downloadEntry,
  type Entry,
  findEntry,
  libraries,
  readTags,
  renameEntry,
  replaceEntry,
  saveNew,
  shownKind,
} from "./library.ts";

interface Draft {
  expression: Expression;
  /** The file that it was opened from. */
  file: string | null;
  /** How that file was then. */
  opened?: Pick<Entry, "label" | "version" | "builtIn">;
  isChanged: boolean;
}

/** What the composer holds. It is this browser's own until it is saved, and outlives a reload. */
export const openDraft = remembered<Draft | null>("draft", null);

export function compose(fields: Partial<Expression>, entry?: Entry): void {
  openDraft.value = {
    expression: createExpression({ ...settings.value.credits, ...fields }),
    file: entry?.name ?? null,
    opened: entry && { label: entry.label, version: entry.version, builtIn: entry.builtIn },
    isChanged: !entry && fields.face_units !== undefined,
  };
}

function revise(change: Partial<Expression>): void {
  const draft = openDraft.value;
  if (draft) openDraft.value = { ...draft, expression: { ...draft.expression, ...change }, isChanged: true };
}

interface UnitSlidersProps {
  units: FaceWeights;
  /** Moves both sides of a shape together. */
  symmetry: boolean;
  onChange(change: FaceWeights): void;
}

const whole = (value: number): string => String(Math.round(100 * value));

function UnitSliders({ units, symmetry, onChange }: UnitSlidersProps): VNode {
  const set = (changed: FaceUnit[], value: number): void =>
    onChange(Object.fromEntries(changed.map((unit) => [unit, value])));
  return (
    <section aria-label="Face units">
      <UnitGrid
        heading={(region) => {
          const raised = UNIT_ROWS[region].flatMap((row) => row.units).filter((unit) => units[unit]);
          return (
            <>
              {labelOf(region)}
              {raised.length > 0 && (
                <Button label={`Clear ${region}`} look="ghost small" onClick={() => set(raised, 0)}>
                  Clear
                </Button>
              )}
            </>
          );
        }}
        cell={(unit, row) => (
          <Slider
            key={unit}
            bare
            label={unit}
            initial={0}
            format={whole}
            value={units[unit] ?? 0}
            onChange={(value) => set(symmetry && row.isSymmetric ? row.units : [unit], value)}
          />
        )}
      />
    </section>
  );
}

function ExtraSliders({ extras = {} }: { extras?: Extras }): VNode | null {
  const set = (name: string, weight?: number): void => {
    const { [name]: _, ...others } = extras;
    const next = weight === undefined ? others : { ...extras, [name]: weight };
    revise({ extras: Object.keys(next).length > 0 ? next : undefined });
  };
  const offered = (libraries.expression.listing.value.data?.entries ?? []).flatMap(({ own, label, content }) => {
    const [name] = own && own !== "other" && "face_units" in content ? Object.keys(content.extras ?? {}) : [];
    return name === undefined || Object.hasOwn(extras, name) ? [] : [[name, label] as const];
  });
  if (offered.length + Object.keys(extras).length === 0) return null;
  return (
    <Section title="The avatar's own">
      {Object.entries(extras).map(([name, weight]) => (
        <div key={name} class="row extra">
          <Slider label={name} initial={0} value={weight} onChange={(next) => set(name, next)} />
          <Button icon={X} label={`Remove ${name}`} look="ghost small" onClick={() => set(name)} />
        </div>
      ))}
      {offered.length > 0 && (
        <Select
          key={offered.length}
          label="Add one of the avatar's expressions"
          value=""
          options={[["", "Add an expression or shape…"], ...offered]}
          onChange={(name) => set(name, 1)}
        />
      )}
    </Section>
  );
}

const AIDS = [
  ["symmetry", "Symmetry"],
  ["live", "Over my live face"],
] as const;

const aids = remembered<(typeof AIDS)[number][0][]>("composer-aids", ["symmetry"]);

const offerDraftUndo = defineUndo<Draft>("draft", {
  target: () => "the expression in the composer",
  isUnchanged: () => !openDraft.value?.isChanged,
  revert(draft) {
    openDraft.value = draft;
    goTo("Expressions");
  },
});

function leave(draft: Draft): void {
  openDraft.value = null;
  if (draft.isChanged)
    offerDraftUndo(`Discarded your changes to ${draft.expression.name || "a new expression"}`, draft);
}

async function write({ expression, file, opened }: Draft): Promise<Entry> {
  const label = expression.name.trim();
  if (label === "")
    throw new UserError("NAME_MISSING", "The expression has no name.", { hint: "Type one at the top." });
  const isRenamed = opened !== undefined && label !== opened.label;
  if (file === null || (isRenamed && opened.builtIn)) return saveNew("expression", expression);
  const entry = await replaceEntry("expression", { name: file, version: opened?.version }, expression);
  return isRenamed ? renameEntry("expression", file, label) : entry;
}

async function save(draft: Draft): Promise<Entry> {
  const entry = await write(draft);
  openDraft.value = null;
  shownKind.value = "expression";
  announce(`Saved ${entry.label}`, { label: "Make a cue", run: () => addCue("expression", entry) });
  return entry;
}

function FileActions({ entry, draft }: { entry: Entry; draft: Draft }): VNode {
  const makeCue = async (): Promise<void> => {
    if (!draft.isChanged) return addCue("expression", entry);
    const text = "A cue shows the saved file, and you have changed this face since.";
    await ask({ title: "Save your changes first?", text, action: "Save and make a cue", look: "primary" });
    await addCue("expression", await save(draft));
  };
  const remove = async (): Promise<void> => {
    await deleteEntry("expression", entry);
    leave(draft);
  };
  return (
    <>
      <Button icon={Zap} label="Make a cue of it" look="ghost" onClick={makeCue} />
      <Button
        icon={Download}
        label="Download the saved file"
        look="ghost"
        onClick={() => downloadEntry("expression", entry.name)}
      />
      {!entry.builtIn && <Button icon={Trash2} label="Delete" look="ghost" onClick={remove} />}
    </>
  );
}

export function Composer({ draft }: { draft: Draft }): VNode {
  const { expression, file } = draft;
  const entry = file === null ? undefined : findEntry("expression", file);
  const overLive = aids.value.includes("live");
  useEffect(() => {
    preview.value = { face: faceFromWeights(expression.face_units), extras: expression.extras, overLive };
  }, [expression.face_units, expression.extras, overLive]);
  useEffect(() => () => (preview.value = null), []);

  const footer = (
    <>
      {file !== null && (
        <Button look="wide" onClick={() => save({ ...draft, file: null })}>
          Save as a copy
        </Button>
      )}
      <Button look="wide primary" onClick={() => save(draft)}>
        Save
      </Button>
    </>
  );
  return (
    <Panel
      title={file === null ? "New expression" : "Edit expression"}
      actions={entry && <FileActions draft={draft} entry={entry} />}
      onBack={() => leave(draft)}
      footer={footer}
    >
      <div class="stack">
        {entry && <Warnings messages={entry.warnings} />}
        <TextField eager label="Name" value={expression.name} onChange={(name) => revise({ name })} />
        <TextField
          label="Tags"
          placeholder="happy, subtle"
          value={expression.tags.join(", ")}
          onChange={(text) => revise({ tags: readTags(text) })}
        />
        <Fold title="Description and credits">
          <TextField
            eager
            multiline
            label="Description"
            value={expression.description}
            onChange={(description) => revise({ description })}
          />
          <CreditFields eager credits={expression} onChange={revise} />
        </Fold>
        <Chips label="Aids" options={AIDS} chosen={aids.value} onChange={(next) => (aids.value = next)} />
      </div>
      <ExtraSliders extras={expression.extras} />
      <UnitSliders
        units={expression.face_units}
        symmetry={aids.value.includes("symmetry")}
        onChange={(change) => revise({ face_units: { ...openDraft.value?.expression.face_units, ...change } })}
      />
    </Panel>
  );
}
