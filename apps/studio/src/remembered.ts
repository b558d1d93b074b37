import { type Signal, signal } from "@preact/signals";

/** A view preference that this browser keeps, or with `sessionStorage` this tab. All else lives on the server. */
export function remembered<T>(
  name: string,
  initial: T,
  storage: "localStorage" | "sessionStorage" = "localStorage",
): Signal<T> {
  const key = `mien.v1.${name}`;
  const preference = signal<T>(tryStorage(() => JSON.parse(window[storage].getItem(key) ?? "null")) ?? initial);
  preference.subscribe((value) => tryStorage(() => window[storage].setItem(key, JSON.stringify(value))));
  return preference;
}

/** Storage may be switched off, or full. */
function tryStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Whether a device was on just before this page was reloaded. It is kept for this tab alone, so no other switches one on. */
export function wasOnBeforeReload(name: string, isOn: () => boolean): boolean {
  const wasOn = remembered(name, false, "sessionStorage");
  addEventListener("pagehide", () => (wasOn.value = isOn()));
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return wasOn.value && visit?.type === "reload";
}
