//! Finds the exceptions in text copied from a terminal, a log or a notebook.

/// Exceptions that only carry another one out of a worker or a rank.
const WRAPPERS: [&str; 4] =
    ["in DataLoader worker process", "ChildFailedError", "ProcessRaisedException", "on device "];

/// Without colours, and without what launchers put before each line.
pub(super) fn lines(text: &str) -> Vec<String> {
    let tidy = |line: &str| {
        let mut pieces = line.split('\x1b');
        let start = pieces.next().unwrap_or_default().to_owned();
        let plain = pieces.fold(start, |plain, piece| {
            plain + piece.split_once(|letter: char| letter.is_ascii_alphabetic()).map_or("", |(_, rest)| rest)
        });
        plain.trim().to_owned()
    };
    text.split(['\n', '\r']).map(tidy).filter(|line| !line.is_empty()).collect()
}

/// Each "SomeError: message", outermost first, with the class's bare name.
pub(super) fn exceptions(text: &str) -> Vec<String> {
    let lines = lines(text);
    let found = lines.iter().enumerate().filter_map(|(index, line)| {
        let exception = exception(line)?;
        // A narrow terminal, or Rich, breaks a long message over two lines.
        let continued = lines
            .get(index + 1)
            .filter(|_| exception.contains("stack expects") && exception.matches("entry").count() < 2);
        Some(continued.map_or(exception.clone(), |rest| format!("{exception} {rest}")))
    });
    found
        .filter(|line| {
            !WRAPPERS.iter().any(|wrapper| {
                line.contains(wrapper) && (line.contains("Caught ") || line.starts_with(wrapper))
            })
        })
        .collect()
}

fn exception(line: &str) -> Option<String> {
    if ["raise ", "except ", "File \""].iter().any(|code| line.contains(code)) {
        return None;
    }
    line.match_indices(": ").find_map(|(colon, _)| {
        let class = line[..colon]
            .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '.' && letter != '_')
            .next()?;
        let name = match class.rsplit('.').next()? {
            "error" if line.contains("OpenCV") => "cv2.error",
            name if name.ends_with("Error") || name.ends_with("Exception") => name,
            _ => return None,
        };
        Some(format!("{name}{}", &line[colon..]))
    })
}
