//! Archives, read through a JavaScript function that gives a range of their bytes.

use super::convert::{input_error, to_js};
use batchlens::dataset::archive::{self, ArchiveMember, Reader, Store};
use js_sys::{Function, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

struct Ranges<'a>(&'a Function);

impl Store for Ranges<'_> {
    fn read(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, String> {
        let bytes =
            self.0.call2(&JsValue::NULL, &(offset as f64).into(), &length.into()).map_err(|error| {
                let code = Reflect::get(&error, &"code".into()).ok().and_then(|code| code.as_string());
                format!("the system gave the error {}", code.as_deref().unwrap_or("EIO"))
            })?;
        Ok(bytes.unchecked_into::<Uint8Array>().to_vec())
    }
}

/// The indices of the paths to open as archives: a lone archive, or a folder's tar shards.
#[wasm_bindgen(js_name = findArchives)]
pub fn find_archives(paths: Vec<String>) -> Vec<u32> {
    match paths.as_slice() {
        [lone] if archive::is_archive_name(lone) => vec![0],
        _ => archive::shards(&paths),
    }
}

#[wasm_bindgen(js_name = listArchive, unchecked_return_type = "ArchiveListing")]
pub fn list_archive(
    name: &str,
    size: f64,
    #[wasm_bindgen(unchecked_param_type = "(offset: number, length: number) => Uint8Array")] read: &Function,
) -> Result<JsValue, JsValue> {
    to_js(&archive::list(name, &mut Ranges(read), size as u64).map_err(input_error)?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ArchiveReader(Reader);

#[wasm_bindgen]
impl ArchiveReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> ArchiveReader {
        ArchiveReader::default()
    }

    /// The member's first `most` bytes. Throws a string that reads after "the file is".
    pub fn read(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "ArchiveMember")] member: JsValue,
        most: usize,
        #[wasm_bindgen(unchecked_param_type = "(offset: number, length: number) => Uint8Array")]
        read: &Function,
    ) -> Result<Vec<u8>, JsValue> {
        let member: ArchiveMember = serde_wasm_bindgen::from_value(member)?;
        Ok(self.0.read(&mut Ranges(read), &member, most)?)
    }
}
