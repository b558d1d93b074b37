import type { TakeEntry } from "@mien/protocol";
import { AudioLines, Clapperboard, SearchX, Star, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { discard } from "../server/changes.ts";
import { Button } from "../ui/button.tsx";
import { SearchInput } from "../ui/inputs.tsx";
import { Empty, Section } from "../ui/layout.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Note } from "../ui/note.tsx";
import { clock, count, matches } from "../words.ts";
import { toggleRecording } from "./recording.ts";
import { chosenTake, editTake, openTake, takeListing, takeRoute, underWay } from "./takes.ts";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function dateOf(recordedAt: string | null): string {
  const time = Date.parse(recordedAt ?? "");
  return Number.isNaN(time) ? "" : DATE.format(time);
}

export function StarButton({ name, isStarred }: { name: string; isStarred: boolean }): VNode {
  return (
    <Button
      icon={Star}
      label={`Star ${name}`}
      look="ghost star"
      pressed={isStarred}
      onClick={() => editTake(name, { star: !isStarred })}
    />
  );
}

export function DeleteButton({ name }: { name: string }): VNode {
  return <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={() => discard(takeRoute(name), name)} />;
}

function TakeRow({ take: { name, info, problem, edits } }: { take: TakeEntry }): VNode {
  const isRecording = underWay.value === name;
  const isOpening = info && !isRecording && chosenTake.value === name && !openTake.value.problem;
  return (
    <li>
      <button type="button" class="row-main" disabled={!info || isRecording} onClick={() => (chosenTake.value = name)}>
        <span class="two-lines">
          <strong>{name}</strong>
          <small title={problem?.message}>{info ? edits.notes || dateOf(info.recordedAt) : problem?.message}</small>
        </span>
        {(info?.voice || edits.audio) && <AudioLines size={15} role="img" aria-label="Has audio" />}
        {isOpening && <span class="tag accent">Opening…</span>}
        {isRecording && <span class="tag error">Recording</span>}
        {info && !info.finished && !isRecording && <span class="tag warning">Cut short</span>}
        {info && !isRecording && <span class="figure">{clock(info.duration)}</span>}
      </button>
      {info ? <StarButton name={name} isStarred={edits.star} /> : <DeleteButton name={name} />}
    </li>
  );
}

export function TakeList(): VNode | null {
  const [search, setSearch] = useState("");
  const [onlyStarred, setOnlyStarred] = useState(false);
  const { data, problem } = takeListing.value;
  if (!data) return problem && <Note tone="error" problem={problem} />;
  if (data.takes.length === 0) {
    return (
      <Empty
        icon={Clapperboard}
        title="No takes yet"
        hint="A take keeps face, body, cues and voice, and can be retuned afterwards."
      >
        <Button look="primary" disabled={underWay.value !== null} onClick={toggleRecording}>
          Record the first
        </Button>
      </Empty>
    );
  }
  const found = data.takes.filter(
    ({ name, edits }) => (edits.star || !onlyStarred) && matches(search, [name, edits.notes]),
  );
  return (
    <Section title={count(data.takes.length, "take")}>
      <div class="row">
        <SearchInput label="Search names and notes" value={search} onChange={setSearch} />
        <Button
          icon={Star}
          label="Starred only"
          look="star"
          pressed={onlyStarred}
          onClick={() => setOnlyStarred(!onlyStarred)}
        />
      </div>
      {found.length === 0 ? (
        <Empty icon={SearchX} title="Nothing matches" hint="The search looks in names and notes." />
      ) : (
        <LongList key={search} label="Takes" look="rows" items={found}>
          {(take) => <TakeRow key={take.name} take={take} />}
        </LongList>
      )}
    </Section>
  );
}
