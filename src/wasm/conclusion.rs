//! Making a report, and handing it over in pieces: it can name millions of files.

use super::convert::{input_error, to_js};
use super::session::Session;
use batchlens::report::Report;
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use wasm_bindgen::prelude::*;

const PIECE_BYTES: usize = 1 << 20;

#[derive(Serialize)]
struct TracedReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<serde_json::Value>,
}

#[wasm_bindgen]
impl Session {
    /// Simulates on the facts so far, and keeps the report here.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn conclude(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.audit.report().map_err(input_error)?.verdict)
    }

    /// Hands `take` the latest report as JSON in UTF-8, a piece at a time. `trace` is JSON to add to it.
    #[wasm_bindgen(js_name = writeJson)]
    pub fn write_json(&self, trace: Option<String>, take: &Function) -> Result<(), JsError> {
        let report = self.audit.latest_report().map_err(|message| JsError::new(&message))?;
        let trace = trace.as_deref().map(serde_json::from_str).transpose()?;
        let mut pieces = BufWriter::with_capacity(PIECE_BYTES, Pieces(take));
        serde_json::to_writer_pretty(&mut pieces, &TracedReport { report, trace })?;
        writeln!(pieces)?;
        Ok(pieces.flush()?)
    }
}

struct Pieces<'a>(&'a Function);

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = self.0.call1(&JsValue::NULL, &Uint8Array::from(bytes));
        taken.map(|_| bytes.len()).map_err(|error| io::Error::other(format!("{error:?}")))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
