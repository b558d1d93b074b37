import { UserError } from "@mien/core";
import { type Input, readLines, type Warn } from "../input/input.ts";
import { isBlank, SEPARATORS, splitCells } from "./cells.ts";
import { type Header, readHeader } from "./header.ts";
import { RowFault } from "./row-fault.ts";

const MAX_LINES_ABOVE_HEADER = 100;

export interface Row {
  header: Header;
  line: number;
  cells: string[];
}

/** Finds the header and the separator, and streams the rows below that hold something. */
export async function* readRows(input: Input, warn: Warn): AsyncGenerator<Row> {
  let table: Table | null = null;
  let linesAbove = 0;
  for await (const { number: line, text, ended } of readLines(input)) {
    if (text === "") continue;
    try {
      if (!table) {
        table = findTable(text, warn);
        if (++linesAbove > MAX_LINES_ABOVE_HEADER) break;
      } else if (text[0] !== "#" && text !== table.headerText) {
        const cells = splitCells(text, table.separator);
        if (cells.every(isBlank)) continue;
        if (ended || cells.length >= table.header.width || isNoFace(table.header, cells)) {
          yield { header: table.header, line, cells };
        } else warn(`Line ${line}, the last, is cut short and was left out.`);
      }
    } catch (error) {
      throw error instanceof RowFault ? error.at(input.name, line) : error;
    }
  }
  if (table && linesAbove <= MAX_LINES_ABOVE_HEADER) return;
  throw new UserError("CSV_NO_HEADER", `${input.name} has no header row that names face units, such as JawOpen.`, {
    hint: 'Use the CSV of shapes from a Live Link Face take. From a spreadsheet, save as "CSV UTF-8".',
  });
}

const isNoFace = ({ count }: Header, cells: string[]): boolean => cells[count] === "0";

interface Table {
  header: Header;
  headerText: string;
  separator: string;
}

function findTable(headerText: string, warn: Warn): Table | null {
  for (const separator of SEPARATORS) {
    const header = readHeader(headerText.replaceAll('"', "").split(separator), warn);
    if (header) return { header, headerText, separator };
  }
  return null;
}
