/** Paints landscapes: a sky, ridges that fade with distance, and sometimes water that mirrors them. */

import { blend, fractal, noise, ramp, seededRandom, type Random } from "./noise.ts";

export const SCENES = ["coast", "desert", "forest", "mountain"] as const;
export type Scene = (typeof SCENES)[number];

export interface Picture {
  width: number;
  height: number;
  /** RGBA. */
  data: Uint8ClampedArray;
}

type Colour = readonly [number, number, number];

interface Light {
  name: string;
  zenith: Colour;
  horizon: Colour;
  cloud: Colour;
}

const LIGHTS: readonly Light[] = [
  { name: "at noon", zenith: [44, 108, 194], horizon: [196, 222, 238], cloud: [255, 255, 255] },
  { name: "at sunset", zenith: [66, 72, 138], horizon: [255, 168, 100], cloud: [255, 196, 160] },
  { name: "in the morning", zenith: [92, 152, 200], horizon: [255, 230, 186], cloud: [255, 246, 230] },
  { name: "at dusk", zenith: [46, 58, 120], horizon: [236, 156, 168], cloud: [222, 170, 196] },
  { name: "after rain", zenith: [66, 124, 156], horizon: [212, 230, 220], cloud: [238, 242, 242] },
];

interface Terrain {
  ground: Colour;
  ridges: number;
  /** The height of a ridge, as a share of the picture's. */
  relief: number;
  octaves: number;
  cover?: "trees" | "snow";
  water?: Colour;
}

const TERRAINS: Record<Scene, Terrain> = {
  coast: { ground: [58, 78, 54], ridges: 3, relief: 0.36, octaves: 6, water: [16, 98, 128] },
  desert: { ground: [200, 116, 54], ridges: 5, relief: 0.24, octaves: 2 },
  forest: { ground: [40, 96, 48], ridges: 5, relief: 0.22, octaves: 3, cover: "trees" },
  mountain: { ground: [56, 60, 76], ridges: 4, relief: 0.5, octaves: 6, cover: "snow" },
};

const SNOW: Colour = [244, 246, 252];
const SUN: Colour = [255, 250, 228];

const lightOf = (seed: number): Light => LIGHTS[seed % LIGHTS.length]!;

/** The time of day in the picture with this seed, as a caption would put it. */
export const timeOfDay = (seed: number): string => lightOf(seed).name;

export function paintLandscape(scene: Scene, seed: number, width: number, height: number): Picture {
  const picture = { width, height, data: new Uint8ClampedArray(width * height * 4).fill(255) };
  const random = seededRandom(seed);
  const [terrain, light] = [TERRAINS[scene], lightOf(seed)];
  const horizon = random(0.32, 0.56);
  const shore = terrain.water ? horizon + 0.14 : 1;

  paintSky(picture, light, horizon, random);
  for (let ridge = 0; ridge < terrain.ridges; ridge++) {
    const nearness = ridge / (terrain.ridges - 1);
    paintRidge(picture, terrain, light, blend(horizon, shore - 0.08, nearness), nearness, random);
  }
  if (terrain.water) paintWater(picture, terrain.water, Math.round(shore * height), seed);
  return picture;
}

/** Makes the corners transparent, as a screenshot of a window has them. */
export function roundCorners(picture: Picture): Picture {
  const { width, height, data } = picture;
  const radius = height / 5;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = Math.max(0, radius - x, x + 1 - (width - radius));
      const down = Math.max(0, radius - y, y + 1 - (height - radius));
      data[(y * width + x) * 4 + 3] = 255 * (1 - ramp(radius, radius + 1, Math.hypot(across, down)));
    }
  }
  return picture;
}

/** Moves one pixel some of the way to a colour. */
function tint(picture: Picture, x: number, y: number, colour: Colour, share: number, brightness = 1): void {
  const start = (y * picture.width + x) * 4;
  for (let channel = 0; channel < 3; channel++) {
    picture.data[start + channel] = blend(picture.data[start + channel]!, colour[channel]! * brightness, share);
  }
}

