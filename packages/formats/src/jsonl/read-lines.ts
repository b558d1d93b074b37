import { parseJson } from "@mien/core";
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
  for await (const { number, text, ended } of readLines(input)) {
    if (text.trim() === "") continue;
    const place = `${input.name} line ${number}`;
    let value: unknown;
    try {
      value = parseJson(text, { code: "JSONL_INVALID", subject: place, hint: "Put one JSON object on each line." });
    } catch (error) {
      if (ended || number === 1 || !text.startsWith("{")) throw error;
      return warn(`Line ${number}, the last, is cut short and was left out.`);
    }
    const type = (value as { type?: unknown } | null)?.type;
    if (!OTHER_TYPES.includes(type)) yield { place, type, value };
  }
}
