import { parseJson, UserError } from "@mien/core";
import { type Input, readLines, type Warn } from "../input/input.ts";

export interface JsonLine {
  /** For a message: "take.jsonl line 12". */
  place: string;
  type: unknown;
  value: unknown;
}

/** What a saved stream or ingest connection holds beside the motion. */
const OTHER_TYPES: unknown[] = ["stage", "heartbeat", "welcome", "error"];

export async function* readJsonLines(input: Input, warn: Warn): AsyncGenerator<JsonLine> {
  let parsed = 0;
  /** A line that is cut short is a fault, unless it proves to be the last: then its writer was stopped. */
  let cut: { number: number; error: UserError } | undefined;
  for await (const { number, text } of readLines(input)) {
    if (text.trim() === "") continue;
    if (cut) throw cut.error;
    const place = `${input.name} line ${number}`;
    let value: unknown;
    try {
      value = parseJson(text, { code: "JSONL_INVALID", subject: place, hint: "Put one JSON object on each line." });
    } catch (error) {
      if (!(error instanceof UserError) || parsed === 0 || !text.startsWith("{")) throw error;
      cut = { number, error };
      continue;
    }
    parsed++;
    const type = (value as { type?: unknown } | null)?.type;
    if (!OTHER_TYPES.includes(type)) yield { place, type, value };
  }
  if (cut) warn(`Line ${cut.number}, the last, is cut short and was left out.`);
}
