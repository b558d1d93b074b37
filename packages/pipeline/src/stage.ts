import { Observable, type OperatorFunction } from "rxjs";

/** An operator with state, fresh for each subscriber, that turns each input into one output or none. */
export function stage<In, Out>(start: () => (input: In) => Out | null): OperatorFunction<In, Out> {
  return (inputs) =>
    new Observable((subscriber) => {
      const step = start();
      return inputs.subscribe({
        next(input) {
          try {
            const output = step(input);
            if (output !== null) subscriber.next(output);
          } catch (error) {
            subscriber.error(error);
          }
        },
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      });
    });
}