function paintSky(picture: Picture, light: Light, horizon: number, random: Random): void {
  const { width, height } = picture;
  const sun = { x: random(0.1, 0.9) * width, y: random(0.3, 0.7) * horizon * height };
  const [cloudSeed, clearness] = [Math.floor(random(0, 1e6)), random(0.42, 0.58)];
  for (let y = 0; y < height; y++) {
    const altitude = Math.max(0, 1 - y / (horizon * height * 1.1));
    for (let x = 0; x < width; x++) {
      tint(picture, x, y, light.horizon, 1);
      tint(picture, x, y, light.zenith, altitude ** 0.8);
      if (altitude === 0) continue;
      const fromSun = Math.hypot(x - sun.x, y - sun.y) / height;
      tint(picture, x, y, SUN, Math.max(0.8 * Math.exp(-fromSun * 8), 1 - ramp(0.025, 0.035, fromSun)));
      const cloud = fractal((x / height) * 2.4, (y / height) * 8, cloudSeed, 5);
      tint(picture, x, y, light.cloud, 0.85 * ramp(clearness, clearness + 0.25, cloud) * ramp(0, 0.3, altitude));
    }
  }
}

function paintRidge(
  picture: Picture,
  terrain: Terrain,
  light: Light,
  base: number,
  nearness: number,
  random: Random,
): void {
  const { width, height } = picture;
  const seed = Math.floor(random(0, 1e6));
  const [relief, tilt] = [terrain.relief * blend(1, 0.6, nearness), random(-0.16, 0.16)];
  const treeSize = blend(0.012, 0.05, nearness);
  for (let x = 0; x < width; x++) {
    const across = x / height;
    let crest = base + tilt * (x / width - 0.5) + relief * (0.5 - fractal(across * 2.6, 0, seed, terrain.octaves));
    if (terrain.cover === "trees") {
      const tree = across / treeSize;
      const fromTrunk = Math.abs((tree % 1) - 0.5) * 2;
      crest -= treeSize * (1 - fromTrunk) * blend(0.8, 2.6, noise(Math.floor(tree), 0, seed));
    }
    for (let y = Math.max(0, Math.floor(crest * height)); y < height; y++) {
      const down = y / height;
      const edge = Math.min(1, y + 1 - crest * height);
      const folds = fractal(across * 9 + down * 5, down * 7, seed, Math.min(4, terrain.octaves));
      const grain = noise(x * 0.4, y * 0.4, seed) - 0.5;
      const brightness = blend(0.55, 1.4, folds) + grain * blend(0.2, 0.5, nearness);
      const snowy = terrain.cover === "snow" && nearness < 0.7 && down - crest < (folds - 0.36) * 0.5;
      tint(picture, x, y, snowy ? SNOW : terrain.ground, edge, snowy ? blend(0.7, 1.15, folds) : brightness);
      const haze = (1 - nearness) * (0.42 + 0.4 * ramp(0, 0.25, down - crest));
      tint(picture, x, y, light.horizon, edge * haze * 0.8);
      tint(picture, x, y, light.zenith, edge * haze * 0.25);
    }
  }
}

function paintWater(picture: Picture, water: Colour, shore: number, seed: number): void {
  const { width, height, data } = picture;
  for (let y = shore; y < height; y++) {
    const nearness = (y - shore) / (height - shore);
    for (let x = 0; x < width; x++) {
      const ripple = noise(x / blend(8, 26, nearness), y * 0.9, seed) - 0.5;
      const mirrored = Math.round(2 * shore - y - 1 + ripple * blend(3, 22, nearness));
      const source = (Math.min(shore - 1, Math.max(0, mirrored)) * width + x) * 4;
      data.copyWithin((y * width + x) * 4, source, source + 3);
      tint(picture, x, y, water, blend(0.3, 0.6, nearness), 1 + ripple * 0.6);
    }
  }
}
