/** Seeded randomness, so that every build paints the same pictures. */

export type Random = (low?: number, high?: number) => number;

function hash(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function seededRandom(seed: number): Random {
  let draws = 0;
  return (low = 0, high = 1) => low + (high - low) * hash(draws++, 0, seed);
}

export const blend = (from: number, to: number, share: number): number => from + (to - from) * share;

/** Rises smoothly from 0 at `low` to 1 at `high`. */
export function ramp(low: number, high: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - low) / (high - low)));
  return share * share * (3 - 2 * share);
}

/** Smooth noise between 0 and 1, with features about one unit wide. */
export function noise(x: number, y: number, seed: number): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const across = ramp(0, 1, x - column);
  const top = blend(hash(column, row, seed), hash(column + 1, row, seed), across);
  const bottom = blend(hash(column, row + 1, seed), hash(column + 1, row + 1, seed), across);
  return blend(top, bottom, ramp(0, 1, y - row));
}

/** Noise with finer and fainter layers on top, as clouds and ridges have. */
export function fractal(x: number, y: number, seed: number, octaves: number): number {
  let sum = 0;
  for (let octave = 0; octave < octaves; octave++) {
    const scale = 1 << octave;
    sum += noise(x * scale, y * scale, seed + octave) / scale;
  }
  return sum / (2 - 2 / (1 << octaves));
}
