// Runs on the audio thread, whose globals TypeScript's DOM library lacks.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

/** One frame of lip-sync at 48 kHz, so that none waits for the next piece. */
const CHUNK_SAMPLES = 800;

registerProcessor(
  "voice",
  class extends AudioWorkletProcessor {
    #chunk = new Int16Array(CHUNK_SAMPLES);
    #filled = 0;

    process([[samples = []]]: Float32Array[][] | number[][][]): boolean {
      for (const sample of samples) {
        this.#chunk[this.#filled++] = Math.round(32767 * Math.min(Math.max(sample, -1), 1));
        if (this.#filled < CHUNK_SAMPLES) continue;
        this.port.postMessage(this.#chunk);
        this.#filled = 0;
      }
      return true;
    }
  },
);

export {};
