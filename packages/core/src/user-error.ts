export interface UserErrorOptions {
  /** What to do next, as a sentence. */
  hint: string;
  cause?: unknown;
}

/** An error that a person will read: a stable code, what happened with the real values, and the next step. */
export class UserError extends Error {
  override readonly name = "UserError";
  readonly code: string;
  readonly hint: string;

  constructor(code: string, message: string, { hint, cause }: UserErrorOptions) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
  }

  /** The shape of errors in the HTTP API and on sockets. */
  toJSON(): Problem {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

export interface Problem {
  code: string;
  message: string;
  hint: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const QUOTED_LENGTH = 60;

/** Quotes someone else's text for a message: short, on one line, with no control characters to reach a terminal. */
export function quote(text: string): string {
  const shortened = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
  return `"${shortened.replace(/\p{Cc}/gu, "\uFFFD")}"`;
}

/** "1 frame", "2 frames". */
export function countOf(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
