import { MOTION_EXTENSIONS } from "../expressions/clips.tsx";
import type { Importer } from "../files/add-files.ts";
import { api, call } from "../server/api.ts";
import { showTake } from "./takes.tsx";

/** A WAV file gives a take of lip-sync. */
export const TAKE_EXTENSIONS = [...MOTION_EXTENSIONS, ".wav"];

/** What Live Link Face keeps in a take's folder beside the capture. */
const APP_FILE =
  /^(take\.json|\w+_metadata\.\w+|depth_data\.bin|frame_log\.csv|thumbnail\.jpg)$|_neutral\.\w+$|\.mov$/i;

function isBesideCapture(name: string, all: File[]): boolean {
  const names = all.map((file) => file.name.toLowerCase());
  if (/_raw\.csv$/i.test(name)) return names.includes(name.toLowerCase().replace(/_raw\.csv$/, "_cal.csv"));
  return APP_FILE.test(name) && names.some((other) => other.endsWith(".csv") && !APP_FILE.test(other));
}

export const takeImporter: Importer = {
  accepts: (name, _zone, all) =>
    TAKE_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending)) || isBesideCapture(name, all),
  begin: (all) => async (file) => {
    if (isBesideCapture(file.name, all)) return null;
    const form = new FormData();
    form.append("file", file);
    const { name, warnings } = await call(api.takes.$post, { query: {} }, form);
    return { outcome: `is now the take ${name}`, warnings, show: () => showTake(name) };
  },
};
