import "./stage.css";
import { DEFAULT_PERFORMER } from "@mien/core";
import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { reopenWith } from "../address.ts";
import { CreditFields } from "../expressions/credit-fields.tsx";
import { api, call, performerApi } from "../server/api.ts";
import { offerRestore, patchSettings } from "../server/changes.ts";
import { linkSets } from "../server/fetched.ts";
import { chosenPerformer, performerName, settings, view } from "../server/state.ts";
import { stageTab } from "../shell/navigation.ts";
import { labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Segmented } from "../ui/choice.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { DialogButton, Question } from "../ui/dialog.tsx";
import { AddForm } from "../ui/inputs.tsx";
import { Panel, RowButton, Section, TwoLines } from "../ui/layout.tsx";
import { announce } from "../ui/toasts.ts";
import { AvatarList, AvatarReportSection } from "./avatar-tab.tsx";
import { Viewers, VmcOut } from "./output-tab.tsx";
import { PictureTab } from "./picture-tab.tsx";
import { Props } from "./props.tsx";

const performers = view(({ performers }) =>
  performers.map(({ name, avatar }) => ({
    name,
    avatar: avatar.origin === "built-in" ? "Built-in character" : avatar.name,
  })),
);

async function add(name: string): Promise<void> {
  await call(performerApi.$put, { param: { performer: name } });
  chosenPerformer.value = name;
}

const remove = (name: string): Promise<void> =>
  offerRestore(`the performer ${name}`, call(performerApi.$delete, { param: { performer: name } }));

function Performers(): VNode {
  const viewer = linkSets.value.data?.local.viewer;
  return (
    <Section title="Performers" hint="Each has their own sources, avatar and calibration.">
      <ul class="rows">
        {performers.value.map(({ name, avatar }) => (
          <li key={name}>
            <RowButton
              title={name}
              detail={avatar}
              pressed={name === performerName.value}
              onClick={() => (chosenPerformer.value = name)}
            />
            {name !== DEFAULT_PERFORMER && (
              <Button icon={Trash2} label={`Remove ${name}`} look="ghost" onClick={() => remove(name)} />
            )}
            {viewer && (
              <CopyButton
                text={`${viewer}&tier=live&performer=${encodeURIComponent(name)}`}
                label={`Copy the OBS link of ${name} alone`}
                look="ghost"
              />
            )}
          </li>
        ))}
      </ul>
      <AddForm label="New performer" placeholder="Name" action="Add" onSubmit={add} />
    </Section>
  );
}

const SCOPES = [
  { scope: "view", opens: "OBS and viewer links", after: "OBS and every viewer will need the new link." },
  { scope: "cue", opens: "The cue page and HTTP cues", after: "The cue page and HTTP buttons will need the new link." },
  { scope: "ingest", opens: "WebSocket senders", after: "Mien Sender will have to scan the new code." },
  { scope: "control", opens: "The studio and the API", after: "Other studios and scripts will need the new token." },
] as const;

function RotateDialog({ scope, after, onClose }: { scope: string; after: string; onClose(): void }): VNode {
  const rotate = async (): Promise<void> => {
    const { local } = await call(api.tokens[":scope"].rotate.$post, { param: { scope } });
    if (scope === "control") return reopenWith(new URL(local.studio).searchParams.get("token") ?? "");
    announce(`Rotated the ${scope} token`);
  };
  return (
    <Question
      title={`Rotate the ${scope} token?`}
      action="Rotate it"
      look="danger"
      onConfirm={rotate}
      onClose={onClose}
    >
      The old one stops working at once, for good. {after}
    </Question>
  );
}

function Tokens(): VNode {
  return (
    <Section title="Tokens" hint="Rotate one whose link got into the wrong hands.">
      <ul class="rows">
        {SCOPES.map(({ scope, opens, after }) => (
          <li key={scope} class="padded">
            <TwoLines title={labelOf(scope)} detail={opens} />
            <DialogButton
              label={`Rotate the ${scope} token`}
              look="small"
              dialog={(close) => <RotateDialog scope={scope} after={after} onClose={close} />}
            >
              Rotate
            </DialogButton>
          </li>
        ))}
      </ul>
    </Section>
  );
}

const TABS = [
  ["avatar", "Avatar"],
  ["picture", "Picture"],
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
          <Props />
        </>
      )}
      {tab === "picture" && <PictureTab />}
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
