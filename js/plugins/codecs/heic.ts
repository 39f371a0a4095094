// HEIC, through libheif. It is asked what pillow-heif asks it, so that the same files fail and the same pixels come out.

import { type Libheif, loadLibheif, type Pointer, wordAt } from "./libheif.ts";
import type { Decoded, Pixels } from "./pixels.ts";

/** libheif's numbers for a colour space, a chroma format and a channel. */
const GRAY = { space: 2, chroma: 0, channel: 0, channels: 1 };
const RGB = { space: 1, chroma: 10, channel: 10, channels: 3 };
const RGBA = { ...RGB, chroma: 11, channels: 4 };
type Form = typeof GRAY;

/** Its codes for invalid input, an item that is not there, and an error of the HEVC decoder. */
const DAMAGE = [2, 5, 7];
/** And for a type of file or a feature that it lacks. */
const NOT_OPENED = [...DAMAGE, 3, 4];
const NCLX = 0x6e636c78;

let libheif: Libheif;
/** Where a call leaves its `heif_error`, and up to two results. */
let error: Pointer, out: Pointer;

export async function start(_: undefined, library: string): Promise<void> {
  libheif = await loadLibheif(library);
  [error, out] = [libheif._malloc(12), libheif._malloc(8)];
}

const at = (pointer: Pointer, word = 0): number => wordAt(libheif, pointer, word);

/** Turned and cropped, which is how every reader of HEIC gives it. */
export function decode(file: Uint8Array): Decoded {
  const [context, copy] = [libheif._heif_context_alloc(), libheif._malloc(file.length) >>> 0];
  let handles: Pointer[] = [];
  try {
    if (!copy) return "unsupported";
    libheif.HEAPU8.set(file, copy);
    libheif._heif_context_read_from_memory_without_copy(error, context, copy, file.length);
    if (at(error)) return NOT_OPENED.includes(at(error)) ? "unopened" : "unsupported";
    handles = topLevelImages(context);
    const readable = handles.filter((handle) => formOf(handle));
    const primary = readable.find((handle) => libheif._heif_image_handle_is_primary_image(handle)) ?? readable[0];
    return primary && readable.every(hasKnownColours) ? decodeImage(primary, formOf(primary)!) : "unopened";
  } finally {
    for (const handle of handles) libheif._heif_image_handle_release(handle);
    libheif._heif_context_free(context);
    libheif._free(copy);
  }
}

function topLevelImages(context: Pointer): Pointer[] {
  const count = libheif._heif_context_get_number_of_top_level_images(context);
  const ids = libheif._malloc(4 * count);
  libheif._heif_context_get_list_of_top_level_image_IDs(context, ids, count);
  const handles = Array.from({ length: count }, (_, place) => {
    libheif._heif_context_get_image_handle(error, context, at(ids, place), out);
    return at(error) ? [] : [at(out)];
  });
  libheif._free(ids);
  return handles.flat();
}

function formOf(handle: Pointer): Form | undefined {
  libheif._heif_image_handle_get_preferred_decoding_colorspace(error, handle, out, out + 4);
  if (at(error)) return undefined;
  if (libheif._heif_image_handle_has_alpha_channel(handle)) return RGBA;
  return at(out) === GRAY.space ? GRAY : RGB;
}

function hasKnownColours(handle: Pointer): boolean {
  if (libheif._heif_image_handle_get_color_profile_type(handle) !== NCLX) return true;
  libheif._heif_image_handle_get_nclx_color_profile(error, handle, out);
  if (!at(error)) libheif._heif_nclx_color_profile_free(at(out));
  return !at(error);
}

function decodeImage(handle: Pointer, form: Form): Decoded {
  libheif._heif_decode_image(error, handle, out, form.space, form.chroma);
  if (at(error)) return DAMAGE.includes(at(error)) ? "refused" : "unsupported";
  const image = at(out);
  const pixels = packed(image, form);
  libheif._heif_image_release(image);
  if (form === RGBA && libheif._heif_image_handle_is_premultiplied_alpha(handle)) divideByAlpha(pixels.data);
  return pixels;
}

/** Samples of over eight bits are shifted to fill sixteen. */
function packed(image: Pointer, { channel, channels }: Form): Pixels {
  const [width, height] = [libheif._heif_image_get_primary_width(image), libheif._heif_image_get_primary_height(image)];
  const bits = libheif._heif_image_get_bits_per_pixel_range(image, channel);
  const plane = libheif._heif_image_get_plane_readonly(image, channel, out) >>> 0;
  const length = width * channels * Math.ceil(bits / 8);
  const data = new Uint8Array(length * height);
  for (let row = 0, from = plane; row < height; row++, from += at(out))
    data.set(libheif.HEAPU8.subarray(from, from + length), row * length);
  if (bits > 8) new Uint16Array(data.buffer).forEach((sample, place, all) => (all[place] = sample << (16 - bits)));
  return { width, height, channels, data };
}

function divideByAlpha(samples: Uint8Array): void {
  for (let place = 0; place < samples.length; place++) {
    const alpha = samples[place | 3]!;
    if (alpha && place % 4 < 3) samples[place] = Math.min(255, (255 * samples[place]!) / alpha);
  }
}
