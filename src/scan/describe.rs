//! Facts in words.

use super::{Colour, Content, Damage, Decoding, Details, FileFacts, Picture, Signature, limits};
use crate::value::wording::number;

impl Signature {
    /// What is wrong with the file or what it really is, as it follows "the file is": "an HTML page".
    pub fn problem(&self) -> Option<String> {
        match &self.content {
            Content::Picture(picture) => picture_problem(picture),
            Content::Other(other) => Some(other.kind.phrase().to_owned()),
            Content::Unreadable(code) => Some(unreadable_phrase(code)),
            Content::NotChecked(why) => Some(why.clone()),
        }
    }
}

fn picture_problem(picture: &Picture) -> Option<String> {
    let fault = match picture.damage {
        Some(Damage::Header) => "with a damaged header",
        Some(Damage::Cut) => "that is cut short",
        Some(Damage::Data) => "with damaged image data",
        Some(Damage::Checksum) => "with a wrong checksum",
        Some(Damage::Ending) => "with a missing or damaged ending",
        None if limits::is_too_long(picture) && picture.decoding == Decoding::OverLimit => {
            return Some(format!("over the limit of {} pixels a side", number(limits::MAX_SIDE as usize)));
        }
        None if picture.decoding == Decoding::OverLimit => {
            let (pixels, memory) = (limits::MAX_PIXELS / 1_000_000, limits::MAX_DECODED_BYTES >> 20);
            return Some(format!("over the limit of {pixels} megapixels or {memory} MiB decoded"));
        }
        None if picture.is_unexplained() => "that is irregular",
        None => return None,
    };
    let name = picture.format.name();
    let article = if name.starts_with(['A', 'M']) { "an" } else { "a" };
    Some(format!("{article} {name} {fault}"))
}

fn unreadable_phrase(code: &str) -> String {
    match code {
        "ENOENT" => "a broken link, or gone".into(),
        "EACCES" | "EPERM" => "closed to this user".into(),
        "ELOOP" => "a loop of symbolic links".into(),
        "EISDIR" => "a folder".into(),
        "FIFO" => "a pipe, socket or device".into(),
        _ if code.starts_with("ARCHIVE_") => "an archive that could not be read to its end".into(),
        other => format!("unreadable ({other})"),
    }
}

impl FileFacts {
    /// The facts worth showing, each with its label.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        rows.extend(self.signature.format().map(|format| ("Format", format.to_owned())));
        rows.extend(self.signature.sized().into_iter().flat_map(picture_rows));
        rows.extend(self.signature.problem().map(|problem| ("Problem", problem)));
        if let Some(levels) = &self.levels {
            rows.push(("Values", levels.iter().map(u16::to_string).collect::<Vec<_>>().join(", ")));
        }
        rows.push(("File size", format!("{} bytes", number(self.bytes as usize))));
        rows
    }
}

fn picture_rows(picture: &Picture) -> Vec<(&'static str, String)> {
    let colour = match picture.colour {
        Colour::Gray => "gray".into(),
        Colour::GrayAlpha => "gray and alpha".into(),
        Colour::Palette => "palette".into(),
        Colour::Bands(count) => format!("{count} bands"),
        _ => picture.mode_name().to_owned(),
    };
    let float = if picture.float { " float" } else { "" };
    let transparency = match (picture.transparent, picture.transparency_key) {
        (true, _) => Some("has transparent areas"),
        (false, true) => Some("declares a transparent colour"),
        (false, false) => None,
    };
    let undecoded = matches!(picture.decoding, Decoding::Unsupported | Decoding::Failed);
    let rows = [
        ("Size", Some(format!("{}x{}", picture.width, picture.height))),
        ("Stored as", Some(format!("{colour}, {}-bit{float}", picture.bits))),
        ("Encoding", encoding(&picture.details)),
        ("Frames", (picture.frames > 1).then(|| number(picture.frames as usize))),
        (
            "EXIF orientation",
            picture.turn_needed().map(|turn| format!("{}: needs {turn}", picture.orientation)),
        ),
        ("Transparency", transparency.map(str::to_owned)),
        ("Pixels", undecoded.then(|| "not decoded by batchlens".into())),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

fn encoding(details: &Details) -> Option<String> {
    match details {
        Details::Jpeg(jpeg) => Some(jpeg.encoding()),
        Details::Png(png) => png.interlaced.then(|| "interlaced".into()),
        Details::Bmp(bmp) => bmp.has_runs().then(|| "run-length".into()),
        Details::Tiff(tiff) => Some(tiff.encoding()),
        Details::Pnm(pnm) => pnm.plain.then(|| "text".into()),
        Details::Gif(_) | Details::WebP(_) | Details::Heif(_) | Details::Jpeg2000(_) => None,
    }
}

impl Picture {
    /// What its EXIF orientation asks for: "a half turn".
    pub fn turn_needed(&self) -> Option<&'static str> {
        match self.orientation {
            2 => Some("a left-right flip"),
            3 => Some("a half turn"),
            4 => Some("a top-bottom flip"),
            5 | 7 => Some("a quarter turn and a flip"),
            6 => Some("a quarter turn clockwise"),
            8 => Some("a quarter turn anticlockwise"),
            _ => None,
        }
    }
}
