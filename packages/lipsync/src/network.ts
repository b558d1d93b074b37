import { CONTEXT, FEATURE_COUNT } from "./features.ts";
import model from "./model.json" with { type: "json" };

/** For each output, a weight for each input and then a bias. */
interface Layer {
  outputs: number;
  weights: Float32Array;
}

function unpack({ outputs, scale, weights }: typeof model.dense): Layer {
  return { outputs, weights: Float32Array.from(atob(weights), (byte) => scale * ((byte.charCodeAt(0) << 24) >> 24)) };
}

const [DENSE, GATES, MEMORY, OUTPUT] = [model.dense, model.gates, model.memory, model.output].map(unpack);

/** A dense layer and a GRU that tell which viseme is being spoken. `scripts/lipsync/fit.ts` makes its weights. */
export class Network {
  readonly #recent = new Float32Array(CONTEXT * FEATURE_COUNT);
  readonly #dense = new Float32Array(DENSE.outputs);
  readonly #gates = new Float32Array(GATES.outputs);
  readonly #recalled = new Float32Array(this.#gates.length);
  readonly #state = new Float32Array(this.#gates.length / 3);

  /** Takes the next frame, and writes the logarithm of each viseme's odds. */
  step(scores: Float32Array, features: Float32Array): void {
    const [recent, dense, gates, recalled, state] = [
      this.#recent,
      this.#dense,
      this.#gates,
      this.#recalled,
      this.#state,
    ];
    recent.copyWithin(0, FEATURE_COUNT).set(features, recent.length - FEATURE_COUNT);
    apply(dense, DENSE, recent);
    for (let i = 0; i < dense.length; i++) if (dense[i] < 0) dense[i] = 0;
    apply(gates, GATES, dense);
    apply(recalled, MEMORY, state);
    for (let i = 0, size = state.length; i < size; i++) {
      const reset = sigmoid(gates[i] + recalled[i]);
      const keep = sigmoid(gates[size + i] + recalled[size + i]);
      const fresh = Math.tanh(gates[2 * size + i] + reset * recalled[2 * size + i]);
      state[i] = fresh + keep * (state[i] - fresh);
    }
    apply(scores, OUTPUT, state);
  }
}

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

/** Two outputs and two inputs at a time, so that fewer sums wait for the one before. Every size is even. */
function apply(out: Float32Array, { outputs, weights }: Layer, input: Float32Array): void {
  const size = input.length;
  for (let output = 0; output < outputs; output += 2) {
    const firstRow = output * (size + 1);
    const secondRow = firstRow + size + 1;
    let first = weights[firstRow + size];
    let second = weights[secondRow + size];
    for (let i = 0; i < size; i += 2) {
      const even = input[i];
      const odd = input[i + 1];
      first += weights[firstRow + i] * even + weights[firstRow + i + 1] * odd;
      second += weights[secondRow + i] * even + weights[secondRow + i + 1] * odd;
    }
    out[output] = first;
    out[output + 1] = second;
  }
}
