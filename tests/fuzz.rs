//! The fuzz targets compile, and their assertions hold for a sound input that is cut at any length.

#[path = "../fuzz/targets/archives.rs"]
mod archives;
#[path = "../fuzz/targets/images.rs"]
mod images;
#[path = "../fuzz/targets/sidecars.rs"]
mod sidecars;

fn run_on_cuts(target: fn(&[u8]), input: &[u8]) {
    (0..=input.len()).rev().step_by(input.len().div_ceil(100)).for_each(|length| target(&input[..length]));
}

#[test]
fn a_cut_picture_has_facts() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(24, 16, |x, y| [x as u8 * 10, y as u8 * 15, 0].into())
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)
        .unwrap();
    run_on_cuts(images::run, jpeg.get_ref());
}

#[test]
fn a_cut_archive_gives_its_members_whole_or_not_at_all() {
    run_on_cuts(archives::run, include_bytes!("recordings/archives/packed/lzma.zip"));
}

#[test]
fn a_cut_table_has_a_report() {
    let folder =
        "\n==> @show\n==> @clean\n==> a.jpg\n==> b.png\n==> t.csv\nfile,label\na.jpg,\"c,t\"\nb.png,dog\n";
    run_on_cuts(sidecars::run, folder.as_bytes());
}

#[test]
fn an_animation_whose_frame_has_a_broken_header_is_not_decoded() {
    images::run(include_bytes!("../fuzz/found/empty-frame.webp"));
}
