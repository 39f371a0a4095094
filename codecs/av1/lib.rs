//! Whether dav1d, which is Pillow's decoder of AVIF, takes an AV1 stream.
//!
//! An instance serves one stream, so nothing is freed.

use rav1d::include::dav1d::data::Dav1dData;
use rav1d::include::dav1d::dav1d::Dav1dSettings;
use rav1d::include::dav1d::picture::Dav1dPicture;
use rav1d::src::lib::{
    dav1d_data_create, dav1d_default_settings, dav1d_get_picture, dav1d_open, dav1d_send_data,
};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// `strict` also refuses what breaks the standard but gives a picture. rav1d panics on some streams that it refuses.
///
/// # Safety
/// `stream` and `length` are those of a call to `reserve`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decodes(stream: *const u8, length: usize, strict: bool) -> bool {
    unsafe {
        let mut settings = MaybeUninit::<Dav1dSettings>::uninit();
        dav1d_default_settings(NonNull::from(&mut settings).cast());
        let mut settings = settings.assume_init();
        (settings.n_threads, settings.max_frame_delay) = (1, 1);
        settings.strict_std_compliance = strict.into();
        let mut context = None;
        dav1d_open(Some((&mut context).into()), Some((&mut settings).into()));

        let (mut data, mut picture) = (Dav1dData::default(), Dav1dPicture::default());
        dav1d_data_create(Some((&mut data).into()), length).copy_from(stream, length);
        dav1d_send_data(context, Some((&mut data).into())).0 == 0
            && dav1d_get_picture(context, Some((&mut picture).into())).0 == 0
    }
}
