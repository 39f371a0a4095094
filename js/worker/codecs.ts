// Lends the decoders among the plugins to the core, which cannot wait while one is fetched.

import { loadedPlugin, loadPlugin, type PluginName, type Plugins, wasTried } from "../plugins/load.ts";
import type { Decoded } from "../plugins/codecs/pixels.ts";

/** A plugin that the core has asked for, and that was not yet fetched. */
let lacking: PluginName | undefined;

function plugin<Name extends PluginName>(name: Name): Plugins[Name] | undefined {
  if (!wasTried(name)) lacking = name;
  return loadedPlugin(name);
}

export function decode(name: "avif" | "heic" | "hevc" | "jpeg2000", file: Uint8Array, lenient: boolean): Decoded {
  return plugin(name)?.decode(file, lenient) ?? "unsupported";
}

/** Runs `work`, and again whenever it lacked a decoder that has since been fetched. */
export function withDecoders<Value>(work: () => Value): Value | Promise<Value> {
  lacking = undefined;
  const value = work();
  return lacking ? loadPlugin(lacking).then(() => withDecoders(work)) : value;
}
