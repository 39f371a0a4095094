//! A still picture: the primary item, which may be a grid of tiles, and its alpha.

use crate::boxes::{MediaBox, boxes, find};
use crate::bytes::{Cursor, be32};
use crate::meta::{IN_FILE, Meta, VERSION_BYTES};
use crate::syntax::{self, require};
use crate::{Layer, Size, Tile, property};
use std::collections::BTreeMap;

const SHORTEST_TILE_SIDE: usize = 64;

#[derive(Default)]
struct Item<'a> {
    kind: [u8; 4],
    runs: Vec<&'a [u8]>,
    properties: Vec<MediaBox<'a>>,
    /// The item whose alpha it is.
    alpha_of: Option<u64>,
    tiles: Vec<u64>,
}

type Items<'a> = BTreeMap<u64, Item<'a>>;

pub fn layers(file: &[u8]) -> Option<(Layer<'_>, Option<Layer<'_>>)> {
    let meta = Meta::of(file)?;
    let (items, primary) = (read(file, meta)?, meta.primary()?);
    require(meta.references(b"thmb").all(|(thumbnail, _)| thumbnail != primary))?;
    let colours = layer(&items, items.get(&primary)?)?;
    syntax::check_colours(&colours.properties)?;
    for item in items.values().filter(|item| &item.kind == b"tmap") {
        let &[base, gain_map] = &item.tiles[..] else { return None };
        require(base != gain_map && size_of(item) == size_of(items.get(&base)?))?;
        layer(&items, items.get(&gain_map)?).and(check_tone_map(&item.runs.concat()))?;
    }
    let alphas: BTreeMap<u64, &Item> =
        items.values().rev().filter_map(|item| Some((item.alpha_of?, item))).collect();
    let of_tiles: Vec<&Item> =
        items[&primary].tiles.iter().filter_map(|tile| alphas.get(tile).copied()).collect();
    let alpha = match alphas.get(&primary) {
        Some(alpha) => Some(layer(&items, alpha)?),
        None if of_tiles.is_empty() => None,
        None => {
            let rows = colours.tiles.len() / colours.columns;
            Some(grid(colours.size, (colours.columns, rows), &of_tiles, Vec::new())?)
        }
    };
    Some((colours, alpha))
}

/// Also checks the items that describe a sequence.
pub fn check(file: &[u8], meta: Meta) -> Option<()> {
    read(file, meta).map(drop)
}

fn read<'a>(file: &'a [u8], meta: Meta<'a>) -> Option<Items<'a>> {
    let mut items = Items::new();
    for (id, kind) in meta.items() {
        require(items.insert(id, Item { kind, ..Item::default() }).is_none())?;
    }
    let inner_data = find(meta.0, &[b"idat"]).unwrap_or_default();
    for extent in meta.extents().unwrap_or_default() {
        let run = extent.bytes(if extent.method == IN_FILE { file } else { inner_data })?;
        items.get_mut(&extent.item)?.runs.push(run);
    }
    let all: Vec<MediaBox> = boxes(find(meta.0, &[b"iprp", b"ipco"]).unwrap_or_default()).collect();
    for (id, places) in meta.associations().into_iter().flatten().flatten() {
        let properties = places.iter().filter_map(|(place, _)| all.get(place.checked_sub(1)?).copied());
        items.get_mut(&id)?.properties = properties.collect();
    }
    for (id, of) in meta.references(b"auxl") {
        let item = items.get_mut(&id)?;
        item.alpha_of = property(&item.properties, b"auxC").is_some_and(syntax::is_alpha).then_some(of);
    }
    for (id, tile) in meta.references(b"dimg") {
        items.get_mut(&id)?.tiles.push(tile);
    }
    for item in items.values() {
        let length: u64 = item.runs.iter().map(|run| run.len() as u64).sum();
        require(length <= file.len() as u64)?;
        match &item.kind {
            b"av01" | b"grid" => require(length > 0 && size_of(item).is_some())?,
            b"Exif" => check_exif(&item.runs.concat())?,
            _ => {}
        }
    }
    Some(items)
}

/// It begins with the distance to its TIFF header, which must be the first in it.
fn check_exif(block: &[u8]) -> Option<()> {
    let distance = be32(block, 0)? as usize;
    let header = block[4..].windows(4).position(|start| matches!(start, b"II*\0" | b"MM\0*"))?;
    require(header == distance && block.len() >= 4 + header + 8)
}

