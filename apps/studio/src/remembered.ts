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
