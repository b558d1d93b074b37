import { messageOf, parseJson, UserError } from "@mien/core";
import { Unpackr } from "msgpackr";

/** Plain MessagePack: no records, shared references or other extensions of msgpackr's own. */
const unpackr = new Unpackr({ useRecords: false, mapsAsObjects: true, structuredClone: false, int64AsType: "number" });

const SYNTAX = {
  code: "MESSAGE_SYNTAX",
  subject: "The text message",
  hint: "Send JSON in text messages, or MessagePack in binary ones.",
};

export function parseSocketMessage(data: Buffer, isBinary: boolean): unknown {
  if (!isBinary) return parseJson(data.toString(), SYNTAX);
  try {
    return unpackr.unpack(data);
  } catch (cause) {
    // The library's message can go on to quote the data.
    const reason = messageOf(cause)
      .match(/^[\w ,]{0,60}/)?.[0]
      .trim();
    throw new UserError(SYNTAX.code, `The binary message is not valid MessagePack: ${reason}.`, {
      hint: SYNTAX.hint,
      cause,
    });
  }
}
