//! Several archives in one folder, and WebDataset's shards.

use super::{archive, tar_member};
use batchlens::dataset::Inventory;
use batchlens::dataset::archive::{ArchiveListing, TarFault, list, stored_name, to_open};
use batchlens::scan::FileFacts;
use std::collections::BTreeMap;

pub fn tar_of(names: &[&str]) -> Vec<u8> {
    names.iter().flat_map(|name| tar_member(name, b"x")).chain([0; 1024]).collect()
}

fn among_others(name: &str, mut bytes: &[u8]) -> ArchiveListing {
    let size = bytes.len() as u64;
    list(name, &mut bytes, size, false)
}

#[test]
fn archives_are_opened_unless_they_lie_beside_a_dataset_of_loose_pictures() {
    let opened = |paths: &[&str]| to_open(&paths.iter().map(ToString::to_string).collect::<Vec<_>>());
    assert_eq!(opened(&["README.md", "a.tar", "b.TGZ", "._a.tar", "cover.png"]), [1, 2]);
    assert_eq!(opened(&["cover.png", "images.zip", "labels.csv"]), [1]);
    assert!(opened(&["cat/a.png", "backup.tar"]).is_empty());
}

#[test]
fn an_archive_is_unpacked_under_its_stem_unless_it_wraps_itself() {
    let home = |name, member| among_others(name, &tar_of(&[member])).homes.remove(0);
    assert_eq!(home("all/photos.tar.gz", "a.png"), "all/photos");
    assert_eq!(home("all/photos.tar", "pets/a.png"), "all");
    assert_eq!(home("train.tar", "data/train/cat/a.png"), "");
    assert_eq!(home("train.tar", "images/a.png"), "train");
}

#[test]
fn a_shard_is_told_from_a_tar_of_class_folders() {
    let is_shard = |name, members: &[&str]| among_others(name, &tar_of(members)).is_shard;
    assert!(is_shard("train.tar", &["cat/a.jpg", "cat/a.cls"]));
    assert!(is_shard("train.tar", &["a.jpg", "a.json"]));
    assert!(is_shard("part-12.tar", &["a.jpg", "b.jpg"]));
    assert!(!is_shard("train-000000.tar", &["cat/a.jpg", "dog/a.jpg"]));
    assert!(!is_shard("n01440764.tar", &["a.jpg", "b.jpg"]));
}

#[test]
fn a_shard_gives_every_regular_member_in_its_place() {
    let members = ["a.jpg", "a.cls", "__MACOSX/._a.jpg", "a.jpg", "empty/", "a.jpg"];
    let paths = among_others("0.tar", &tar_of(&members)).paths;
    assert_eq!(paths, ["a.jpg", "a.cls", "__MACOSX/._a.jpg", "a.jpg\u{1}2", "a.jpg\u{1}3"]);
    assert_eq!(stored_name(&paths[4]), "a.jpg");

    let with_links = [tar_member("a.png", b"x"), tar_member("a.cls", b"0"), archive("links.tar")].concat();
    assert_eq!(among_others("0.tar", &with_links).paths, ["a.png", "a.cls", "cat/0.png", "escape.txt"]);
}

#[test]
fn a_cut_shard_raises_just_when_tarfile_does() {
    let cuts: BTreeMap<String, Vec<(usize, Option<String>)>> =
        serde_json::from_slice(&archive("cuts.json")).unwrap();
    for (name, errors) in cuts {
        let bytes = archive(&name);
        for (length, error) in errors {
            let mut inventory = Inventory::new(".", vec!["0.tar".into()]);
            if let Some(code) = among_others("0.tar", &bytes[..length.min(bytes.len())]).fault {
                inventory.set_facts(0, FileFacts::unreadable(&code));
            }
            let predicted = TarFault::of(&inventory, "0.tar").and_then(TarFault::read_error);
            assert_eq!(predicted.is_some(), error.is_some(), "{name} cut at {length}: {error:?}");
        }
    }
}
