//! The C allocator that openjp2 calls. Rust's own goes through it too, since the port may free with either.

use std::alloc::{GlobalAlloc, Layout, System};

/// Each block starts with its size, in this many bytes, which is also its alignment.
const HEADER: usize = 16;

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.saturating_add(HEADER), HEADER).unwrap()
}

/// Traps when memory runs out, or the decoder would report our limit as the file's damage.
#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut u8 {
    unsafe {
        let block = System.alloc(layout(size));
        assert!(!block.is_null());
        block.cast::<usize>().write(size);
        block.add(HEADER)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    unsafe {
        let bytes = malloc(count.saturating_mul(size));
        bytes.write_bytes(0, count * size);
        bytes
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(old: *mut u8, size: usize) -> *mut u8 {
    unsafe {
        let new = malloc(size);
        if !old.is_null() {
            new.copy_from(old, size.min(size_of_block(old)));
            free(old);
        }
        new
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(bytes: *mut u8) {
    if !bytes.is_null() {
        unsafe { System.dealloc(bytes.sub(HEADER), layout(size_of_block(bytes))) }
    }
}

unsafe fn size_of_block(bytes: *mut u8) -> usize {
    unsafe { bytes.sub(HEADER).cast::<usize>().read() }
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if layout.align() > HEADER { System.alloc(layout) } else { malloc(layout.size()) } }
    }

    unsafe fn dealloc(&self, bytes: *mut u8, layout: Layout) {
        unsafe { if layout.align() > HEADER { System.dealloc(bytes, layout) } else { free(bytes) } }
    }
}

/// Only the encoder calls it.
#[unsafe(no_mangle)]
extern "C" fn strcpy(_target: *mut u8, _source: *const u8) -> *mut u8 {
    unreachable!()
}
