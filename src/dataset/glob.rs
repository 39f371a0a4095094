//! Python's `glob.glob(pattern, recursive=True)`, on paths that are already listed.

pub struct Glob {
    parts: Vec<Vec<char>>,
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        let parts = pattern.split('/').filter(|part| !matches!(*part, "" | "."));
        Glob { parts: parts.map(|part| part.chars().collect()).collect() }
    }

    pub fn matches(&self, path: &str) -> bool {
        matches_parts(&self.parts, path)
    }
}

fn matches_parts(parts: &[Vec<char>], path: &str) -> bool {
    let Some((part, later_parts)) = parts.split_first() else { return path.is_empty() };
    if path.is_empty() {
        return false;
    }
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    if name.starts_with('.') && part[0] != '.' {
        return part[..] == ['*', '*'] && matches_parts(later_parts, path);
    }
    if part[..] == ['*', '*'] {
        let takes_all = rest.is_empty() && later_parts.is_empty();
        return takes_all || matches_parts(later_parts, path) || matches_parts(parts, rest);
    }
    matches_name(part, name) && matches_parts(later_parts, rest)
}

/// Backs up only to the latest star, which keeps the work quadratic at worst.
fn matches_name(mut pattern: &[char], mut name: &str) -> bool {
    let mut after_star: Option<(&[char], &str)> = None;
    loop {
        if let ['*', rest @ ..] = pattern {
            pattern = rest;
            after_star = Some((rest, name));
            continue;
        }
        let mut letters = name.chars();
        let Some(letter) = letters.next() else { return pattern.is_empty() };
        if let Some(rest) = take_letter(pattern, letter) {
            (pattern, name) = (rest, letters.as_str());
        } else if let Some((rest, from)) = after_star {
            let mut letters = from.chars();
            letters.next();
            (pattern, name) = (rest, letters.as_str());
            after_star = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// The rest of the pattern, if its first element matches the letter.
fn take_letter(pattern: &[char], letter: char) -> Option<&[char]> {
    let (&first, rest) = pattern.split_first()?;
    if first == '[' {
        let negated = rest.first() == Some(&'!');
        let body = &rest[usize::from(negated)..];
        // A bracket that comes first is a member, not the end.
        if let Some(end) = body.iter().skip(1).position(|&member| member == ']') {
            return (set_holds(&body[..=end], letter) != negated).then_some(&body[end + 2..]);
        }
    }
    (first == '?' || first == letter).then_some(rest)
}

fn set_holds(set: &[char], letter: char) -> bool {
    match set {
        [low, '-', high, rest @ ..] => (*low..=*high).contains(&letter) || set_holds(rest, letter),
        [member, rest @ ..] => *member == letter || set_holds(rest, letter),
        [] => false,
    }
}
