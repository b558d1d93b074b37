interface UserErrorOptions {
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
