import { quote, UserError } from "@mien/core";

const HINT = "Export the motion again as BVH, or mend that line.";
const LARGEST_NUMBER = 1e7;

/** A BVH file's lines, numbered, trimmed and without the blank ones. */
export class Lines {
  readonly subject: string;
  /** Of the line that `next` gave last, from 1. */
  number = 0;
  readonly #source: AsyncIterator<string> | Iterator<string>;

  constructor(source: AsyncIterable<string> | Iterable<string>, subject: string) {
    this.#source = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
    this.subject = subject;
  }

  /** Null at the end of the file. */
  async next(): Promise<string | null> {
    for (;;) {
      const { done, value } = await this.#source.next();
      if (done) return null;
      this.number++;
      const line = value.trim();
      if (line !== "") return line;
    }
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }

  invalid(fault: string, hint = HINT): UserError {
    const place = this.number > 0 ? `, line ${this.number}` : "";
    return new UserError("BVH_INVALID", `${this.subject}${place}: ${fault}.`, { hint });
  }

  /** Some exporters write the decimal comma of their locale. Since spaces part the numbers, that is not ambiguous. */
  toNumber(word: string): number {
    let value = Number(word);
    if (Number.isNaN(value)) value = Number(word.replace(",", "."));
    if (Math.abs(value) <= LARGEST_NUMBER) return value;
    throw this.invalid(`${quote(word)} is not a number between -${LARGEST_NUMBER} and ${LARGEST_NUMBER}`);
  }
}
