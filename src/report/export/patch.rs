//! Edits to a script as a diff that `git apply` and `patch -p1` take.

/// `old` is the file as it is on disk. Python read it without its byte-order mark and with plain newlines.
pub fn patch(path: &str, old: &str, new: &str) -> String {
    let mut new = new.to_owned();
    if old.contains("\r\n") && !new.contains("\r\n") {
        new = new.replace('\n', "\r\n");
    }
    if old.starts_with('\u{feff}') && !new.starts_with('\u{feff}') {
        new.insert(0, '\u{feff}');
    }
    // A tab ends a name that holds spaces.
    let [before, after] = ["a", "b"].map(|side| format!("{side}/{path}\t"));
    similar::TextDiff::from_lines(old, &new).unified_diff().header(&before, &after).to_string()
}
