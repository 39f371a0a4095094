//! The Netpbm formats: PBM, PGM, PPM, PAM and PFM.

use super::bytes::up_to;
use super::stored::unpack;
use super::{Colour, Damage, Depth, Details, Format, Picture, Samples, Stored};
use serde::{Deserialize, Serialize};

const LONGEST_TOKEN: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pnm {
    /// Whether the samples are decimal text.
    pub plain: bool,
    /// The value of white; 1 for a bitmap and for floats.
    pub maximum: u32,
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fault {
    CutInHeader,
    /// A word in the header that is too long or no number.
    BadField(Vec<u8>),
    BadMaximum,
    /// With the bytes that there are of the last row.
    Cut(u32),
    BadSample(Vec<u8>),
    OverMaximum(u32),
    /// No white space follows the last plain sample.
    Unterminated,
}

pub(super) fn is_pnm(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'1'..=b'7' | b'f' | b'F', space, ..] if is_space(*space))
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0B
}

/// Words between white space and comments. Each takes one byte of the space after it.
struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    fn next(&mut self, longest: usize) -> Option<&'a [u8]> {
        loop {
            self.0 = &self.0[self.0.iter().position(|byte| !is_space(*byte))?..];
            if self.0[0] != b'#' {
                break;
            }
            self.0 = &self.0[memchr::memchr2(b'\n', b'\r', self.0)?..];
        }
        let length =
            self.0.iter().take(longest).take_while(|byte| !is_space(**byte) && **byte != b'#').count();
        let (word, rest) = self.0.split_at(length);
        self.0 = &rest[usize::from(rest.first().is_some_and(|byte| is_space(*byte)))..];
        Some(word)
    }

    fn field<T: std::str::FromStr>(&mut self) -> Result<T, Fault> {
        let word = self.next(LONGEST_TOKEN + 1).ok_or(Fault::CutInHeader)?;
        parse(word).ok_or_else(|| Fault::BadField(word.to_vec()))
    }
}

fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok().filter(|text| text.len() <= LONGEST_TOKEN)?.parse().ok()
}

struct Header<'a> {
    picture: Picture,
    pnm: Pnm,
    /// Whether eight pixels share a byte.
    packed: bool,
    little_endian: bool,
    data: &'a [u8],
}

fn read_header(bytes: &[u8]) -> Result<Header<'_>, Fault> {
    let (kind, mut words) = (bytes[1], Words(&bytes[2..]));
    let mut picture = Picture::new(format_of(bytes), Details::Pnm(Pnm::default()));
    let mut pnm = Pnm { plain: kind <= b'3', maximum: 1, fault: None };
    picture.colour = if matches!(kind, b'3' | b'6' | b'F') { Colour::Rgb } else { Colour::Gray };
    picture.float = matches!(kind, b'f' | b'F');
    let mut little_endian = false;
    if kind == b'7' {
        read_pam_fields(&mut words, &mut picture, &mut pnm)?;
    } else {
        (picture.width, picture.height) = (words.field()?, words.field()?);
        match kind {
            b'1' | b'4' => {}
            b'f' | b'F' => little_endian = words.field::<f32>()? < 0.0,
            _ => pnm.maximum = words.field()?,
        }
    }
    picture.bits = match (kind, pnm.maximum) {
        (b'1' | b'4', _) => 1,
        (b'f' | b'F', _) => 32,
        (_, 1..=255) => 8,
        (_, 256..=65_535) => 16,
        _ => return Err(Fault::BadMaximum),
    };
    Ok(Header { picture, pnm, packed: kind == b'4', little_endian, data: words.0 })
}

fn read_pam_fields(words: &mut Words, picture: &mut Picture, pnm: &mut Pnm) -> Result<(), Fault> {
    loop {
        match words.next(LONGEST_TOKEN).ok_or(Fault::CutInHeader)? {
            b"WIDTH" => picture.width = words.field()?,
            b"HEIGHT" => picture.height = words.field()?,
            b"DEPTH" => picture.colour = Colour::of_channels(words.field::<std::num::NonZeroU8>()?.get()),
            b"MAXVAL" => pnm.maximum = words.field()?,
            b"TUPLTYPE" => drop(words.next(usize::MAX)),
            b"ENDHDR" => return Ok(()),
            other => return Err(Fault::BadField(other.to_vec())),
        }
    }
}

fn format_of(bytes: &[u8]) -> Format {
    if bytes[1] == b'7' { Format::Pam } else { Format::Pnm }
}

