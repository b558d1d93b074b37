/** The WebAssembly build alone, which has no types of its own. The package's main entry would load native code. */
declare module "@evan/opus/wasm/index.mjs" {
  interface Options {
    channels: 1 | 2;
    sample_rate: number;
  }
  export class Encoder {
    constructor(options: Options & { application: "voip" | "audio" });
    ctl(request: number, value?: number): number;
    encode(samples: Int16Array): Uint8Array;
  }
  export class Decoder {
    constructor(options: Options);
    decode(packet: Uint8Array): Uint8Array;
  }
}
