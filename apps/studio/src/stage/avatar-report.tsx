import { FACE_UNIT_COUNT, JOINT_COUNT } from "@mien/core";
import type { FaceMethod } from "@mien/retarget";
import { Wrench } from "lucide-preact";
import type { VNode } from "preact";
import { DialogButton } from "../ui/dialog.tsx";
import { Figures } from "../ui/figures.tsx";
import { Fold, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { count } from "../words.ts";
import { outfit } from "./avatars.ts";
import { MappingDialog } from "./mapping-dialog.tsx";

const METHODS: Record<FaceMethod, string> = {
  arkit: "ARKit shapes",
  mapping: "Your mapping",
  presets: "VRM presets",
  visemes: "Visemes",
  morphs: "Other shapes",
  bones: "Bones",
};

const by = (method: FaceMethod | null): string => (method ? METHODS[method] : "No");

export function AvatarReportSection(): VNode | null {
  const { data, problem } = outfit.value;
  if (!data) return problem && <Note tone="error" problem={problem} />;
  const { report, origin } = data;
  const missing = [...report.missingUnits, ...report.missingJoints];
  const mend = origin !== "built-in" && (
    <DialogButton icon={Wrench} look="small" dialog={(close) => <MappingDialog outfit={data} onClose={close} />}>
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
            Vertices: report.vertices.toLocaleString("en"),
          }}
        />
        <Figures figures={{ Talks: by(report.talks), Blinks: by(report.blinks), Looks: by(report.looks) }} />
      </div>
      {report.warnings.map((warning) => (
        <Note key={warning.message} tone="warning" problem={warning} />
      ))}
      {missing.length > 0 && (
        <Fold title={count(missing.length, "missing part")}>
          <p class="muted">{missing.join(", ")}</p>
        </Fold>
      )}
    </Section>
  );
}
