import { FACE_UNITS, JOINT_IDS } from "@mien/core";
import { type AvatarMapping, type BoneId, FACE_BONES } from "@mien/retarget";
import { Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../server/api.ts";
import { amend, inOrder, ownRoute } from "../server/changes.ts";
import { Button } from "../ui/button.tsx";
import { named, type Options, Segmented, Select } from "../ui/choice.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field, SearchInput } from "../ui/inputs.tsx";
import { Slider } from "../ui/slider.tsx";
import { matches } from "../words.ts";
import type { Outfit } from "./avatars.ts";

const TABS = [
  ["face", "Face"],
  ["bones", "Bones"],
  ["stance", "Stance"],
] as const;

const BONES = [...JOINT_IDS.filter((id) => id !== "root"), ...FACE_BONES] as BoneId[];
const FACINGS: Options<string> = [["", "As found"], ...named(["+Z", "-Z", "+X", "-X"])];

/** Undefined leaves it to the guess, and null leaves it out. */
type Target = string | Record<string, number> | null | undefined;

interface RowProps {
  id: string;
  target: Target;
  /** What it moves now. */
  found: string | undefined;
  names: string[];
  onChange(target: Target): unknown;
}

// Each option's value is the target as JSON, so no name in a model can be mistaken for a special one.
const encode = (target: Target): string => JSON.stringify(target) ?? "";

function MappingRow({ id, target, found, names, onChange }: RowProps): VNode {
  const options = new Map([
    ["", target === undefined ? `Found: ${found ?? "nothing"}` : "Let Mien find it"],
    ["null", "Leave it out"],
    ...(target
      ? [[encode(target), typeof target === "string" ? target : Object.keys(target).join(" + ")] as const]
      : []),
    ...names.map((name) => [encode(name), name] as const),
  ]);
  return (
    <div class="mapping-row">
      <span class={`dot ${target !== undefined ? "accent" : found ? "success" : "warning"}`} />
      <span class="clipped">{id}</span>
      <Select
        label={id}
        value={encode(target)}
        options={[...options]}
        onChange={(value) => onChange(value ? JSON.parse(value) : undefined)}
      />
    </div>
  );
}

/** Each change is written to the mapping file beside the avatar, and shows on the stage at once. */
export function MappingDialog({ outfit: { report, mapping }, onClose }: { outfit: Outfit; onClose(): void }): VNode {
  const [tab, setTab] = useState<(typeof TABS)[number][0]>("face");
  const [search, setSearch] = useState("");
  const [opened] = useState(mapping ?? {});
  const save = (next: AvatarMapping): Promise<unknown> => call("PUT", ownRoute("/avatar/mapping"), next);
  const edit = (fields: (current: AvatarMapping) => object): Promise<unknown> =>
    amend<Outfit>(ownRoute("/avatar"), (current) => save({ ...current.mapping, ...fields(current.mapping ?? {}) }));
  const change = (fields: object): Promise<unknown> => edit(() => fields);
  const rows =
    tab === "face"
      ? FACE_UNITS.map((id) => ({
          id,
          target: mapping?.face?.[id],
          found: report.units[id]?.join(" + "),
          names: report.available.morphs,
        }))
      : BONES.map((id) => ({
          id,
          target: mapping?.bones?.[id],
          found: report.bones[id],
          names: report.available.bones,
        }));

  const footer = (
    <>
      <Button icon={Undo2} look="ghost" onClick={() => inOrder(() => save(opened))}>
        Undo these changes
      </Button>
      <Button look="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title="Mend the mapping" look="aside tall" footer={footer} onClose={onClose}>
      <div class="row">
        <Segmented label="Part of the mapping" value={tab} options={TABS} onChange={setTab} />
        {tab !== "stance" && <SearchInput label="Search" value={search} onChange={setSearch} />}
      </div>
      {tab === "stance" ? (
        <>
          <Field label="Built facing">
            <Select
              label="Built facing"
              value={mapping?.facing ?? ""}
              options={FACINGS}
              onChange={(facing) => change({ facing: facing || undefined })}
            />
          </Field>
          <Slider
            label="Finger curl"
            max={2}
            step={0.1}
            initial={1}
            value={mapping?.fingerCurl ?? 1}
            onChange={(fingerCurl) => change({ fingerCurl })}
          />
        </>
      ) : (
        rows
          .filter(({ id }) => matches(search, [id]))
          .map((row) => (
            <MappingRow
              key={row.id}
              {...row}
              onChange={(target) => edit((current) => ({ [tab]: { ...current[tab], [row.id]: target } }))}
            />
          ))
      )}
    </Dialog>
  );
}
