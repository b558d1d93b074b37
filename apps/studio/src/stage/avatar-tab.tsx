import { FACE_UNIT_COUNT, FINGER_JOINT_COUNT, JOINT_COUNT } from "@mien/core";
import type { FaceMethod } from "@mien/retarget";
import { Check, Download, Trash2, Upload, Wrench } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { addFiles } from "../files/add-files.ts";
import { api, call, download } from "../server/api.ts";
import { offerRestore } from "../server/changes.ts";
import { wornAvatar } from "../server/state.ts";
import { count, inBytes } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { Figures, Fold, RowButton, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { AVATAR_EXTENSIONS, avatarDetails, avatarList, wear } from "./avatars.ts";
import { MappingDialog } from "./mapping-dialog.tsx";

interface AvatarRowProps {
  name: string;
  detail: string;
  isWorn: boolean;
  onWear(): unknown;
  children?: ComponentChildren;
}

function AvatarRow({ name, detail, isWorn, onWear, children }: AvatarRowProps): VNode {
  return (
    <li>
      <RowButton title={name} detail={detail} pressed={isWorn} onClick={() => isWorn || onWear()}>
        {isWorn && <Check size={16} aria-hidden />}
      </RowButton>
      {children}
    </li>
  );
}

const remove = (name: string): Promise<void> =>
  offerRestore(name, call(api.avatars[":name{.+}"].$delete, { param: { name } }));

export function AvatarList(): VNode {
  const worn = wornAvatar.value;
  const { data, problem } = avatarList.value;
  const failure = avatarDetails.value.data?.failure;
  return (
    <Section title="Avatar">
      <FileButton icon={Upload} look="drop-zone" accept={AVATAR_EXTENSIONS.join()} multiple onFiles={addFiles}>
        Drop in a GLB, VRM or FBX, or choose one
      </FileButton>
      {problem && <Note tone="error" problem={problem} />}
      {failure && <Note tone="error" problem={failure} />}
      <ul class="rows" aria-label="Avatars">
        {worn.origin === "option" && <AvatarRow name={worn.name} detail="From --avatar" isWorn onWear={() => {}} />}
        <AvatarRow
          name="Built-in character"
          detail="Yours to use and change"
          isWorn={worn.origin === "built-in"}
          onWear={() => wear(null)}
        >
          <Button
            icon={Download}
            label="Save the built-in character"
            look="ghost"
            onClick={() => download("mien-character.glb", api["character.glb"].$get, {})}
          />
        </AvatarRow>
        {data?.avatars.map(({ name, bytes }) => {
          const isWorn = worn.origin === "workspace" && worn.name === name;
          return (
            <AvatarRow key={name} name={name} detail={inBytes(bytes)} isWorn={isWorn} onWear={() => wear(name)}>
              <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={() => remove(name)} />
            </AvatarRow>
          );
        })}
      </ul>
    </Section>
  );
}

const METHODS: Record<FaceMethod, string> = {
  arkit: "ARKit shapes",
  mapping: "Your mapping",
  presets: "VRM presets",
  visemes: "Visemes",
  morphs: "Other shapes",
  bones: "Bones",
};

const STAND_INS = {
  message: "It follows your face with its own expressions, as most VRMs do.",
  hint: "Only an avatar with ARKit's shapes, called “perfect sync”, shows every face unit.",
};

const by = (method: FaceMethod | null): string => (method ? METHODS[method] : "No");

export function AvatarReportSection(): VNode | null {
  const { data, problem } = avatarDetails.value;
  if (!data) return problem && <Note tone="error" problem={problem} />;
  const { report, origin } = data;
  const missing = [...report.missingUnits, ...report.missingJoints];
  const mend = origin !== "built-in" && (
    <DialogButton
      icon={Wrench}
      look="small"
      dialog={(close) => <MappingDialog key={data.name} avatarDetails={data} onClose={close} />}
    >
      Mend the mapping
    </DialogButton>
  );
  return (
    <Section title="What it can show" actions={mend}>
      <div class="card stack">
        <Figures
          figures={{
            "Face units": `${report.faceUnits} of ${FACE_UNIT_COUNT}`,
            Joints: `${report.joints} of ${JOINT_COUNT}`,
            Fingers: `${report.fingerJoints} of ${2 * FINGER_JOINT_COUNT}`,
            Vertices: report.vertices.toLocaleString("en"),
          }}
        />
        <Figures
          figures={{
            Talks: by(report.talks),
            Blinks: by(report.blinks),
            Looks: by(report.looks),
            Extras: String(report.extras.length),
          }}
        />
      </div>
      {report.usesStandIns && report.missingUnits.length > 0 && <Note tone="info" problem={STAND_INS} />}
      {report.warnings.map((warning) => (
        <Note key={warning.message} tone="warning" problem={warning} />
      ))}
      {missing.length > 0 && (
        <Fold title={`${count(missing.length, "part")} not shown`}>
          <p class="muted">{missing.join(", ")}</p>
        </Fold>
      )}
    </Section>
  );
}
