import { type Signal, signal } from "@preact/signals";

/** A view preference that this browser keeps. All else lives on the server. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const key = `mien.v1.${name}`;
  try {
    const preference = signal<T>(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial);
    preference.subscribe((value) => localStorage.setItem(key, JSON.stringify(value)));
    return preference;
  } catch {
    // Storage is switched off.
    return signal(initial);
  }
}

/** Whether a device was on just before this page was reloaded. It is kept for this tab alone, so no other switches one on. */
export function wasOnBeforeReload(name: string, isOn: () => boolean): boolean {
  const key = `mien.v1.${name}`;
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  try {
    const wasOn = sessionStorage.getItem(key) === "true" && visit?.type === "reload";
    addEventListener("pagehide", () => sessionStorage.setItem(key, String(isOn())));
    return wasOn;
  } catch {
    // Storage is switched off.
    return false;
  }
}
