import "./stage.css";
import type { VNode } from "preact";
import { CreditFields } from "../expressions/credit-fields.tsx";
import { patchSettings } from "../server/changes.ts";
import { settings } from "../server/state.ts";
import { Segmented } from "../ui/choice.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { AvatarList } from "./avatar-list.tsx";
import { AvatarReportSection } from "./avatar-report.tsx";
import { stageTab } from "./avatars.ts";
import { Performers } from "./performers.tsx";
import { Tokens } from "./tokens.tsx";
import { Viewers } from "./viewers.tsx";
import { VmcOut } from "./vmc-out.tsx";

const TABS = [
  ["avatar", "Avatar"],
  ["output", "Output"],
  ["setup", "Setup"],
] as const;

export function StagePanel(): VNode {
  const tab = stageTab.value;
  const tabs = <Segmented label="View" value={tab} options={TABS} onChange={(next) => (stageTab.value = next)} />;
  return (
    <Panel title="Stage" actions={tabs}>
      {tab === "avatar" && (
        <>
          <AvatarList />
          <AvatarReportSection />
        </>
      )}
      {tab === "output" && (
        <>
          <Viewers />
          <VmcOut />
        </>
      )}
      {tab === "setup" && (
        <>
          <Performers />
          <Section title="Credits" hint="Written into new expression files.">
            <CreditFields credits={settings.value.credits} onChange={(credits) => patchSettings({ credits })} />
          </Section>
          <Tokens />
        </>
      )}
    </Panel>
  );
}
