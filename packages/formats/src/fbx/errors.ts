import { oneLine, UserError } from "@mien/core";

export function invalidFbx(subject: string, fault: string, cause?: unknown): UserError {
  return new UserError("FBX_INVALID", oneLine(`${subject} ${fault}.`), {
    hint: "Export or download it again as binary FBX, of 2011 or later, with any animation baked.",
    cause,
  });
}
