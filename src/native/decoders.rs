//! The decoders that the wheel lends to the scan: those of `codecs/`, and pillow-heif if it is installed.

use super::decoding_process;
use batchlens::scan::codecs::{self, Decoded, Decoder, Pixels};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

pub fn lend() {
    codecs::lend(|decoder, file| match decoder {
        Decoder::Heic => {
            Python::try_attach(|py| heic(py, file).ok()).flatten().unwrap_or(Decoded::Unsupported)
        }
        _ => decoding_process::decode(decoder, file),
    });
}

fn heic(py: Python, file: &[u8]) -> PyResult<Decoded> {
    let answer = py.import("batchlens.heic")?.call_method1("decode", (PyBytes::new(py, file),))?;
    if let Ok(name) = answer.extract::<String>() {
        return Ok(Decoded::failure(&name));
    }
    let (width, height, channels, data): (_, _, _, PyBackedBytes) = answer.extract()?;
    Ok(Decoded::Pixels(Pixels { width, height, channels, data: data.to_vec() }))
}
