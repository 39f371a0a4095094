//! One AV1 stream to a frame, through the C interface that is all rav1d has.

use crate::{Tile, property, syntax};
use batchlens_codec::Failure;
use rav1d::include::dav1d::data::Dav1dData;
use rav1d::include::dav1d::dav1d::{Dav1dContext, Dav1dSettings};
use rav1d::include::dav1d::headers::Dav1dSequenceHeader;
use rav1d::include::dav1d::picture::Dav1dPicture;
use rav1d::src::lib::{
    dav1d_close, dav1d_data_create, dav1d_data_unref, dav1d_default_settings, dav1d_get_picture, dav1d_open,
    dav1d_picture_unref, dav1d_send_data,
};
use std::mem::MaybeUninit;
use std::panic::PanicHookInfo;
use std::ptr::NonNull;

/// A damaged stream may claim more pixels than its container, but not so many that it fills the memory.
const PIXELS_ALWAYS_ALLOWED: usize = 4096 * 4096;
const ANY_LAYER: [u8; 2] = [0xFF; 2];

/// rav1d panics in `on_error`, on its way out of a frame that it has refused. No such panic can be caught.
pub fn is_refusal(panic: &PanicHookInfo) -> bool {
    panic.location().is_some_and(|place| place.file().ends_with("decode.rs") && place.line() == 4997)
}

pub struct Frame(Dav1dPicture);

impl Drop for Frame {
    fn drop(&mut self) {
        unsafe { dav1d_picture_unref(Some((&mut self.0).into())) }
    }
}

impl Frame {
    pub fn sequence(&self) -> &Dav1dSequenceHeader {
        unsafe { self.0.seq_hdr.expect("a decoded frame has one").as_ref() }
    }

    pub fn depth(&self) -> u8 {
        self.0.p.bpc as u8
    }

    /// The samples of a row of a plane, in place of what `samples` held.
    pub fn read_row(&self, plane: usize, y: usize, samples: &mut Vec<f32>) {
        let (sequence, is_chroma) = (self.sequence(), u8::from(plane > 0));
        let width = (self.0.p.w as usize).div_ceil(1 << (sequence.ss_hor & is_chroma));
        let start = self.0.data[plane].expect("only a gray frame lacks a plane").as_ptr();
        assert!(y < self.0.p.h as usize);
        let y = y >> (sequence.ss_ver & is_chroma);
        samples.clear();
        unsafe {
            let row = start.byte_offset(y as isize * self.0.stride[usize::from(is_chroma)]);
            match self.depth() {
                8 => samples.extend(
                    std::slice::from_raw_parts::<u8>(row.cast(), width).iter().map(|&at| f32::from(at)),
                ),
                _ => samples.extend(
                    std::slice::from_raw_parts::<u16>(row.cast(), width).iter().map(|&at| f32::from(at)),
                ),
            }
        }
    }

    /// Whether it is what the container says, and of a level that libaom knows.
    pub fn is_as_declared(&self, tile: &Tile) -> bool {
        let sequence = self.sequence();
        let Some(configuration) = property(&tile.properties, b"av1C") else { return false };
        let layout = sequence.monochrome << 2 | sequence.ss_hor << 1 | sequence.ss_ver;
        let mut points = sequence.operating_points.iter().take(sequence.num_operating_points.into());
        (self.0.p.w as usize, self.0.p.h as usize) == tile.size
            && syntax::depth(configuration) == Some(self.depth())
            && configuration[2] >> 2 & 7 == layout
            && points.all(|point| {
                // dav1d counts the levels of a reduced header from zero.
                let major = point.major_level + 2 * sequence.reduced_still_picture_header;
                matches!((major, point.minor_level), (2..=4, 0 | 1) | (5 | 6, _) | (9, 3))
            })
    }
}

struct Decoder {
    context: Option<Dav1dContext>,
    data: Dav1dData,
}

impl Drop for Decoder {
    fn drop(&mut self) {
        unsafe {
            dav1d_data_unref(Some((&mut self.data).into()));
            dav1d_close(Some((&mut self.context).into()));
        }
    }
}

pub fn decode(tile: &Tile, lenient: bool) -> Result<Frame, Failure> {
    let layer = property(&tile.properties, b"lsel").filter(|layer| !layer.starts_with(&ANY_LAYER));
    let stream = tile.runs.concat();
    let mut decoder = Decoder { context: None, data: Dav1dData::default() };
    let mut result = unsafe {
        let mut settings = MaybeUninit::<Dav1dSettings>::uninit();
        dav1d_default_settings(NonNull::from(&mut settings).cast());
        let mut settings = settings.assume_init();
        (settings.n_threads, settings.max_frame_delay) = (1, 1);
        settings.strict_std_compliance = (!lenient).into();
        settings.frame_size_limit = PIXELS_ALWAYS_ALLOWED.max(tile.size.0 * tile.size.1) as u32;
        settings.operating_point = property(&tile.properties, b"a1op").map_or(0, |point| point[0].into());
        settings.all_layers = layer.is_some().into();
        dav1d_open(Some((&mut decoder.context).into()), Some((&mut settings).into()));
        dav1d_data_create(Some((&mut decoder.data).into()), stream.len())
            .copy_from(stream.as_ptr(), stream.len());
        dav1d_send_data(decoder.context, Some((&mut decoder.data).into())).0
    };
    // libavif goes on to the end of the data, where there may be more damage.
    let mut chosen = None;
    while result == 0 {
        let mut frame = Frame(Dav1dPicture::default());
        result = unsafe { dav1d_get_picture(decoder.context, Some((&mut frame.0).into())).0 };
        let its_layer = frame.0.frame_hdr.map(|header| unsafe { header.as_ref() }.spatial_id);
        if result == 0 && layer.is_none_or(|layer| Some(layer[1]) == its_layer) {
            chosen.get_or_insert(frame);
        }
    }
    match -result {
        libc::EAGAIN => chosen.ok_or(Failure::Refused),
        libc::ERANGE | libc::ENOMEM => Err(Failure::Irregular),
        _ => Err(Failure::Refused),
    }
}
