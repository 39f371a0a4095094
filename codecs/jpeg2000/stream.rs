//! Bytes in memory as a stream of openjp2's, which reads only files and callbacks.

use openjp2::Stream;
use openjp2::openjpeg::{
    opj_stream_set_read_function, opj_stream_set_seek_function, opj_stream_set_skip_function,
    opj_stream_set_user_data,
};
use std::ffi::c_void;
use std::io::{Cursor, Read, Seek, SeekFrom};

type Input<'a> = Cursor<&'a [u8]>;

/// # Safety
/// `input` outlives the stream.
pub unsafe fn of(input: *mut Input) -> Stream {
    let mut stream = Stream::new_custom(64 << 10, true);
    unsafe {
        stream.set_stream_length((*input).get_ref().len() as u64);
        let handle = (&raw mut stream).cast();
        opj_stream_set_user_data(handle, input.cast(), None);
        opj_stream_set_read_function(handle, Some(read));
        opj_stream_set_skip_function(handle, Some(skip));
        opj_stream_set_seek_function(handle, Some(seek));
    }
    stream
}

/// At the end it gives C's `(size_t) -1`.
unsafe extern "C" fn read(target: *mut c_void, length: usize, input: *mut c_void) -> usize {
    let read =
        unsafe { (*input.cast::<Input>()).read(std::slice::from_raw_parts_mut(target.cast(), length)) };
    read.ok().filter(|count| *count > 0).unwrap_or(usize::MAX)
}

unsafe extern "C" fn skip(count: i64, input: *mut c_void) -> i64 {
    unsafe { (*input.cast::<Input>()).seek(SeekFrom::Current(count)) }.map_or(-1, |_| count)
}

unsafe extern "C" fn seek(offset: i64, input: *mut c_void) -> i32 {
    unsafe { (*input.cast::<Input>()).seek(SeekFrom::Start(offset as u64)) }.is_ok().into()
}
