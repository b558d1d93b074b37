import { Layers, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Chips, named, Segmented } from "../ui/choice.tsx";
import { SearchInput } from "../ui/inputs.tsx";
import { Empty, Fold } from "../ui/layout.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Note } from "../ui/note.tsx";
import { count, matches } from "../words.ts";
import { type Entry, KIND_OPTIONS, type Kind, libraries } from "./library.ts";

const TAGS_OFFERED = 12;
const SKIPPED_LISTED = 20;

interface BrowserProps {
  kind: Kind;
  onKind(kind: Kind): unknown;
  /** Gives a keyed `li`. */
  card(entry: Entry): VNode;
}

const tagsOf = ({ content }: Entry): string[] => content.tags.map((tag) => tag.trim().toLowerCase());

function commonestTags(entries: Entry[]): string[] {
  const counts = new Map<string, number>();
  for (const tag of entries.flatMap(tagsOf)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const ranked = [...counts].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, TAGS_OFFERED).map(([tag]) => tag);
}

/** A library with its search and tags. The user's own files come first. */
export function Browser({ kind, onKind, card }: BrowserProps): VNode {
  const [search, setSearch] = useState("");
  const [tags, setTags] = useState<string[]>([]);
  const { data, problem } = libraries[kind].listing.value;
  const found = useMemo(
    () =>
      (data?.entries ?? [])
        .filter((entry) => tags.every((tag) => tagsOf(entry).includes(tag)))
        .filter(({ name, label, content }) => matches(search, [name, label, ...content.tags]))
        .sort((a, b) => Number(a.builtIn) - Number(b.builtIn)),
    [data, search, tags],
  );
  const offered = [...new Set([...tags, ...commonestTags(found)])];
  const changeKind = (next: Kind): void => {
    setTags([]);
    onKind(next);
  };

  return (
    <div class="stack browser">
      <div class="row">
        <Segmented label="Library" value={kind} options={KIND_OPTIONS} onChange={changeKind} />
        <SearchInput label="Search" value={search} onChange={setSearch} />
      </div>
      {offered.length > 0 && (
        <Chips label="Tags" look="one-line" options={named(offered)} chosen={tags} onChange={setTags} />
      )}
      {problem && <Note tone="error" problem={problem} />}
      {data && data.skipped.length > 0 && (
        <Fold title={`${count(data.skipped.length, "file")} could not be read`}>
          {data.skipped.slice(0, SKIPPED_LISTED).map(({ name, reason }) => (
            <Note key={name} tone="warning" problem={{ message: name, hint: reason }} />
          ))}
        </Fold>
      )}
      <LongList key={`${kind} ${search} ${tags}`} label="Library" look="cards" items={found}>
        {card}
      </LongList>
      {data?.entries.length === 0 && (
        <Empty icon={Layers} title="No mixes yet" hint="Turn on a few faces, then save the layers as a mix." />
      )}
      {found.length === 0 && Boolean(data?.entries.length) && (
        <Empty icon={SearchX} title="Nothing matches" hint="The search looks in names and tags." />
      )}
    </div>
  );
}
