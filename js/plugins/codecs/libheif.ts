// libheif's C interface, from the optional package libheif-js. That is under the LGPL, so it is never bundled.

export type Pointer = number;

/** A function that returns a `heif_error` writes it to its first argument. */
export interface Libheif {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  _malloc(bytes: number): Pointer;
  _free(memory: Pointer): void;
  _de265_set_parameter_bool(decoder: Pointer, parameter: number, value: number): void;
  _heif_get_decoder_descriptors(format: number, out: Pointer, count: number): number;
  _heif_context_alloc(): Pointer;
  _heif_context_free(context: Pointer): void;
  _heif_context_read_from_memory_without_copy(error: Pointer, context: Pointer, file: Pointer, bytes: number): void;
  _heif_context_get_number_of_top_level_images(context: Pointer): number;
  _heif_context_get_list_of_top_level_image_IDs(context: Pointer, out: Pointer, count: number): number;
  _heif_context_get_image_handle(error: Pointer, context: Pointer, id: number, out: Pointer): void;
  _heif_image_handle_get_preferred_decoding_colorspace(error: Pointer, handle: Pointer, ...out: Pointer[]): void;
  _heif_image_handle_get_color_profile_type(handle: Pointer): number;
  _heif_image_handle_get_nclx_color_profile(error: Pointer, handle: Pointer, out: Pointer): void;
  _heif_nclx_color_profile_free(profile: Pointer): void;
  _heif_image_handle_is_primary_image(handle: Pointer): number;
  _heif_image_handle_is_premultiplied_alpha(handle: Pointer): number;
  _heif_image_handle_has_alpha_channel(handle: Pointer): number;
  _heif_image_handle_release(handle: Pointer): void;
  _heif_decode_image(error: Pointer, handle: Pointer, out: Pointer, space: number, chroma: number): void;
  _heif_image_get_primary_width(image: Pointer): number;
  _heif_image_get_primary_height(image: Pointer): number;
  _heif_image_get_bits_per_pixel_range(image: Pointer, channel: number): number;
  _heif_image_get_plane_readonly(image: Pointer, channel: number, stride: Pointer): Pointer;
  _heif_image_release(image: Pointer): void;
}

export function wordAt(libheif: Libheif, pointer: Pointer, word = 0): number {
  return libheif.HEAPU32[(pointer >>> 2) + word]!;
}

const HEVC = 1;
/** The place of `new_decoder2` in a `heif_decoder_plugin`, in words. */
const NEW_DECODER = 14;
/** libde265's parameters that disable deblocking and sample adaptive offset. */
const WITHOUT_FILTERS = [7, 8];

/**
 * A table of functions takes only those of a wasm module, and this one hands back what it is given:
 * `(module (import "a" "f" (func (param i32 i32 i32))) (export "f" (func 0)))`
 */
// prettier-ignore
const RELAY = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 7, 1, 96, 3, 127, 127, 127, 0,
  2, 7, 1, 1, 97, 1, 102, 0, 0,
  7, 5, 1, 1, 102, 0, 0,
]);

export async function loadLibheif(url: string): Promise<Libheif> {
  const { default: create } = await import(url);
  let exported: unknown[] = [];
  const libheif: Libheif = await create({
    print() {},
    printErr() {},
    instantiateWasm(
      this: { wasmBinary: BufferSource },
      imports: WebAssembly.Imports,
      adopt: (instance: WebAssembly.Instance) => unknown,
    ) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(this.wasmBinary), imports);
      exported = Object.values(instance.exports);
      return adopt(instance);
    },
  });
  restoreLoopFilters(
    libheif,
    exported.find((one) => one instanceof WebAssembly.Table)!,
  );
  return libheif;
}

/**
 * Built for JavaScript, libheif turns off HEVC's loop filters in each new decoder, and has no setting for it. That leaves
 * block edges that no loader sees. This knows the layout of libheif's structures, which is why the package is pinned.
 */
function restoreLoopFilters(libheif: Libheif, functions: WebAssembly.Table): void {
  const at = (pointer: Pointer, word = 0): number => wordAt(libheif, pointer, word);
  const plugins = libheif._malloc(4);
  libheif._heif_get_decoder_descriptors(HEVC, plugins, 1);
  const place = at(at(plugins), NEW_DECODER);
  libheif._free(plugins);

  const newDecoder = functions.get(place);
  const f = (error: Pointer, out: Pointer, options: Pointer): void => {
    newDecoder(error, out, options);
    for (const parameter of WITHOUT_FILTERS) libheif._de265_set_parameter_bool(at(at(out)), parameter, 0);
  };
  functions.set(place, new WebAssembly.Instance(new WebAssembly.Module(RELAY), { a: { f } }).exports.f);
}
