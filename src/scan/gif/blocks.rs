//! The walk over a GIF's blocks.

use super::{Codes, Cut, Frame, Gif, lzw};
use crate::scan::bytes::Cursor;
use crate::scan::{Colour, Damage, Depth, Details, Format, Picture, Samples, Stored};

const GRAPHIC_CONTROL: u8 = 0xF9;
const HAS_PALETTE: u8 = 0x80;
const INTERLACED: u8 = 0x40;

/// One frame as it stands in the file.
struct RawFrame<'a> {
    left: u32,
    top: u32,
    width: u16,
    height: u16,
    interlaced: bool,
    palette: Option<&'a [u8]>,
    transparent: Option<u8>,
    disposal: u8,
    code_size: u8,
    /// The whole data blocks, joined.
    data: Vec<u8>,
    /// How much of a further data block the file ends in.
    cut: Option<u8>,
    /// The rest of the file.
    rest: &'a [u8],
}

struct Blocks<'a> {
    input: Cursor<'a>,
    palette: Option<&'a [u8]>,
    gif: Gif,
}

impl<'a> Blocks<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut blocks = Blocks { input: Cursor(bytes), palette: None, gif: Gif::default() };
        blocks.gif.cut = blocks.read_screen().is_none().then_some(Cut::Screen);
        blocks
    }

    fn read_screen(&mut self) -> Option<()> {
        let [.., w0, w1, h0, h1, flags, background, _] = self.input.array::<13>()?;
        self.gif.screen = (u16::from_le_bytes([w0, w1]), u16::from_le_bytes([h0, h1]));
        self.palette = self.read_palette(flags)?;
        self.gif.background_out_of_range =
            self.palette.is_some_and(|rgb| usize::from(background) >= rgb.len() / 3);
        Some(())
    }

    /// The outer `None` is a cut.
    fn read_palette(&mut self, flags: u8) -> Option<Option<&'a [u8]>> {
        if flags & HAS_PALETTE == 0 { Some(None) } else { self.input.take(6 << (flags & 7)).map(Some) }
    }

    /// An error has how much of the block that is cut is there.
    fn read_data(&mut self, data: &mut Vec<u8>) -> Result<(), u8> {
        loop {
            let present = self.input.0.len() as u8;
            match self.input.byte().ok_or(0)? {
                0 => return Ok(()),
                length => data.extend_from_slice(self.input.take(length.into()).ok_or(present)?),
            }
        }
    }

    fn next_frame(&mut self) -> Option<RawFrame<'a>> {
        if self.gif.cut.is_some() {
            return None;
        }
        self.read_to_frame().unwrap_or_else(|cut| {
            self.gif.cut = Some(cut);
            None
        })
    }

    fn read_to_frame(&mut self) -> Result<Option<RawFrame<'a>>, Cut> {
        let (mut transparent, mut disposal) = (None, 0);
        loop {
            match self.input.byte().ok_or(Cut::BetweenBlocks)? {
                b';' => return Ok(None),
                b',' => return self.read_frame(transparent, disposal).map(Some).ok_or(Cut::Descriptor),
                b'!' => {
                    let label = self.input.byte().ok_or(Cut::Extension)?;
                    let mut body = Vec::new();
                    self.read_data(&mut body).map_err(|_| Cut::Extension)?;
                    self.gif.empty_extension |= body.is_empty();
                    if let (GRAPHIC_CONTROL, [flags, _, _, index, ..]) = (label, &body[..]) {
                        self.gif.ends_transparent = flags & 1 == 1;
                        (transparent, disposal) =
                            (self.gif.ends_transparent.then_some(*index), flags >> 2 & 7);
                    }
                }
                _ => self.gif.stray_bytes = true,
            }
        }
    }

    fn read_frame(&mut self, transparent: Option<u8>, disposal: u8) -> Option<RawFrame<'a>> {
        let mut word = || self.input.array().map(u16::from_le_bytes);
        let (left, top, width, height) = (word()?.into(), word()?.into(), word()?, word()?);
        let flags = self.input.byte()?;
        let (palette, code_size) = (self.read_palette(flags)?, self.input.byte()?);
        let mut data = Vec::new();
        let cut = self.read_data(&mut data).err();
        self.gif.cut = cut.map(|_| Cut::Data);
        let interlaced = flags & INTERLACED != 0;
        Some(RawFrame {
            left,
            top,
            width,
            height,
            interlaced,
            palette,
            transparent,
            disposal,
            code_size,
            data,
            cut,
            rest: self.input.0,
        })
    }
}

