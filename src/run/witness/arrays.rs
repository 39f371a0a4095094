//! The numbers inside an `.npy` file, of which the scan keeps only the header.

use std::collections::BTreeSet;
use std::io::Read;

const MOST_LEVELS: usize = 64;
/// A whole number of elements of any type.
const BYTES_AT_ONCE: u64 = 1 << 20;

pub struct Numbers {
    /// Of those that are not NaN.
    pub low: f64,
    pub high: f64,
    pub has_nan: bool,
    /// The distinct values, if they are integers and few.
    pub levels: Option<BTreeSet<i64>>,
}

impl Numbers {
    /// `None` unless the file holds plain little-endian numbers.
    pub fn read(mut file: impl Read) -> Option<Self> {
        let mut bytes = Vec::new();
        let mut next = |length: u64, bytes: &mut Vec<u8>| {
            bytes.clear();
            file.by_ref().take(length).read_to_end(bytes).ok()
        };
        next(8, &mut bytes)?;
        next(if *bytes.get(6)? == 1 { 2 } else { 4 }, &mut bytes)?;
        let length = bytes.iter().rev().fold(0, |length, byte| length << 8 | u64::from(*byte));
        next(length.min(BYTES_AT_ONCE), &mut bytes)?;
        let dtype =
            String::from_utf8_lossy(&bytes).split_once("'descr': '")?.1.split('\'').next()?.to_owned();
        let levels = (!dtype.contains('f')).then(BTreeSet::new);
        let mut numbers = Numbers { low: f64::INFINITY, high: f64::NEG_INFINITY, has_nan: false, levels };
        while next(BYTES_AT_ONCE, &mut bytes)? > 0 {
            match dtype.as_str() {
                "|b1" | "|u1" => numbers.add(&bytes, |one| u8::from_le_bytes(one).into()),
                "|i1" => numbers.add(&bytes, |one| i8::from_le_bytes(one).into()),
                "<u2" => numbers.add(&bytes, |one| u16::from_le_bytes(one).into()),
                "<i2" => numbers.add(&bytes, |one| i16::from_le_bytes(one).into()),
                "<u4" => numbers.add(&bytes, |one| u32::from_le_bytes(one).into()),
                "<i4" => numbers.add(&bytes, |one| i32::from_le_bytes(one).into()),
                "<u8" => numbers.add(&bytes, |one| u64::from_le_bytes(one) as f64),
                "<i8" => numbers.add(&bytes, |one| i64::from_le_bytes(one) as f64),
                "<f2" => numbers.add(&bytes, |one| half(u16::from_le_bytes(one))),
                "<f4" => numbers.add(&bytes, |one| f32::from_le_bytes(one).into()),
                "<f8" => numbers.add(&bytes, f64::from_le_bytes),
                _ => return None,
            }
        }
        Some(numbers)
    }

    fn add<const N: usize>(&mut self, bytes: &[u8], number: impl Fn([u8; N]) -> f64) {
        for run in bytes.as_chunks().0.chunk_by(|one, next| one == next) {
            let value = number(run[0]);
            (self.low, self.high) = (self.low.min(value), self.high.max(value));
            self.has_nan |= value.is_nan();
            self.levels.take_if(|levels| levels.insert(value as i64) && levels.len() > MOST_LEVELS);
        }
    }
}

fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent - 15),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}
