//! Archives that Python's zipfile and tarfile wrote, whole, cut and damaged.

mod together;

use batchlens::dataset::archive::{ArchiveListing, ArchiveMember, MemberPlace, Reader, Store, list};
use miniz_oxide::deflate::compress_to_vec;
use proptest::prelude::*;
use std::path::PathBuf;

const FILES: usize = 7;

fn recorded(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/archives").join(name)
}

fn archive(name: &str) -> Vec<u8> {
    std::fs::read(recorded(name)).unwrap()
}

fn whole_archives() -> Vec<String> {
    let names = recorded("whole").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("whole/{}", name.display())).collect()
}

fn listed(mut bytes: &[u8]) -> Result<ArchiveListing, String> {
    let size = bytes.len() as u64;
    let listing = list("data.zip", &mut bytes, size, true);
    match listing.problems.first() {
        Some(problem) if listing.paths.is_empty() => Err(problem.clone()),
        _ => Ok(listing),
    }
}

fn read(mut bytes: &[u8], member: &ArchiveMember) -> Result<Vec<u8>, String> {
    Reader::default().read(&mut bytes, member, usize::MAX)
}

fn read_path(bytes: &[u8], path: &str) -> Result<Vec<u8>, String> {
    let listing = listed(bytes)?;
    read(bytes, &listing.members[listing.paths.iter().position(|listed| listed == path).unwrap()])
}

/// How many members can be read. Each of those must equal its file in the folder.
fn sound_members(bytes: &[u8], listing: &ArchiveListing) -> usize {
    let read = listing
        .paths
        .iter()
        .zip(&listing.members)
        .filter(|(path, _)| !path.starts_with("__MACOSX"))
        .filter_map(|(path, member)| Some((path, read(bytes, member).ok()?)));
    let in_folder = |path: &str| archive(&format!("pets/{}", path.trim_start_matches("pets/")));
    read.inspect(|(path, content)| assert_eq!(*content, in_folder(path), "{path}")).count()
}

/// Changes a field of one member's entry in a zip's central directory.
fn with_central_field(mut zip: Vec<u8>, path: &str, at: usize, value: &[u8]) -> Vec<u8> {
    let entry = memchr::memmem::rfind(&zip, path.as_bytes()).unwrap() - 46;
    zip[entry + at..][..value.len()].copy_from_slice(value);
    zip
}

fn tar_member(name: &str, data: &[u8]) -> Vec<u8> {
    let mut member = vec![0; 512];
    member[..name.len()].copy_from_slice(name.as_bytes());
    member[124..135].copy_from_slice(format!("{:011o}", data.len()).as_bytes());
    let checksum = member.iter().map(|byte| u32::from(*byte)).sum::<u32>() + 8 * u32::from(b' ');
    member[148..154].copy_from_slice(format!("{checksum:06o}").as_bytes());
    member.extend(data);
    member.resize(member.len().next_multiple_of(512), 0);
    member
}

fn gzip(data: &[u8], level: u8) -> Vec<u8> {
    let trailer = [crc32fast::hash(data), data.len() as u32].map(u32::to_le_bytes);
    [&[0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 3], &compress_to_vec(data, level)[..], trailer.as_flattened()]
        .concat()
}

#[test]
fn every_kind_of_archive_gives_the_folders_files() {
    assert_eq!(whole_archives().len(), 13);
    for name in whole_archives() {
        let bytes = archive(&name);
        let listing = listed(&bytes).unwrap();
        assert_eq!(listing.problems, [""; 0], "{name}");
        assert_eq!((listing.paths.len(), sound_members(&bytes, &listing)), (FILES, FILES), "{name}");
        assert_eq!(&listing.paths[0][listing.wrapper.len()..], "cat/0.png", "{name}");
        let head = Reader::default().read(&mut bytes.as_slice(), &listing.members[0], 4);
        assert_eq!(head.unwrap(), b"\x89PNG", "{name}");
    }
}

