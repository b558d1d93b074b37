/** Listeners by event. `Events` gives each event's value. */
export class Emitter<Events> {
  readonly #listeners: { [Event in keyof Events]?: Set<(value: Events[Event]) => void> } = {};

  on<Event extends keyof Events>(event: Event, listener: (value: Events[Event]) => void): () => void {
    const listeners = this.#listeners[event] ?? new Set();
    this.#listeners[event] = listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  protected emit<Event extends keyof Events>(event: Event, value: Events[Event]): void {
    for (const listener of this.#listeners[event] ?? []) listener(value);
  }
}
