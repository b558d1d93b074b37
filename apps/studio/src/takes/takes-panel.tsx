import "./takes.css";
import { MAX_EXPORTED_TAKES, type TakeEntry, VIDEO_EXTENSIONS } from "@mien/api";
import { signal } from "@preact/signals";
import {
  AudioLines,
  Blocks,
  Clapperboard,
  Download,
  SearchX,
  Star,
  Trash2,
  TriangleAlert,
  Upload,
} from "lucide-preact";
import type { VNode } from "preact";
import { addFiles } from "../files/add-files.ts";
import { api, download } from "../server/api.ts";
import { patchSettings } from "../server/changes.ts";
import { hasVoice, settings } from "../server/state.ts";
import { clock, count, dateOf, matches } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Segmented, Switch } from "../ui/choice.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { SearchInput, TextField } from "../ui/inputs.tsx";
import { Empty, Panel, RowButton, Section } from "../ui/layout.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Note } from "../ui/note.tsx";
import { ExportDialog } from "./export-dialog.tsx";
import { microphone, toggleMicrophone } from "./microphone.ts";
import { toggleRecording } from "./recording.tsx";
import { TAKE_EXTENSIONS } from "./take-importer.ts";
import { TakePanel } from "./take-panel.tsx";
import { chosenTake, DeleteButton, openTake, recordingName, StarButton, takeListing } from "./takes.tsx";
import { TrashDialog } from "./trash-dialog.tsx";

/** The names of the takes that are ticked for export. */
const ticked = signal<string[]>([]);

const canExport = ({ name, info }: TakeEntry): boolean => !!info && recordingName.value !== name;

/** Ticks or unticks some takes together. */
function Tick({ label, takes }: { label: string; takes: TakeEntry[] }): VNode {
  const names = takes.filter(canExport).map(({ name }) => name);
  const isTicked = names.length > 0 && names.every((name) => ticked.value.includes(name));
  const toggle = (): void => {
    ticked.value = [...ticked.value.filter((name) => !names.includes(name)), ...(isTicked ? [] : names)];
  };
  return (
    <input
      type="checkbox"
      class="tick"
      aria-label={label}
      title={label}
      checked={isTicked}
      disabled={names.length === 0}
      onChange={toggle}
    />
  );
}

function TakeRow({ take }: { take: TakeEntry }): VNode {
  const { name, info, problem, edits, timingWarnings } = take;
  const isRecording = recordingName.value === name;
  const detail = info ? edits.notes || dateOf(info.recordedAt) : problem?.message;
  const isOpening = info && !isRecording && chosenTake.value === name && !openTake.value.problem;
  return (
    <li>
      <Tick label={`Select ${name}`} takes={[take]} />
      <RowButton title={name} detail={detail} disabled={!info || isRecording} onClick={() => (chosenTake.value = name)}>
        {(info?.voice || edits.audio) && <AudioLines size={15} role="img" aria-label="Has audio" />}
        {timingWarnings.length > 0 && <TriangleAlert size={15} role="img" aria-label="Has warnings" />}
        {isOpening && <span class="tag accent">Opening…</span>}
        {isRecording && <span class="tag error">Recording</span>}
        {info && !info.finished && !isRecording && <span class="tag warning">Cut short</span>}
        {info && !isRecording && <span class="figure">{clock(info.duration)}</span>}
      </RowButton>
      {info ? <StarButton name={name} isStarred={edits.star} /> : <DeleteButton name={name} />}
    </li>
  );
}

/** Outside the list, which is not on the page while a take is open. */
const filters = signal({ search: "", onlyStarred: false });

function TakeList(): VNode | null {
  const { search, onlyStarred } = filters.value;
  const { data, problem } = takeListing.value;
  if (!data) return problem && <Note tone="error" problem={problem} />;
  if (data.takes.length === 0) {
    return (
      <Empty
        icon={Clapperboard}
        title="No takes yet"
        hint="A take keeps face, body, cues and voice, and can be retuned afterwards."
      >
        <Button look="primary" disabled={recordingName.value !== null} onClick={toggleRecording}>
          Record the first
        </Button>
      </Empty>
    );
  }
  const found = data.takes.filter(
    ({ name, edits }) => (edits.star || !onlyStarred) && matches(search, [name, edits.notes]),
  );
  const selection = data.takes.filter((take) => canExport(take) && ticked.value.includes(take.name));
  const isTooMany = selection.length > MAX_EXPORTED_TAKES;
  const exportButton = (
    <DialogButton
      icon={Download}
      look="ghost small"
      disabled={selection.length === 0 || isTooMany}
      dialog={(onClose) => <ExportDialog selection={selection} onClose={onClose} />}
    >
      {isTooMany ? `Export at most ${MAX_EXPORTED_TAKES}` : `Export ${selection.length || "selected"}`}
    </DialogButton>
  );
  return (
    <Section title={count(data.takes.length, "take")} actions={exportButton}>
      <div class="row">
        <Tick label="Select all that are listed" takes={found} />
        <SearchInput
          label="Search names and notes"
          value={search}
          onChange={(text) => (filters.value = { onlyStarred, search: text })}
        />
        <Button
          icon={Star}
          label="Starred only"
          look="star"
          pressed={onlyStarred}
          onClick={() => (filters.value = { search, onlyStarred: !onlyStarred })}
        />
      </div>
      {found.length === 0 ? (
        <Empty icon={SearchX} title="Nothing matches" hint="The search looks in names and notes." />
      ) : (
        <LongList key={search} label="Takes" look="rows take-list" items={found}>
          {(take) => <TakeRow key={take.name} take={take} />}
        </LongList>
      )}
    </Section>
  );
}

const COUNT_INS = ["0", "3", "5", "10"].map((seconds) => [seconds, seconds === "0" ? "None" : `${seconds} s`] as const);

function NextTake(): VNode {
  const { slate, countIn } = settings.value.takes;
  return (
    <Section title="Next take" actions={<span class="muted clipped take-name">{takeListing.value.data?.next}</span>}>
      <TextField
        label="Slate"
        value={slate}
        onChange={(text) => patchSettings({ takes: { slate: text.trim() || null } })}
      />
      <Segmented
        caption="Count-in"
        value={String(countIn)}
        options={COUNT_INS}
        onChange={(next) => patchSettings({ takes: { countIn: Number(next) } })}
      />
      <Switch
        label="Record my voice"
        hint={hasVoice.value && !microphone.value ? "Another page sends its microphone now." : undefined}
        checked={microphone.value !== null}
        onChange={toggleMicrophone}
      />
    </Section>
  );
}

export function TakesPanel(): VNode {
  const { data: take, problem } = openTake.value;
  if (take) return <TakePanel key={take.name} take={take} />;
  const actions = (
    <>
      <FileButton
        icon={Upload}
        look="ghost small"
        accept={[...TAKE_EXTENSIONS, ...VIDEO_EXTENSIONS].join()}
        multiple
        onFiles={addFiles}
      >
        Import
      </FileButton>
      <DialogButton icon={Trash2} look="ghost small" dialog={(onClose) => <TrashDialog onClose={onClose} />}>
        Trash
      </DialogButton>
      <Button
        icon={Blocks}
        label="Get the Blender extension"
        look="ghost small"
        onClick={() => download("mien-blender.zip", api.blender.extension.$get, {})}
      />
    </>
  );
  return (
    <Panel title="Takes" actions={actions}>
      <NextTake />
      {problem && <Note tone="error" problem={problem} />}
      <TakeList />
    </Panel>
  );
}