#[test]
fn a_cut_archive_says_so_and_gives_the_files_before_the_cut() {
    // Only its directory tells that a file which starts as something else is a zip.
    for name in whole_archives().into_iter().filter(|name| !name.contains("leading")) {
        let bytes = archive(&name);
        let used = bytes.iter().rposition(|byte| *byte != 0).unwrap();
        let bytes = &bytes[..used / 2];
        let listing = listed(bytes).unwrap();
        assert!(
            listing.problems[0].starts_with("data.zip could not be read to its end: it is cut short."),
            "{name}"
        );
        assert!((1..FILES).contains(&sound_members(bytes, &listing)), "{name}");
    }
}

#[test]
fn a_bad_member_is_named_and_the_others_are_read() {
    let stored_first = [0; 4];
    let faults: [(usize, &[u8], &str); 3] = [
        (8, &[1], "encrypted"),
        (24, &[0, 0, 0, 0x7F], "set to inflate to hundreds of times its stored size"),
        (42, &stored_first, "overlapping another file in its archive"),
    ];
    for (at, value, why) in faults {
        let zip = with_central_field(archive("whole/deflated.zip"), "dog/0.png", at, value);
        let listing = listed(&zip).unwrap();
        assert_eq!(
            listing.problems,
            [format!("1 file in data.zip could not be read, because it is {why}: dog/0.png.")]
        );
        assert_eq!(sound_members(&zip, &listing), FILES - 1);
    }
}

#[test]
fn a_member_is_held_to_its_stated_size_and_checksum() {
    let smaller = with_central_field(archive("whole/deflated.zip"), "notes.txt", 24, &[10, 0, 0, 0]);
    assert!(read_path(&smaller, "notes.txt").unwrap_err().ends_with("inflates to more than its stated size"));
    let changed = with_central_field(archive("whole/stored.zip"), "notes.txt", 16, &[0; 4]);
    assert!(read_path(&changed, "notes.txt").unwrap_err().ends_with("its checksum is wrong"));

    let mut tar_gz = archive("whole/pax.tar.gz");
    *tar_gz.iter_mut().nth_back(5).unwrap() ^= 1;
    assert!(listed(&tar_gz).unwrap().problems[0].contains("its checksum is wrong"));
}

#[test]
fn what_is_not_read_is_named() {
    let deflate_64 = with_central_field(archive("whole/deflated.zip"), "notes.txt", 10, &[9]);
    assert!(listed(&deflate_64).unwrap().problems[0].contains("it is compressed with Deflate64"));
    assert_eq!(listed(b"").unwrap_err(), "data.zip is empty.");
    assert_eq!(listed(b"\n<!DOCTYPE html>").unwrap_err(), "data.zip is a web page, not an archive.");
    assert!(listed(b"Rar!\x1a\x07").unwrap_err().contains("in RAR format"));
    assert_eq!(listed(&gzip(b"a,b\n", 6)).unwrap_err(), "data.zip cannot be read: it holds no tar archive.");
}

#[test]
fn links_are_followed_within_the_archive_and_no_name_leaves_it() {
    let tar = archive("links.tar");
    let listing = listed(&tar).unwrap();
    assert_eq!(listing.paths, ["cat/0.png", "escape.txt", "hard.png", "dog/soft.png", "dog/dangling.png"]);
    assert_eq!(listing.empty_folders, ["bird"]);
    assert_eq!(read_path(&tar, "hard.png").unwrap(), archive("pets/cat/0.png"));
    assert_eq!(read_path(&tar, "dog/soft.png").unwrap(), archive("pets/cat/0.png"));
    assert_eq!(listing.members[4].place, MemberPlace::Nowhere);
}

#[test]
fn a_name_that_is_not_utf8_is_in_code_page_437() {
    let zip = with_central_field(archive("whole/stored.zip"), "notes.txt", 46, b"\x82t\x82");
    assert!(listed(&zip).unwrap().paths.contains(&"étées.txt".to_owned()));
}

#[test]
fn a_lone_folder_is_a_wrapper_unless_it_is_part_of_a_layout() {
    let wrapper = |path| listed(&[tar_member(path, b"x"), vec![0; 1024]].concat()).unwrap().wrapper;
    assert_eq!(["pets/cat/a.png", "train/cat/a.png", "a.png"].map(wrapper), ["pets/", "", ""]);
}

#[test]
fn an_empty_folder_beside_the_only_full_one_is_a_class() {
    let tar = [tar_member("cat/a.png", b"x"), tar_member("dog/", b""), vec![0; 1024]];
    let listing = listed(&tar.concat()).unwrap();
    assert_eq!((listing.wrapper.as_str(), listing.empty_folders), ("", vec!["dog".to_owned()]));
}