impl Header<'_> {
    fn samples_per_row(&self) -> u64 {
        u64::from(self.picture.width) * u64::from(self.picture.colour.channels())
    }

    fn row_bytes(&self) -> u64 {
        (self.samples_per_row() * u64::from(self.picture.bits)).div_ceil(8)
    }

    /// Hands each plain sample to `keep`, as far as they are sound.
    fn read_plain(&self, mut keep: impl FnMut(u32)) -> Result<(), Fault> {
        let mut words = Words(self.data);
        let is_bitmap = self.picture.bits == 1;
        let mut over = None;
        for _ in 0..self.samples_per_row().saturating_mul(self.picture.height.into()) {
            let word = words.next(if is_bitmap { 1 } else { LONGEST_TOKEN + 1 }).ok_or(Fault::Cut(0))?;
            let value: u32 = parse(word).ok_or_else(|| Fault::BadSample(word.to_vec()))?;
            over = over.or((value > self.pnm.maximum).then_some(Fault::OverMaximum(value)));
            keep(value.min(self.pnm.maximum));
        }
        let unterminated =
            !is_bitmap && words.0.is_empty() && self.data.last().is_some_and(u8::is_ascii_digit);
        over.or(unterminated.then_some(Fault::Unterminated)).map_or(Ok(()), Err)
    }

    fn check_data(&self) -> Result<(), Fault> {
        let present = self.data.len() as u64;
        if self.pnm.plain {
            self.read_plain(drop)
        } else if present < self.row_bytes().saturating_mul(self.picture.height.into()) {
            Err(Fault::Cut((present % self.row_bytes()) as u32))
        } else {
            Ok(())
        }
    }
}

pub(super) fn inspect(bytes: &[u8], depth: Depth) -> Picture {
    let (mut picture, pnm) = match read_header(bytes) {
        Ok(header) => {
            let fault = if depth == Depth::Header { None } else { header.check_data().err() };
            (header.picture, Pnm { fault, ..header.pnm })
        }
        Err(fault) => (
            Picture::new(format_of(bytes), Details::Pnm(Pnm::default())),
            Pnm { fault: Some(fault), ..Pnm::default() },
        ),
    };
    picture.damage = match pnm.fault {
        Some(Fault::CutInHeader | Fault::Cut(_)) => Some(Damage::Cut),
        Some(Fault::BadSample(_) | Fault::OverMaximum(_)) => Some(Damage::Data),
        _ => (picture.pixels() == 0).then_some(Damage::Header),
    };
    Picture { details: Details::Pnm(pnm), ..picture }
}

/// Samples are stretched from the file's maximum to the full range, as Pillow stretches them.
pub(super) fn decode(bytes: &[u8]) -> Result<Stored, String> {
    let header = read_header(bytes).map_err(|_| "the header is damaged")?;
    let Picture { width, height, colour, bits, .. } = header.picture;
    let per_row = header.samples_per_row() as usize;
    let count = per_row * height as usize;
    let data = up_to(header.data, 0, header.row_bytes() as usize * height as usize);
    if header.picture.float {
        let read = if header.little_endian { f32::from_le_bytes } else { f32::from_be_bytes };
        let bottom_up = data.chunks_exact(4 * per_row).rev().flat_map(|row| row.as_chunks().0);
        let mut samples: Vec<f32> = bottom_up.map(|bytes| read(*bytes)).collect();
        samples.resize(count, 0.0);
        return Ok(Stored::new(width, height, colour, Samples::F32(samples)));
    }
    let mut values: Vec<u16> = Vec::with_capacity(count);
    if header.pnm.plain {
        // What comes before a fault is still worth showing.
        header.read_plain(|value| values.push(value as u16)).ok();
    } else if header.packed {
        values.extend(unpack(data, 1, per_row).into_iter().map(u16::from));
    } else if bits == 16 {
        values.extend(data.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair)));
    } else {
        values.extend(data.iter().map(|byte| u16::from(*byte)));
    }
    values.resize(count, 0);
    let maximum = header.pnm.maximum as f32;
    let stretch = |value: u16, top: f32| (f32::from(value) / maximum * top).round_ties_even();
    let samples = match bits {
        1 => Samples::U8(values.into_iter().map(|ink| if ink == 0 { 255 } else { 0 }).collect()),
        8 => Samples::U8(values.into_iter().map(|value| stretch(value, 255.0) as u8).collect()),
        _ => Samples::U16(values.into_iter().map(|value| stretch(value, 65_535.0) as u16).collect()),
    };
    Ok(Stored::new(width, height, colour, samples))
}
