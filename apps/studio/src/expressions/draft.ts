import { createExpression, type Expression } from "@mien/core";
import { remembered } from "../remembered.ts";
import { settings } from "../server/state.ts";

export interface Draft {
  expression: Expression;
  /** The file that it was opened from. */
  file: string | null;
  isChanged: boolean;
}

/** What the composer holds. It is this browser's own until it is saved, and outlives a reload. */
export const draft = remembered<Draft | null>("draft", null);

export function compose(fields: Partial<Expression>, file: string | null = null): void {
  const expression = createExpression({ ...settings.value.credits, ...fields });
  draft.value = { expression, file, isChanged: file === null && fields.face_units !== undefined };
}

export function revise(change: Partial<Expression>): void {
  draft.value &&= { ...draft.value, expression: { ...draft.value.expression, ...change }, isChanged: true };
}