impl RawFrame<'_> {
    fn pixels(&self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The size of a canvas that holds both this frame and `size`.
    fn canvas(&self, size: (u32, u32)) -> (u32, u32) {
        (size.0.max(self.left + u32::from(self.width)), size.1.max(self.top + u32::from(self.height)))
    }

    fn follow(&self) -> lzw::Followed {
        let mut followed = lzw::follow(&self.data, self.code_size, self.pixels(), None);
        if let (Codes::TooFew, Some(present)) = (followed.codes, self.cut) {
            followed.codes = Codes::Cut(present);
        }
        followed
    }

    /// `strictly` is how the codes end when none is guessed at.
    fn follow_leniently(&self, strictly: Codes) -> Codes {
        match strictly {
            _ if self.code_size > 8 => Codes::TooWide,
            Codes::Invalid => match lzw::follow_leniently(&self.data, self.code_size, self.pixels()) {
                Codes::TooFew => self.cut.map_or(Codes::TooFew, Codes::Cut),
                codes => codes,
            },
            codes => codes,
        }
    }

    /// Follows the codes on through whatever comes after the frame's own blocks.
    fn follow_on(&self) -> Codes {
        let (mut input, mut data) = (Cursor(self.rest), self.data.clone());
        let mut present = 0;
        while let Some(length) = input.byte() {
            let Some(block) = input.take(length.into()) else {
                present = input.0.len() as u8 + 1;
                break;
            };
            data.extend_from_slice(block);
        }
        match lzw::follow(&data, self.code_size, self.pixels(), None).codes {
            Codes::TooFew => Codes::Cut(present),
            codes => codes,
        }
    }

    fn facts(&self, global: Option<&[u8]>, overhangs: bool) -> Frame {
        let lzw::Followed { codes, used } = self.follow();
        let entries =
            [self.palette, global].into_iter().flatten().map(|rgb| rgb.len() / 3).max().unwrap_or(256);
        let colour_out_of_range =
            (entries..256).any(|index| used[index] && self.transparent != Some(index as u8));
        let RawFrame { width, height, code_size, disposal, .. } = *self;
        let codes_read_on = if codes == Codes::TooFew { self.follow_on() } else { codes };
        Frame { width, height, overhangs, code_size, disposal, colour_out_of_range, codes, codes_read_on }
    }
}

/// Whether a palette does more than give each index its own value as a gray.
fn has_colours(palette: Option<&[u8]>) -> bool {
    palette.unwrap_or_default().chunks_exact(3).enumerate().any(|(index, rgb)| rgb != [index as u8; 3])
}

pub fn inspect(bytes: &[u8], depth: Depth) -> Picture {
    let mut blocks = Blocks::new(bytes);
    let mut picture = Picture::new(Format::Gif, Details::Gif(Gif::default()));
    let screen = (blocks.gif.screen.0.into(), blocks.gif.screen.1.into());
    if let Some(first) = blocks.next_frame() {
        let canvas = first.canvas(screen);
        (picture.width, picture.height) = canvas;
        picture.colour =
            if has_colours(first.palette.or(blocks.palette)) { Colour::Palette } else { Colour::Gray };
        picture.transparency_key = first.transparent.is_some();
        if depth == Depth::Header {
            return picture;
        }
        let facts = first.facts(blocks.palette, canvas != screen);
        (blocks.gif.first, blocks.gif.lenient_codes) = (Some(facts), first.follow_leniently(facts.codes));
        blocks.gif.lacks_palette = first.palette.or(blocks.palette).is_none();
        while let Some(frame) = blocks.next_frame() {
            picture.frames += 1;
            let gif = &mut blocks.gif;
            gif.later_colours |= has_colours(frame.palette);
            gif.later_overhang |= frame.canvas(canvas) != canvas;
            gif.lacks_palette |= frame.palette.or(blocks.palette).is_none();
            let codes = if frame.code_size > 8 { Codes::TooWide } else { frame.follow().codes };
            if gif.later_codes.fill_the_frame() {
                gif.later_codes = codes;
            }
            if gif.lenient_codes.fill_the_frame() {
                gif.lenient_codes = frame.follow_leniently(codes);
            }
        }
    }
    let gif = blocks.gif;
    picture.damage = match gif.first.map(|first| first.codes) {
        None if gif.cut.is_some() => Some(Damage::Cut),
        None | Some(Codes::Empty) => Some(Damage::Header),
        Some(Codes::Cut(_)) => Some(Damage::Cut),
        Some(codes) if !codes.fill_the_frame() => Some(Damage::Data),
        Some(_) => (gif.cut.is_some() || !gif.later_codes.fill_the_frame()).then_some(Damage::Ending),
    };
    Picture { details: Details::Gif(gif), ..picture }
}

pub fn decode(bytes: &[u8], picture: &Picture) -> Result<Stored, String> {
    let mut blocks = Blocks::new(bytes);
    let frame = blocks.next_frame().filter(|frame| frame.pixels() > 0).ok_or("the file has no frame")?;
    let mut indices = Vec::with_capacity(frame.pixels());
    lzw::follow(&frame.data, frame.code_size, frame.pixels(), Some(&mut indices));

    let (width, height) = (usize::from(frame.width), usize::from(frame.height));
    let passes: &[(usize, usize)] =
        if frame.interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
    let rows = passes.iter().flat_map(|&(first, step)| (first..height).step_by(step));
    let mut canvas = vec![frame.transparent.unwrap_or(0); picture.pixels() as usize];
    for (row, pixels) in rows.zip(indices.chunks(width)) {
        let start = (frame.top as usize + row) * picture.width as usize + frame.left as usize;
        canvas[start..start + pixels.len()].copy_from_slice(pixels);
    }
    let mut stored = Stored::new(picture.width, picture.height, picture.colour, Samples::U8(canvas));
    if picture.colour == Colour::Palette {
        let entries = frame.palette.or(blocks.palette).unwrap_or_default().chunks_exact(3).zip(0..=u8::MAX);
        let alpha = |index| if frame.transparent == Some(index) { 0 } else { 255 };
        stored.palette = entries.map(|(rgb, index)| [rgb[0], rgb[1], rgb[2], alpha(index)]).collect();
    } else {
        stored.key = frame.transparent.map(|index| vec![index.into()]);
    }
    Ok(stored)
}
