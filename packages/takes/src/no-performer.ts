import { quote, UserError } from "@mien/core";

export function noSuchPerformer(path: string, name: string, performers: string[]): UserError {
  return new UserError("PERFORMER_NOT_FOUND", `${path} has no performer called ${quote(name)}.`, {
    hint: `It holds ${performers.map(quote).join(", ")}.`,
  });
}
