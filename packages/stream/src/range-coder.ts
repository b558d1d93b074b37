/** Probabilities are counted out of 2 to this power. */
export const PROBABILITY_BITS = 14;

// Thirty bits stay a small integer in every JavaScript engine.
const WINDOW_BITS = 30;
const WINDOW = 1 << WINDOW_BITS;
const BYTE_SHIFT = WINDOW_BITS - 8;
const SMALLEST_RANGE = 1 << BYTE_SHIFT;

/**
 * One interface for both directions, so that the model is written once: the encoder writes the value that it is given,
 * the decoder ignores it, and both return the true one.
 */
export interface RangeCoder {
  /** Symbol `s` owns the counts from `table[row + s]` up to `table[row + s + 1]`. */
  symbol(symbol: number, table: Uint16Array, row: number): number;
  /** Up to `PROBABILITY_BITS` bits, with every value as likely as the next. */
  bits(value: number, count: number): number;
}

export class RangeEncoder implements RangeCoder {
  #low = 0;
  #range = WINDOW;
  #start = 0;
  #end = 0;
  readonly #out: Uint8Array;

  constructor(out: Uint8Array) {
    this.#out = out;
  }

  /** How far it has written. */
  get end(): number {
    return this.#end;
  }

  begin(offset: number): void {
    this.#low = 0;
    this.#range = WINDOW;
    this.#start = offset;
    this.#end = offset;
  }

  symbol(symbol: number, table: Uint16Array, row: number): number {
    const step = this.#range >> PROBABILITY_BITS;
    const below = table[row + symbol];
    this.#narrow(step * below, step * (table[row + symbol + 1] - below));
    return symbol;
  }

  bits(value: number, count: number): number {
    const step = this.#range >> count;
    this.#narrow(step * value, step);
    return value;
  }

  /** Ends on the fewest bytes that pin down the range, given that a decoder reads zeros past them. Gives that end. */
  finish(): number {
    const rounding = this.#low === 0 || this.#low + this.#range > WINDOW ? WINDOW - 1 : SMALLEST_RANGE - 1;
    this.#narrow(((this.#low + rounding) & ~rounding) - this.#low, SMALLEST_RANGE - 1);
    while (this.#end > this.#start && this.#out[this.#end - 1] === 0) this.#end--;
    return this.#end;
  }

  /** Ends on bytes that pin down the range whatever follows them, and gives that end. It takes one or two. */
  finishBeforeMore(): number {
    const gapTo = (width: number): number => -this.#low & (width - 1);
    const width = gapTo(SMALLEST_RANGE) + SMALLEST_RANGE <= this.#range ? SMALLEST_RANGE : SMALLEST_RANGE >> 8;
    this.#narrow(gapTo(width), width - 1);
    return this.#end;
  }

  #narrow(offset: number, width: number): void {
    let low = this.#low + offset;
    let range = width;
    if (low >= WINDOW) {
      low -= WINDOW;
      // The carry runs back through any bytes of 255, which wrap to 0.
      for (let at = this.#end - 1; this.#out[at]++ === 255; at--);
    }
    while (range < SMALLEST_RANGE) {
      this.#out[this.#end++] = low >> BYTE_SHIFT;
      low = (low & (SMALLEST_RANGE - 1)) << 8;
      range <<= 8;
    }
    this.#low = low;
    this.#range = range;
  }
}

export class RangeDecoder implements RangeCoder {
  #code = 0;
  #range = WINDOW;
  #bitOffset: number;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array, offset: number) {
    this.#bytes = bytes;
    this.#bitOffset = 8 * offset;
    for (const count of [8, 8, 8, WINDOW_BITS - 24]) this.#code = (this.#code << count) | this.#read(count);
  }

  symbol(_: number, table: Uint16Array, row: number): number {
    const step = this.#range >> PROBABILITY_BITS;
    const count = this.#locate(step, PROBABILITY_BITS);
    let at = row;
    while (table[at + 1] <= count) at++;
    this.#narrow(step * table[at], step * (table[at + 1] - table[at]));
    return at - row;
  }

  bits(_: number, count: number): number {
    const step = this.#range >> count;
    const value = this.#locate(step, count);
    this.#narrow(step * value, step);
    return value;
  }

  /** Damaged bytes can point outside the range. They then decode to wrong values, but always to possible ones. */
  #locate(step: number, bits: number): number {
    this.#code = Math.min(this.#code, (step << bits) - 1);
    return Math.floor(this.#code / step);
  }

  #narrow(offset: number, width: number): void {
    this.#code -= offset;
    for (this.#range = width; this.#range < SMALLEST_RANGE; this.#range <<= 8)
      this.#code = (this.#code << 8) | this.#read(8);
  }

  #read(count: number): number {
    const at = this.#bitOffset >> 3;
    const bytes = this.#bytes;
    const pair = (at < bytes.length ? bytes[at] << 8 : 0) | (at + 1 < bytes.length ? bytes[at + 1] : 0);
    const value = (pair >> (16 - (this.#bitOffset & 7) - count)) & ((1 << count) - 1);
    this.#bitOffset += count;
    return value;
  }
}
