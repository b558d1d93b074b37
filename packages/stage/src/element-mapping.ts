// Fetched only by an element that has a mapping.
import { messageOf, UserError } from "@mien/core";
import { type AvatarMapping, parseMapping } from "@mien/retarget";

export async function fetchMapping(url: string): Promise<AvatarMapping> {
  let text: string;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    text = await response.text();
  } catch (cause) {
    throw new UserError("MAPPING_UNREACHABLE", `The avatar's mapping could not be fetched: ${messageOf(cause)}.`, {
      hint: "Check its address. The avatar is shown without it.",
      cause,
    });
  }
  return parseMapping(text, "The avatar's mapping");
}
