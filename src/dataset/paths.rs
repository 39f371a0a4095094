//! Relative paths with `/`, where the audited folder itself is the empty string.

use crate::scan::Format;

/// What stands before and after the last `mark`. Every check asks this of every file, and `rsplit_once` is slow
/// to set out in a build for size.
fn split_at_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    let mut at = text.len();
    while at > 0 {
        at -= 1;
        if text.as_bytes()[at] == mark {
            return text.get(..at).zip(text.get(at + 1..));
        }
    }
    None
}

pub fn name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(parent, _)| parent)
}

/// The name's last suffix, as written and without its dot.
pub fn extension(path: &str) -> &str {
    split_at_last(name(path), b'.').map_or("", |(_, extension)| extension)
}

pub fn without_extension(path: &str) -> &str {
    match split_at_last(name(path), b'.') {
        Some((_, extension)) => &path[..path.len() - extension.len() - 1],
        None => path,
    }
}

pub fn stem(path: &str) -> &str {
    without_extension(name(path))
}

pub fn join(folder: &str, path: &str) -> String {
    match (folder.trim_end_matches('/'), path) {
        (_, "") => folder.to_owned(),
        ("", _) => format!("{folder}{path}"),
        (folder, _) => format!("{folder}/{path}"),
    }
}

/// `path` without the leading `folder/`.
pub fn relative<'a>(path: &'a str, folder: &str) -> &'a str {
    match path.strip_prefix(folder) {
        Some(rest) if !folder.is_empty() && (rest.is_empty() || rest.starts_with('/')) => {
            rest.trim_start_matches('/')
        }
        _ => path,
    }
}

/// As `collapse`, but backslashes separate folders too.
pub fn normalize(path: &str) -> String {
    collapse(&path.replace('\\', "/"))
}

/// No leading slash, and no `.` or `..` that can be resolved.
pub fn collapse(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// On Unix or on Windows.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/')
        || path.starts_with("\\\\")
        || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

/// The path, then the same without its first folder, and so on down to its name.
pub fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// The runs of letters in a name, cut again where a capital follows a small letter: `TrainImages2`.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut previous = ' ';
        let ends = |letter: char| {
            let was_small = std::mem::replace(&mut previous, letter).is_lowercase();
            !letter.is_alphabetic() || (was_small && letter.is_uppercase())
        };
        let word;
        (word, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        (!word.is_empty()).then_some(word)
    })
}

pub fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).any(|word| is_one_of(word, list))
}

/// Whether `word` is in the list, in any letter case.
pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    is_one_of(extension(path), extensions)
}

/// Whether people keep pictures under this extension, whether or not a given loader takes it.
pub fn has_image_extension(path: &str) -> bool {
    Format::of_extension(extension(path)).is_some()
}

/// Whether a file manager would hide it, or an archiver added it.
pub fn is_clutter(path: &str) -> bool {
    may_be_hidden(path)
        && path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX" || part == "__pycache__")
}

/// Whether any of its parts starts with a dot or an underscore. It rules most paths out quickly.
pub fn may_be_hidden(path: &str) -> bool {
    let mut before = b'/';
    for &byte in path.as_bytes() {
        if before == b'/' && matches!(byte, b'.' | b'_') {
            return true;
        }
        before = byte;
    }
    false
}

/// Whether a person would take this file for one of the dataset's pictures.
pub fn is_picture(path: &str) -> bool {
    has_image_extension(path) && !is_clutter(path)
}

/// The folder as a sentence names it.
pub fn describe(folder: &str) -> String {
    if folder.is_empty() { "the folder".to_owned() } else { format!("{folder}/") }
}
