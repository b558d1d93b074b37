export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `mouthSmileLeft` and `ARM_LEFT` become "Mouth smile left" and "Arm left". */
export function labelOf(id: string): string {
  return capitalised(id.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase());
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const inSeconds = (seconds: number): string => `${Number(seconds.toFixed(2))} s`;

export const inMetres = (metres: number): string => `${Number(metres.toFixed(3))} m`;

export const inDegrees = (degrees: number): string => `${Math.round(degrees)}°`;

/** `1:05.25`, with hours once there are any. */
export function clock(seconds: number, decimals = 0): string {
  const steps = Math.floor(Math.max(seconds, 0) * 10 ** decimals + 1e-6);
  const whole = Math.floor(steps / 10 ** decimals);
  const pad = (value: number, digits = 2): string => String(value).padStart(digits, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const fraction = decimals > 0 ? `.${pad(steps % 10 ** decimals, decimals)}` : "";
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}${fraction}`;
}

export function inBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Whether any of the texts holds what was searched for, in any letter case and with or without accents. */
export function matches(search: string, texts: string[]): boolean {
  const fold = (text: string): string =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .trim()
      .toLowerCase();
  const wanted = fold(search);
  return wanted === "" || texts.some((text) => fold(text).includes(wanted));
}

/** The name itself, or else the first of `name-2`, `name-3` and so on that is free, also where case is ignored. */
export function freeName(name: string, taken: string[], ending = ""): string {
  const used = new Set(taken.map((other) => other.toLowerCase()));
  let candidate = name + ending;
  for (let number = 2; used.has(candidate.toLowerCase()); number++) candidate = `${name}-${number}${ending}`;
  return candidate;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function dateOf(timestamp: string | null): string {
  const time = Date.parse(timestamp ?? "");
  return Number.isNaN(time) ? "" : DATE.format(time);
}

/** A source's name, with the end of its id where another has the same name, as two phones with one app have. */
export function nameAmong(sources: { name: string }[], { id, name }: { id: string; name: string }): string {
  return sources.filter((other) => other.name === name).length > 1
    ? `${name} (${id.slice(id.indexOf(":") + 1)})`
    : name;
}

/** The extension has its dot, and is empty where there is none. */
export function splitExtension(name: string): [stem: string, extension: string] {
  const stem = name.replace(/\.[^.]*$/, "");
  return [stem, name.slice(stem.length)];
}
