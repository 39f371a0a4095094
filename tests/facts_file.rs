use batchlens::dataset::Inventory;
use batchlens::report::facts_file::{FACTS_VERSION, MAGIC, Origin, Shard, encode, merge};
use batchlens::scan::{Pass, scan};

fn saved(paths: &[&str], shard: Option<(u32, u32)>) -> Vec<u8> {
    let mut inventory = Inventory::new("data", paths.iter().map(|&path| path.to_owned()).collect());
    inventory.empty_folders = vec!["empty".into()];
    for file in inventory.ids() {
        let contents = inventory.path(file).as_bytes().to_vec();
        inventory.set_facts(file, scan(&contents, inventory.path(file), Pass::Pixels));
        inventory.set_sidecar(file, contents.into());
    }
    let shard = shard.map(|(index, count)| Shard { index, count, listing: 7 });
    encode(&inventory, &Origin { location: "/srv/data".into(), shard, modified: vec![1.5; paths.len()] })
}

fn refusal(files: &[&[u8]]) -> String {
    let named: Vec<_> = ["a", "b", "c"].into_iter().zip(files.iter().copied()).collect();
    merge(&named).expect_err("the files should be refused")
}

#[test]
fn shards_merge_into_the_bytes_of_one_scan() {
    let (first, second) = (saved(&["z.txt", "a.txt"], Some((0, 2))), saved(&["m.txt"], Some((1, 2))));
    let (inventory, origin) = merge(&[("second", &second), ("first", &first)]).unwrap();
    assert_eq!(encode(&inventory, &origin), saved(&["z.txt", "a.txt", "m.txt"], None));
    assert_eq!(inventory.sidecar(inventory.find("m.txt").unwrap()), Some(b"m.txt".as_slice()));
}

#[test]
fn every_prefix_is_called_cut() {
    let whole = saved(&["a.txt"], None);
    for length in 0..whole.len() {
        assert!(refusal(&[&whole[..length]]).starts_with("a is cut short"), "{length} bytes");
    }
}

#[test]
fn any_change_to_the_body_is_noticed() {
    let whole = saved(&["a.txt"], None);
    for position in MAGIC.len() + 12..whole.len() {
        let mut changed = whole.clone();
        changed[position] ^= 1;
        assert!(refusal(&[&changed]).starts_with("a is damaged"), "byte {position}");
    }
}

#[test]
fn other_versions_and_other_files_are_named() {
    let with_version = |version: u32| [MAGIC.as_slice(), &version.to_le_bytes()].concat();
    assert!(refusal(&[&with_version(FACTS_VERSION + 1)]).contains("a newer batchlens"));
    assert!(refusal(&[&with_version(0)]).contains("an older batchlens"));
    assert!(refusal(&[b"path,label\n"]).contains("is not a file saved by"));
}

#[test]
fn only_a_whole_set_of_shards_merges() {
    let shard = |index, count| saved(&[], Some((index, count)));
    assert_eq!(refusal(&[&shard(1, 4), &shard(2, 4)]), "Shards 0/4, 3/4 are missing.");
    assert!(refusal(&[&shard(0, 500)]).starts_with("499 shards are missing, starting with 1/500, 2/500"));
    assert_eq!(refusal(&[&shard(0, 2), &shard(0, 2)]), "Shard 0/2 is repeated: a and b.");
    assert_eq!(refusal(&[&shard(0, 2), &shard(1, 3)]), "a is one of 2 shards, but b is one of 3.");
    assert!(refusal(&[&shard(0, 1), &saved(&[], None)]).starts_with("b is a whole scan"));
}
