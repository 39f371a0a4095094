//! The second look at large tables and annotation files, once the listing shows which are needed.

use super::session::Session;
use batchlens::dataset::{self, Wanted, sidecar};
use js_sys::{Function, Uint8Array};
use std::io::{self, Read};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    /// The listing's indices of the sidecars that are wanted as digests, or else of those wanted whole.
    #[wasm_bindgen(js_name = wantedSidecars)]
    pub fn wanted_sidecars(&self, as_digest: bool) -> Vec<u32> {
        let wanted = dataset::wanted(
            self.audit.inventory(),
            &self.audit.layout_options(),
            self.origin.shard.is_some(),
        );
        let files = wanted.into_iter().filter(|(_, how)| (*how == Wanted::Digest) == as_digest);
        files.map(|(file, _)| self.audit.inventory().listing_position(file)).collect()
    }

    /// The listing's indices of the archives that the layout's loader would unpack.
    #[wasm_bindgen(js_name = wantedArchives)]
    pub fn wanted_archives(&self) -> Vec<u32> {
        let inventory = self.audit.inventory();
        let files =
            dataset::wanted_archives(inventory, &self.audit.layout_options(), self.audit.script.is_some());
        files.into_iter().map(|file| inventory.listing_position(file)).collect()
    }

    /// Takes a whole file, or its digest.
    #[wasm_bindgen(js_name = setSidecar)]
    pub fn set_sidecar(&mut self, index: usize, bytes: Vec<u8>) {
        let (file, inventory) = (self.listed[index], self.audit.inventory_mut());
        let slimmed = sidecar::keep(inventory.path(file), &bytes, bytes.len() as u64)
            .filter(|kept| kept.len() < bytes.len());
        let slimmed = slimmed.map(|kept| kept.into_owned());
        inventory.set_sidecar(file, slimmed.unwrap_or(bytes).into());
    }
}

/// `next` gives the file's next bytes, at most as many as it is asked for, and none at the end.
#[wasm_bindgen(js_name = digestCoco)]
pub fn digest_coco(
    #[wasm_bindgen(unchecked_param_type = "(most: number) => Uint8Array")] next: &Function,
) -> Vec<u8> {
    const READ_BYTES: usize = 1 << 20;
    sidecar::digest_coco(&mut io::BufReader::with_capacity(READ_BYTES, Stream(next)))
}

struct Stream<'a>(&'a Function);

impl Read for Stream<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        // A failed read is ours to report, and no exception of the user's loader.
        let bytes = self
            .0
            .call1(&JsValue::NULL, &target.len().into())
            .unwrap_or_else(|error| wasm_bindgen::throw_val(error));
        let bytes: Uint8Array = bytes.unchecked_into();
        bytes.copy_to(&mut target[..bytes.length() as usize]);
        Ok(bytes.length() as usize)
    }
}