#[test]
fn what_a_mac_adds_is_kept_where_unpacking_puts_it_inside_the_dataset() {
    let paths_of = |names: &[&str]| listed(&together::tar_of(names)).unwrap().paths;
    assert_eq!(paths_of(&["._pets", "pets/._a.png", "__MACOSX/pets/._a.png"]), ["pets/._a.png"]);
    assert_eq!(paths_of(&["cat/a.png", "dog/b.png", "__MACOSX/cat/._a.png"]).len(), 3);
}

#[test]
fn an_over_inflating_member_of_a_tar_gz_is_passed_over() {
    let tar = [tar_member("zeros.png", &vec![0; 80 << 20]), tar_member("after.txt", b"x"), vec![0; 1024]];
    let tar_gz = gzip(&tar.concat(), 6);
    assert!(listed(&tar_gz).unwrap().problems[0].ends_with("hundreds of times its stored size: zeros.png."));
    assert_eq!(read_path(&tar_gz, "after.txt").unwrap(), b"x");
}

struct Counted<'a>(&'a [u8], usize);

impl Store for Counted<'_> {
    fn read(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, String> {
        self.1 += length;
        self.0.read(offset, length)
    }
}

#[test]
fn a_tar_gz_is_read_once_going_forward_and_from_a_checkpoint_going_back() {
    let content = |index: usize| vec![index as u8; 300_000];
    let members = (0..60).map(|index| tar_member(&index.to_string(), &content(index)));
    let tar_gz = gzip(&members.chain([vec![0; 1024]]).collect::<Vec<_>>().concat(), 0);
    let members = listed(&tar_gz).unwrap().members;
    let (mut reader, mut store) = (Reader::default(), Counted(&tar_gz, 0));
    let mut cost_of = |indices: Vec<usize>| {
        for index in indices {
            assert!(reader.read(&mut store, &members[index], usize::MAX).unwrap() == content(index));
        }
        std::mem::take(&mut store.1)
    };
    assert!(cost_of((0..60).collect()) < tar_gz.len() * 11 / 10);
    for index in [50, 3, 59, 0] {
        assert!(cost_of(vec![index]) < tar_gz.len() / 5);
    }
}

proptest! {
    #[test]
    fn no_cut_gives_wrong_bytes_or_loses_files_unnoticed(
        name in prop::sample::select(whole_archives()),
        cut in any::<prop::sample::Index>(),
    ) {
        let bytes = archive(&name);
        let bytes = &bytes[..cut.index(bytes.len())];
        if let Ok(listing) = listed(bytes) {
            prop_assert!(sound_members(bytes, &listing) == FILES || !listing.problems.is_empty());
        }
    }

    #[test]
    fn no_damage_panics_or_gives_a_member_of_another_size(
        name in prop::sample::select(whole_archives()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0xFF), any::<u8>()], 1..9_usize), 1..6),
    ) {
        let mut bytes = archive(&name);
        for (at, value, run) in damage {
            let at = at.index(bytes.len());
            bytes.iter_mut().skip(at).take(run).for_each(|byte| *byte = value);
        }
        for member in listed(&bytes).unwrap_or_default().members {
            prop_assert!(read(&bytes, &member).ok().is_none_or(|content| content.len() as u64 == member.size));
        }
    }

    #[test]
    fn any_files_come_back_from_a_tar_gz_in_any_order(
        contents in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..1500), 1..8),
        order in prop::collection::vec(any::<prop::sample::Index>(), 1..12),
    ) {
        let members = contents.iter().enumerate().map(|(index, content)| tar_member(&index.to_string(), content));
        let tar_gz = gzip(&members.chain([vec![0; 1024]]).collect::<Vec<_>>().concat(), 1);
        let (listing, mut reader) = (listed(&tar_gz).unwrap(), Reader::default());
        for index in order.iter().map(|index| index.index(contents.len())) {
            let content = reader.read(&mut tar_gz.as_slice(), &listing.members[index], usize::MAX);
            prop_assert_eq!(&content.unwrap(), &contents[index]);
        }
    }
}
