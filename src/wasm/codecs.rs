//! The decoders that JavaScript lends to the scan.

use batchlens::scan::codecs::{self, Decoded, Decoder, Pixels};
use js_sys::Uint8Array;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See js/worker/codecs.ts. An exception from it ends the worker, as a trap does.
    pub type CodecHost;
    #[wasm_bindgen(method)]
    fn decode(this: &CodecHost, plugin: &str, file: Uint8Array, lenient: bool) -> JsValue;

    type HostPixels;
    #[wasm_bindgen(method, getter)]
    fn width(this: &HostPixels) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &HostPixels) -> u32;
    #[wasm_bindgen(method, getter)]
    fn channels(this: &HostPixels) -> u8;
    #[wasm_bindgen(method, getter)]
    fn data(this: &HostPixels) -> Vec<u8>;
}

thread_local! {
    static HOST: OnceCell<CodecHost> = const { OnceCell::new() };
}

#[wasm_bindgen(js_name = lendCodecs)]
pub fn lend_codecs(host: CodecHost) {
    HOST.with(|kept| drop(kept.set(host)));
    codecs::lend(decode);
}

fn decode(decoder: Decoder, file: &[u8]) -> Decoded {
    let plugin = match decoder {
        Decoder::Avif | Decoder::LenientAvif => "avif",
        Decoder::Heic => "heic",
        Decoder::HevcCheck => "hevc",
        Decoder::Jpeg2000 => "jpeg2000",
    };
    let ask = |host: &CodecHost| host.decode(plugin, file.into(), decoder == Decoder::LenientAvif);
    let answer = HOST.with(|host| host.get().map(ask)).unwrap_or_default();
    if !answer.is_object() {
        return Decoded::failure(&answer.as_string().unwrap_or_default());
    }
    let pixels: HostPixels = answer.unchecked_into();
    let (width, height, channels) = (pixels.width(), pixels.height(), pixels.channels());
    Decoded::Pixels(Pixels { width, height, channels, data: pixels.data() })
}
