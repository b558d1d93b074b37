import { picturePath } from "@mien/settings";
import { Check, Trash2, Upload } from "lucide-preact";
import type { VNode } from "preact";
import { addFiles } from "../files/add-files.ts";
import { remembered } from "../remembered.ts";
import { amendSettings, patchSettings, restoreFromTrash } from "../server/changes.ts";
import { inBytes } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Segmented } from "../ui/choice.tsx";
import { Field } from "../ui/inputs.tsx";
import { RowButton, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { defineUndo } from "../ui/undo.ts";
import { useDraft } from "../ui/use-draft.ts";
import { stageSettings } from "../viewport/direction.ts";
import { deleteFile, fileProblems, pictureList } from "./stage-files.ts";

const KINDS = [
  ["clear", "Transparent"],
  ["colour", "Colour"],
  ["gradient", "Gradient"],
] as const;
type Kind = (typeof KINDS)[number][0];

/** The colours that each kind last had. A plain one starts as the green of a chroma key. */
const lastColour = remembered("background-colour", "#00b140");
const lastGradient = remembered("background-gradient", { background: "#5b6ba8", gradient: "#1c1e33" });

function chooseKind(kind: Kind | "picture"): Promise<unknown> {
  return amendSettings(({ stage: { background, gradient } }) => {
    if (background && gradient) lastGradient.value = { background, gradient };
    else if (background) lastColour.value = background;
    const colours =
      kind === "gradient" ? lastGradient.value : { background: kind === "colour" ? lastColour.value : null };
    return { stage: { gradient: null, picture: null, ...colours } };
  });
}

function ColourInput(props: { label: string; setting: "background" | "gradient"; colour: string }): VNode {
  const [shown, change] = useDraft(props.colour, (next) => patchSettings({ stage: { [props.setting]: next } }));
  return (
    <input type="color" aria-label={props.label} value={shown} onInput={(event) => change(event.currentTarget.value)} />
  );
}

const offerPictureUndo = defineUndo<{ trash: string; shown: string | null }>("picture", {
  async revert({ trash, shown }) {
    await restoreFromTrash(trash);
    if (shown) await amendSettings(({ stage }) => ({ stage: { picture: stage.picture ?? shown } }));
  },
});

function PictureRow({ name, bytes }: { name: string; bytes: number }): VNode {
  const isShown = stageSettings.value.picture === name;
  const show = (picture: string | null): Promise<unknown> => patchSettings({ stage: { picture } });
  const remove = async (): Promise<void> => {
    if (isShown) await show(null);
    const { trash } = await deleteFile("backgrounds", name);
    offerPictureUndo(`Deleted ${name}`, { trash, shown: isShown ? name : null });
  };
  return (
    <li>
      <RowButton title={name} detail={inBytes(bytes)} pressed={isShown} onClick={() => show(isShown ? null : name)}>
        {isShown && <Check size={16} aria-hidden />}
      </RowButton>
      <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={remove} />
    </li>
  );
}

export function Background(): VNode {
  const { background, gradient, picture } = stageSettings.value;
  const { data, problem = null } = pictureList.value;
  const fault = problem ?? (picture && fileProblems.value[picturePath(picture)]);
  const kind = picture ? "picture" : background ? (gradient ? "gradient" : "colour") : "clear";
  return (
    <Section title="Background" drop="backgrounds">
      <Segmented<Kind | "picture"> label="Background" value={kind} options={KINDS} onChange={chooseKind} />
      {background && !picture && (
        <Field caption={gradient ? "Top and bottom" : "Colour"}>
          <ColourInput label="Background colour" setting="background" colour={background} />
          {gradient && <ColourInput label="Colour at the bottom" setting="gradient" colour={gradient} />}
        </Field>
      )}
      {fault && <Note tone="warning" problem={fault} />}
      {data && data.files.length > 0 && (
        <ul class="rows" aria-label="Pictures">
          {data.files.map((file) => (
            <PictureRow key={file.name} {...file} />
          ))}
        </ul>
      )}
      <FileButton icon={Upload} accept=".png,.jpg,.jpeg,.webp" onFiles={(files) => addFiles(files, "backgrounds")}>
        Use a picture
      </FileButton>
    </Section>
  );
}
