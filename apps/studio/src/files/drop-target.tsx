import { UserError } from "@mien/core";
import { Upload } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useAttempt } from "../ui/errors.tsx";
import type { Toast } from "../ui/toasts.ts";
import { addFiles } from "./add-files.ts";
import { droppedPaths } from "./dropped-paths.ts";
import { failureOf } from "./result.ts";

const MAX_DROPPED_FILES = 2000;

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    // The browser hands them over a hundred at a time.
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) break;
    entries.push(...some.filter(({ name }) => !name.startsWith(".")));
  }
  if (entries.length > 0) return entries.sort((a, b) => a.name.localeCompare(b.name));
  throw new UserError("FOLDER_EMPTY", "The folder is empty.", { hint: "Drop the one that holds your files." });
}

/** Opens folders to any depth. It must be called while the event lasts, since the browser empties `items` after it. */
async function addDropped({ items }: DataTransfer, zone?: string): Promise<void> {
  const waiting = [...items].flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []);
  const files: File[] = [];
  const unread: Toast[] = [];
  for (const entry of waiting) {
    try {
      if (entry instanceof File) files.push(entry);
      else if (entry.isDirectory) waiting.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
      else {
        const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
        droppedPaths.set(file, entry.fullPath.slice(1));
        files.push(file);
      }
    } catch (error) {
      unread.push(failureOf(entry.name, error));
    }
    if (files.length > MAX_DROPPED_FILES) {
      throw new UserError("TOO_MANY_FILES", `That is more than ${MAX_DROPPED_FILES} files, so none was added.`, {
        hint: "Drop fewer at a time, or copy them into the workspace's folders.",
      });
    }
  }
  await addFiles(files, zone, unread);
}

const zoneOf = ({ target }: Event): string | undefined =>
  target instanceof Element ? target.closest<HTMLElement>("[data-drop]")?.dataset.drop : undefined;

/** Takes files that are dropped anywhere on the page. */
export function DropTarget(): VNode | null {
  const attempt = useAttempt();
  const [state, setState] = useState<"idle" | "over" | "reading">("idle");
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", act: (event: DragEvent, data: DataTransfer) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act(event, event.dataTransfer);
      };
      addEventListener(type, listener, listening);
    };
    on("dragover", () => setState("over"));
    on("dragleave", ({ relatedTarget }) => relatedTarget ?? setState("idle"));
    on("drop", async (event, data) => {
      setState("reading");
      await attempt(() => addDropped(data, zoneOf(event)));
      setState("idle");
    });
    return () => listening.abort();
  }, [attempt]);

  if (state === "idle") return null;
  return (
    <div class="drop-target" role="status">
      <Upload size={28} aria-hidden />
      {state === "over" ? "Drop files or a folder to add them" : "Adding…"}
    </div>
  );
}
