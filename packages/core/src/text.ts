const QUOTED_LENGTH = 60;

/** Names come from files and phones, and must not steer a terminal or break a message's line. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Quotes someone else's text for a message: short, on one line, with no control characters to reach a terminal. */
export function quote(text: string): string {
  return `"${shorten(text, QUOTED_LENGTH).replace(/\p{Cc}/gu, "\uFFFD")}"`;
}

/** "1 frame", "2 frames". */
export function countOf(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** "jawOpen, jawLeft and 3 more". */
export function listFirst(names: readonly string[], count: number): string {
  const rest = names.length - count;
  return names.slice(0, count).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function capitalize(name: string): string {
  return name[0].toUpperCase() + name.slice(1);
}

/** A name's letters and digits alone, in lower case, so that its spellings compare equal. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "");
}
