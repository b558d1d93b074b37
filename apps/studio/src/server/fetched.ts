import type { Links, Topic } from "@mien/api";
import type { Problem } from "@mien/core";
import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type Answer, api, call, type Input, type Method, problemOf } from "./api.ts";
import { latestOnly } from "./ordering.ts";

export interface Fetched<T> {
  /** Null until the first answer. */
  data: T | null;
  problem: Problem | null;
}

/** Each counts up when the server says that its list has changed. */
export const revisions: Record<Topic, Signal<number>> = {
  expressions: signal(0),
  poses: signal(0),
  mixes: signal(0),
  clips: signal(0),
  avatars: signal(0),
  backgrounds: signal(0),
  props: signal(0),
  takes: signal(0),
  links: signal(0),
};

/** The answer to a GET, fetched while something shows it, and again when its input or `changesWith` changes. */
export function fetched<M extends Method>(
  method: M,
  inputOf: () => Input<M> | null,
  changesWith: ReadonlySignal<unknown>,
): ReadonlySignal<Fetched<Answer<M>>> {
  const inTurn = latestOnly();
  let subject: string | undefined;
  let stop = (): void => {};

  const refresh = (): void => {
    void changesWith.value;
    const input = inputOf();
    const asked = JSON.stringify(input && { ...(input as object), query: null });
    // Another query on the same thing keeps the old answer up meanwhile; another thing does not.
    if (subject !== asked) state.value = { data: null, problem: null };
    subject = asked;
    if (input === null) return;
    void inTurn(async () => {
      const answer = await call(method, input).then(
        (data) => ({ data, problem: null }),
        (error) => ({ data: state.peek().data, problem: problemOf(error) }),
      );
      if (subject === asked) state.value = answer;
    });
  };

  const state: Signal<Fetched<Answer<M>>> = signal(
    { data: null, problem: null },
    {
      // Not at once: the first watcher is in the middle of reading this signal.
      watched() {
        const starting = setTimeout(() => {
          stop = effect(refresh);
        });
        stop = () => clearTimeout(starting);
      },
      unwatched: () => stop(),
    },
  );
  return state;
}

export const linkSets = fetched(api.links.$get, () => ({}), revisions.links);

/** The links for a phone in the room. `isLocal` says that Mien listens on this computer alone, where none can come. */
export const phoneLinks = computed((): (Links & { isLocal: boolean }) | null => {
  const { data } = linkSets.value;
  return data && { ...(data.lan ?? data.public ?? data.local), isLocal: !data.lan && !data.public };
});
