import { quote } from "@mien/core";
import { parse } from "csv-parse/sync";
import { RowFault } from "./row-fault.ts";

export const SEPARATORS = [",", ";", "\t", "|"];

/** No cell of a capture spans lines, so only a line with quotes needs the full parser, which is ten times slower. */
export function splitCells(line: string, separator: string): string[] {
  if (!line.includes('"')) return line.split(separator);
  try {
    return parse(line, { delimiter: separator, trim: true, relax_quotes: true })[0] ?? [];
  } catch {
    throw new RowFault("a quotation mark is not closed");
  }
}

export const isBlank = (cell: string | undefined): boolean => cell === undefined || cell.trim() === "";

/** Takes a decimal point or comma, an exponent and a typeset minus. No value here is large enough to group digits. */
export function parseNumber(cell: string, column: string): number {
  let value = Number(cell);
  if (Number.isNaN(value)) value = Number(cell.replace(",", ".").replace("\u2212", "-"));
  if (Number.isFinite(value) && (value !== 0 || !isBlank(cell))) return value;
  throw new RowFault(`${column} is ${isBlank(cell) ? "empty" : `${quote(cell)}, not a number`}`);
}
