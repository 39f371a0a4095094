//! See js/plugins/codecs/module.ts. An instance serves one file, so its answer is never freed.

use crate::{Decoded, Header, header_and_data};
use std::cell::RefCell;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[repr(C)]
pub struct Answer {
    header: Header,
    data: *const u8,
}

/// Where the host is to put the file.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

pub fn answer(decode: impl FnOnce(&[u8]) -> Decoded) -> Box<Answer> {
    let (header, data) = header_and_data(decode(&INPUT.take()));
    Box::new(Answer { header, data: data.leak().as_ptr() })
}
