use batchlens::scan::{Pass, scan};
use png::BitDepth::{Eight, Four, One, Sixteen, Two};
use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
use png::Filter;
use xxhash_rust::xxh3::xxh3_64;

const HEIGHT: usize = 9;

/// The pixel pass undoes filters by itself, and a file without one holds its samples as they are.
#[test]
fn a_png_measures_the_same_under_every_filter() {
    let narrow = [One, Two, Four].map(|depth| (Grayscale, depth));
    let wide = [Grayscale, GrayscaleAlpha, Rgb, Rgba].map(|colour| [(colour, Eight), (colour, Sixteen)]);
    let mut noise = (0u64..).map(|seed| xxh3_64(&seed.to_le_bytes()) as u8);
    for &(colour, depth) in narrow.iter().chain(wide.as_flattened()) {
        for width in 1..20 {
            let row_bytes = (width * colour.samples() * depth as usize).div_ceil(8);
            let rows: Vec<u8> = noise.by_ref().take(HEIGHT * row_bytes).collect();
            let measure = |filter| {
                let mut file = Vec::new();
                let mut encoder = png::Encoder::new(&mut file, width as u32, HEIGHT as u32);
                encoder.set_color(colour);
                encoder.set_depth(depth);
                encoder.set_filter(filter);
                encoder.write_header().unwrap().write_image_data(&rows).unwrap();
                let facts = scan(&file, "a.png", Pass::Pixels);
                (facts.stats.expect("it was decoded"), facts.levels)
            };
            let unfiltered = measure(Filter::NoFilter);
            for filter in [Filter::Sub, Filter::Up, Filter::Avg, Filter::Paeth, Filter::Adaptive] {
                assert_eq!(measure(filter), unfiltered, "{colour:?} {depth:?} {width} {filter:?}");
            }
        }
    }
}
