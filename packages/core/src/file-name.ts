const NOT_PORTABLE = /[<>:"|?*\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;

/** Whether every system allows a file of this name. */
export function isPortableName(name: string): boolean {
  return !NOT_PORTABLE.test(name);
}

/** Makes any text, such as a slate, into one portable file name. */
export function toFileName(text: string): string {
  const plain = text.normalize().replace(/[\\/<>:"|?*\p{Cc}]+/gu, "-");
  const name = [...plain]
    .slice(0, 48)
    .join("")
    .replace(/^[-. ]+|[-. ]+$/g, "");
  if (name === "") return "untitled";
  return isPortableName(name) ? name : `_${name}`;
}
