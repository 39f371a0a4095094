// A worker's plugins.

import { thread } from "#thread";
import type * as unpack from "./unpack.ts";
import type { Codec } from "./codecs/module.ts";
import type * as heic from "./codecs/heic.ts";
import type * as parquet from "./parquet/plugin.ts";
import type { PluginPlaces } from "./files.ts";

export interface Plugins {
  avif: Codec;
  heic: typeof heic;
  hevc: Codec;
  jpeg2000: Codec;
  parquet: typeof parquet;
  unpack: typeof unpack;
}

export type PluginName = keyof Plugins;

let places: PluginPlaces;
const loading = new Map<PluginName, Promise<void>>();
const loaded: Partial<Plugins> = {};

export function locatePlugins(files: PluginPlaces): void {
  places = files;
}

/** Undefined when it cannot be had, as on a page that is offline. */
export async function loadPlugin<Name extends PluginName>(name: Name): Promise<Plugins[Name] | undefined> {
  if (!loading.has(name))
    loading.set(
      name,
      start(name).catch(() => void (loaded[name] = undefined)),
    );
  await loading.get(name);
  return loaded[name];
}

/** For code that cannot wait: what `loadPlugin` gave earlier. */
export function loadedPlugin<Name extends PluginName>(name: Name): Plugins[Name] | undefined {
  return loaded[name];
}

/** Whether it has been loaded, or has failed to. */
export function wasTried(name: PluginName): boolean {
  return name in loaded;
}

async function start(name: PluginName): Promise<void> {
  const { script, wasm, library } = places[name];
  const [plugin, binary] = await Promise.all([import(script), wasm && thread.asset(wasm)]);
  loaded[name] = (await plugin.start?.(binary, library)) ?? plugin;
}
