import { UserError } from "@mien/core";

const HINT = "Mend that line, or use the file as the app wrote it.";

/** Thrown for one row, by code that does not know where the row is. */
export class RowFault extends Error {
  constructor(
    message: string,
    readonly hint: string = HINT,
  ) {
    super(message);
  }

  at(name: string, line: number): UserError {
    return new UserError("CSV_INVALID", `${name} line ${line}: ${this.message}.`, { hint: this.hint });
  }
}
