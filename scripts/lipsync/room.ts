// What rooms and microphones do to a voice, at random.

let state = 1;

/** Evenly from `low` to `high`, and the same on every run. */
export function between(low = 0, high = 1): number {
  state = (Math.imul(state, 1664525) + 1013904223) | 0;
  return low + ((high - low) * (state >>> 0)) / 2 ** 32;
}

export const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(between(0, items.length))];
const chance = (share: number): boolean => between() < share;
const decibels = (low: number, high: number): number => 10 ** (between(low, high) / 20);
const hertz = (low: number, high: number): number => low * (high / low) ** between();

/** Changes speech in place, or with `isSpoken` false fills silence with a room's sounds alone. */
export function putInRoom(sound: Float32Array, rate: number, isSpoken: boolean): void {
  const level = isSpoken ? loudnessOf(sound) : 0.1;
  const noises = [
    [isSpoken ? 0.7 : 0.8, fan, -50, -10],
    [isSpoken ? 0.25 : 0.6, keyboard, -30, -3],
    [0.3, breaths, -35, -15],
  ] as const;
  for (const [share, make, low, high] of noises) {
    if (!chance(share)) continue;
    const noise = make(new Float32Array(sound.length), rate);
    const gain = (level * decibels(low, high)) / (loudnessOf(noise) || 1);
    const start = chance(0.25) ? Math.floor(between(0, sound.length / 2)) : 0;
    for (let i = start; i < sound.length; i++) sound[i] += gain * noise[i];
  }
  if (chance(0.6)) reverberate(sound, rate);
  for (let i = 0; i < 3; i++) mixBand(sound, hertz(100, 6000) / rate, between(0.5, 2), 1, decibels(-9, 9) - 1);
  if (chance(0.3)) mixBand(sound, hertz(40, 120) / rate, 0.4, 1, -1);
  if (chance(0.2)) for (let i = 0, cutoff = hertz(3000, 6000) / rate; i < 4; i++) lowPass(sound, cutoff);
  if (chance(0.1)) {
    const most = level * between(1, 4);
    for (let i = 0; i < sound.length; i++) sound[i] = Math.tanh(sound[i] / most);
  }
}

function loudnessOf(sound: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < sound.length; i++) sum += sound[i] ** 2;
  return Math.sqrt(sum / sound.length);
}

/** Gives `dry` of the sound and `wet` of one band of it. `centre` is in cycles a sample. */
function mixBand(sound: Float32Array, centre: number, sharpness: number, dry: number, wet: number): void {
  const angle = 2 * Math.PI * Math.min(centre, 0.45);
  const width = Math.sin(angle) / (2 * sharpness);
  filter(sound, [width, 0, -width], [1 + width, -2 * Math.cos(angle), 1 - width], dry, wet);
}

function lowPass(sound: Float32Array, cutoff: number): void {
  const angle = 2 * Math.PI * Math.min(cutoff, 0.45);
  const [cos, width] = [Math.cos(angle), Math.sin(angle) / Math.SQRT2];
  filter(sound, [(1 - cos) / 2, 1 - cos, (1 - cos) / 2], [1 + width, -2 * cos, 1 - width], 0, 1);
}

function filter(sound: Float32Array, [b0, b1, b2]: number[], [a0, a1, a2]: number[], dry: number, wet: number): void {
  for (let i = 0, first = 0, second = 0, scale = 1 / a0; i < sound.length; i++) {
    // The tiny offset keeps silence from decaying into denormal numbers, which are slow.
    const input = sound[i] + 1e-20;
    const output = (b0 * input + first) * scale;
    first = b1 * input - a1 * output + second;
    second = b2 * input - a2 * output;
    sound[i] = dry * input + wet * output;
  }
}

function reverberate(sound: Float32Array, rate: number): void {
  const dry = sound.slice();
  const [seconds, gain] = [between(0.1, 0.6), decibels(-32, -12)];
  for (let wall = 0; wall < 8; wall++) {
    const delay = Math.round(rate * between(0.002, 0.05));
    const kept = pick([-1, 1]) * 0.001 ** (delay / rate / seconds);
    const strength = gain * Math.sqrt(1 - kept ** 2);
    const echo = new Float64Array(delay);
    for (let i = 0, at = 0; i < sound.length; i++, at = at + 1 === delay ? 0 : at + 1) {
      sound[i] += strength * echo[at];
      echo[at] = dry[i] + kept * echo[at];
    }
  }
}

function fan(sound: Float32Array, rate: number): Float32Array {
  const dullness = pick([0, 0.6, 0.9, 0.97, 0.995]);
  for (let i = 1; i < sound.length; i++) sound[i] = dullness * sound[i - 1] + between(-1, 1);
  mixBand(sound, hertz(150, 3000) / rate, between(0.5, 6), 1, between(0, 4));
  if (chance(0.5)) return sound;
  const hum = new Float32Array(Math.round(rate / hertz(48, 320)));
  const [strength, fall] = [loudnessOf(sound) * decibels(-12, 15), between(0.7, 2)];
  for (let harmonic = 1; harmonic <= 8; harmonic++) {
    const size = (strength * between()) / harmonic ** fall;
    for (let i = 0; i < hum.length; i++) hum[i] += size * Math.sin((2 * Math.PI * harmonic * i) / hum.length);
  }
  for (let i = 0; i < sound.length; i++) sound[i] += hum[i % hum.length];
  return sound;
}

/** Keys, mouse buttons and knocks on the desk. */
function keyboard(sound: Float32Array, rate: number): Float32Array {
  const [pace, pitch, ring] = [hertz(0.08, 0.8), hertz(150, 4000), hertz(0.002, 0.03)];
  for (let t = between(0, 1); t * rate < sound.length; t += pace * between(0.2, 1.8)) {
    const decay = rate * ring * between(0.5, 1.5);
    const click = new Float32Array(Math.round(6 * decay + 0.03 * rate));
    for (let i = 0, size = decibels(-14, 0); i < click.length; i++, size *= 1 - 1 / decay)
      click[i] = size * between(-1, 1);
    mixBand(click, (pitch * between(0.7, 1.4)) / rate, hertz(1, 20), between(0, 0.5), 4);
    mixBand(click, hertz(100, 5000) / rate, hertz(1, 12), 1, between(0, 6));
    addAt(sound, click, Math.round(t * rate));
  }
  return sound;
}

function breaths(sound: Float32Array, rate: number): Float32Array {
  for (let t = between(0, 2); t * rate < sound.length; t += between(0.8, 3)) {
    const length = Math.round(rate * between(0.2, 0.7));
    const breath = new Float32Array(length).map((_, i) => (between(-1, 1) * i * (length - i)) / length ** 2);
    mixBand(breath, hertz(500, 2500) / rate, between(0.7, 3), 0.1, 1);
    addAt(sound, breath, Math.round(t * rate));
  }
  return sound;
}

export function addAt(sound: Float32Array, part: Float32Array, start: number, gain = 1): void {
  for (let i = 0; i < part.length && start + i < sound.length; i++) sound[start + i] += gain * part[i];
}