/// libavif reads the fractions that describe a gain map, though no loader applies one.
fn check_tone_map(data: &[u8]) -> Option<()> {
    let ([0, 0, 0, writer @ .., flags], rest) = data.split_first_chunk::<6>()? else { return Some(()) };
    let count = 2 + 5 * if flags & 0x80 == 0 { 1 } else { 3 };
    require(*writer != [0, 0] || rest.len() == 8 * count)?;
    let fraction = |at| Some(f64::from(be32(rest, 8 * at)? as i32) / f64::from(be32(rest, 8 * at + 4)?));
    let fractions: Vec<f64> = (0..count).map(fraction).collect::<Option<_>>()?;
    let is_sound = |[least, most, gamma, ..]: &[f64; 5]| least <= most && *gamma != 0.0;
    require(fractions.iter().all(|one| one.is_finite()) && fractions[2..].as_chunks().0.iter().all(is_sound))
}

fn size_of(item: &Item) -> Option<Size> {
    let sides = property(&item.properties, b"ispe")?;
    syntax::size(be32(sides, 4)?, be32(sides, 8)?)
}

fn layer<'a>(items: &Items<'a>, item: &Item<'a>) -> Option<Layer<'a>> {
    let layer = if &item.kind == b"grid" {
        let data = item.runs.concat();
        let mut input = Cursor(&data);
        let [version, flags, rows, columns] = input.array()?.map(usize::from);
        let side_bytes = if flags & 1 == 0 { 2 } else { 4 };
        let size = (input.number(side_bytes)? as usize, input.number(side_bytes)? as usize);
        require(version == 0 && input.0.is_empty() && Some(size) == size_of(item))?;
        let mut distinct = item.tiles.clone();
        distinct.sort_unstable();
        require(distinct.is_sorted_by(|one, next| one < next))?;
        let tiles: Option<Vec<&Item>> = item.tiles.iter().map(|tile| items.get(tile)).collect();
        grid(size, (columns + 1, rows + 1), &tiles?, item.properties.clone())?
    } else {
        tile(item)?.into()
    };
    let depth = syntax::depth(property(&layer.tiles[0].properties, b"av1C")?)?;
    property(&item.properties, b"pixi")
        .is_none_or(|depths| depths[VERSION_BYTES + 1] == depth)
        .then_some(layer)
}

fn grid<'a>(
    size: Size,
    (columns, rows): Size,
    tiles: &[&Item<'a>],
    properties: Vec<MediaBox<'a>>,
) -> Option<Layer<'a>> {
    let tiles: Vec<Tile> = tiles.iter().map(|item| tile(item)).collect::<Option<_>>()?;
    let form = |tile: &Tile<'a>| Some((tile.size, property(&tile.properties, b"av1C")?.get(..3)?));
    let ((width, height), configuration) = form(tiles.first()?)?;
    require(tiles.len() == columns * rows && tiles.iter().all(|tile| form(tile) == form(&tiles[0])))?;
    require(
        width.min(height) >= SHORTEST_TILE_SIDE
            && (size.0.div_ceil(width), size.1.div_ceil(height)) == (columns, rows),
    )?;
    // Where chroma is halved, it must be halved evenly.
    let is_halved = |flag: u8| configuration[2] & (0x10 | flag) == flag;
    require(!(is_halved(8) && (size.0 | width) % 2 == 1 || is_halved(4) && (size.1 | height) % 2 == 1))?;
    Some(Layer { size, columns, tiles, properties })
}

fn tile<'a>(item: &Item<'a>) -> Option<Tile<'a>> {
    require(&item.kind == b"av01")?;
    if let Some(&[is_wide, ref sizes @ ..]) = property(&item.properties, b"a1lx") {
        let mut input = Cursor(sizes);
        let of_layers: u64 = (0..3).filter_map(|_| input.number(if is_wide == 1 { 4 } else { 2 })).sum();
        require(of_layers < item.runs.iter().map(|run| run.len() as u64).sum())?;
    }
    Some(Tile { size: size_of(item)?, runs: item.runs.clone(), properties: item.properties.clone() })
}
