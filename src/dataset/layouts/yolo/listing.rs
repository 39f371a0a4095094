//! From the YAML's entries to each split's pictures. A path is taken as Ultralytics takes it, and never repaired.

use super::config::{Config, Entry};
use super::pictures::EXTENSIONS;
use crate::dataset::{
    Dataset, FileId, FileRef, Gap, Inventory, LayoutOptions, Obstacle, ProblemKind, Refusal, RefusalKind,
    Split, conventions, paths, splits, text,
};
use crate::value::PyError;

/// A split that has no samples yet, and its pictures.
type Listed = (Split, Vec<FileRef>);

const KIND: RefusalKind = RefusalKind::SplitNotFound;

pub fn splits(
    inventory: &Inventory,
    options: &LayoutOptions,
    config: &Config,
    dataset: &mut Dataset,
) -> Result<Vec<Listed>, String> {
    let home = config.file.map_or("", |file| paths::parent(inventory.path(file)));
    let mut lister = Lister { inventory, config, dataset, home, base: home.to_owned() };
    if let Some(named) = splits::named(options)? {
        let list = |(name, path): (String, String)| match inventory.exists(&path) {
            true => Ok(lister.split(&name, &[path])),
            false => Err(format!("splits.{name}: there is no folder or list \"{path}\"")),
        };
        return named.into_iter().map(list).collect();
    }
    if config.file.is_some() {
        return Ok(lister.by_yaml());
    }
    let assigned = conventions::assign(inventory, options, inventory.pictures("").collect(), lister.dataset)?;
    let take = |(mut split, _): (Split, bool)| {
        let pictures = std::mem::take(&mut split.samples).into_iter().map(|sample| sample.image).collect();
        (split, lister.taken(pictures))
    };
    Ok(assigned.into_iter().map(take).collect())
}

struct Lister<'a> {
    inventory: &'a Inventory,
    config: &'a Config,
    dataset: &'a mut Dataset,
    /// The YAML's folder.
    home: &'a str,
    /// The folder that its entries start from, which may not exist.
    base: String,
}

/// Where an entry leads.
enum Place {
    Found(String),
    /// With the path that was looked for, and a sentence on what was probably meant.
    Missing(String, String),
    /// Somewhere that we cannot see.
    Outside,
}

impl Lister<'_> {
    fn by_yaml(&mut self) -> Vec<Listed> {
        if let Some(written) = &self.config.base {
            self.base = self.find_base(written);
        }
        let mut listed: Vec<Listed> = Vec::new();
        for entry in
            self.config.entries.iter().filter(|entry| entry.split != "test" || !entry.places.is_empty())
        {
            let places: Result<Vec<String>, Obstacle> =
                entry.places.iter().map(|place| self.find(entry, place)).collect();
            match places {
                Ok(places) => listed.push(self.split(entry.split, &places)),
                Err(Obstacle::Gap(_)) if entry.split == "test" => {}
                // The validation paths are looked for before anything is read.
                Err(obstacle @ Obstacle::Refusal(_)) if entry.split == "val" => {
                    listed.insert(0, (Split::stopped("val", obstacle), Vec::new()))
                }
                Err(obstacle) => listed.push((Split::stopped(entry.split, obstacle), Vec::new())),
            }
        }
        // A base that is not there is one fault, though it takes every split with it.
        if !self.inventory.is_folder(&self.base) && listed.iter().all(|(split, _)| split.refusal().is_some())
        {
            listed.truncate(1);
        }
        listed
    }

    /// A relative `path` starts from the working directory or from Ultralytics' folder of datasets. We know neither,
    /// so it leads here if it could from some folder, and else nowhere.
    fn find_base(&mut self, written: &str) -> String {
        let inventory = self.inventory;
        let tidy = paths::normalize(written);
        let own_name = Some(paths::name(self.home)).filter(|name| !name.is_empty()).or(inventory.name());
        let is_absolute = paths::is_absolute(written) || written.starts_with('~');
        let followed = [self.home, ""].into_iter().filter_map(|start| inventory.follow(start, written));
        if written.starts_with('/')
            && let Some(inside) = followed.clone().next()
        {
            return inside;
        }
        // Its last folders may be the audited one and some inside that.
        let below_name = |ending: &str| {
            Some(paths::relative(ending, inventory.name()?).to_owned())
                .filter(|rest| rest.len() < ending.len())
        };
        let mut candidates: Vec<String> =
            followed.filter(|_| !is_absolute).chain(paths::endings(&tidy).filter_map(below_name)).collect();
        if is_absolute {
            candidates.extend(
                paths::endings(&tidy).flat_map(|ending| [paths::join(self.home, ending), ending.to_owned()]),
            );
        }
        if is_absolute
            || own_name.is_none_or(|name| name == paths::name(&tidy))
            || tidy.split('/').all(|part| matches!(part, "" | ".."))
        {
            candidates.extend([self.home.to_owned(), String::new()]);
        }
        candidates.retain(|folder| inventory.is_folder(folder));
        let first = self.config.entries.iter().flat_map(|entry| &entry.places).next();
        let holds_entry = |folder: &&String| {
            first
                .and_then(|place| inventory.follow(folder, place))
                .is_some_and(|path| inventory.exists(&path))
        };
        let Some(base) = candidates.iter().find(holds_entry).or(candidates.first()) else {
            return written.to_owned();
        };
        let place = if base.is_empty() { "the audited folder".to_owned() } else { paths::describe(base) };
        self.dataset.assume(match is_absolute {
            true => {
                format!("The YAML's path, {written}, is from another machine, and is taken to mean {place}.")
            }
            false => format!("Training is started where the YAML's path, {written}, leads to {place}."),
        });
        base.clone()
    }

    fn place(&mut self, entry: &Entry, written: &str) -> Place {
        let inventory = self.inventory;
        let existing =
            |written: &str| inventory.follow(&self.base, written).filter(|path| inventory.exists(path));
        let without_climb = written.strip_prefix("../").filter(|_| !entry.is_list);
        let is_foreign = paths::is_absolute(written)
            && inventory.follow("", written).is_none_or(|_| !written.starts_with('/'));
        if !is_foreign
            && !written.is_empty()
            && let Some(path) = existing(written).or_else(|| existing(without_climb?))
        {
            return Place::Found(path);
        }
        let tidy = paths::normalize(written);
        let mut endings = paths::endings(&tidy).filter(|ending| !ending.is_empty());
        let meant = endings.find_map(|ending| {
            [&self.base, self.home, ""]
                .into_iter()
                .find_map(|start| inventory.follow(start, ending).filter(|path| inventory.exists(path)))
        });
        let inside = inventory.follow(&self.base, written);
        let climbs_as_others = || {
            let mut others = self.config.entries.iter().flat_map(|entry| &entry.places);
            without_climb.is_some()
                && others.any(|other| other.strip_prefix("../").and_then(existing).is_some())
        };
        match (meant, inside) {
            (Some(path), _) if is_foreign => {
                self.dataset
                    .assume(format!("{written} is a path on another machine, and is taken to mean {path}."));
                Place::Found(path)
            }
            (None, _) if is_foreign => Place::Outside,
            (None, None) if !climbs_as_others() && inventory.is_folder(&self.base) => Place::Outside,
            (meant, inside) => {
                let hint = meant
                    .map(|path| format!(" {path} exists, but that is not where the entry leads."))
                    .unwrap_or_default();
                let sought = inside.or_else(|| inventory.follow(&self.base, without_climb?));
                Place::Missing(sought.unwrap_or_else(|| paths::join(&self.base, written)), hint)
            }
        }
    }

    fn find(&mut self, entry: &Entry, written: &str) -> Result<String, Obstacle> {
        let (inventory, split) = (self.inventory, entry.split);
        let yaml = self.config.file.map_or("", |file| inventory.path(file));
        let unseen = |why: &str| {
            Err(Gap::new(
                format!("{yaml} was not followed: its {split} is {written}, {why}"),
                self.config.file,
            )
            .into())
        };
        match self.place(entry, written) {
            Place::Found(path) => Ok(path),
            Place::Outside => unseen("which is outside the audited folder"),
            Place::Missing(..) if self.config.downloads && split == "val" => {
                unseen("which its download script would fetch")
            }
            Place::Missing(path, hint) => {
                let full = inventory.full_path(&path);
                let message = match split {
                    "val" => format!(
                        "Dataset '{}' images not found, missing path '{full}'",
                        inventory.full_path(yaml)
                    ),
                    _ => format!("Error loading data from {full}"),
                };
                let refusal =
                    Refusal::new(KIND, PyError::new("FileNotFoundError", message), self.config.file);
                Err(refusal
                    .with_detail(format!("Its {split} leads to {path}, which does not exist.{hint}"))
                    .into())
            }
        }
    }

    /// The pictures below these folders, and those that these text files list.
    fn split(&mut self, name: &str, places: &[String]) -> Listed {
        let inventory = self.inventory;
        let shown = places.first().map_or("None".to_owned(), |place| inventory.full_path(place));
        let lists: Vec<FileId> = places.iter().filter_map(|place| inventory.find(place)).collect();
        let refusal = |detail: String| {
            let error = PyError::new("FileNotFoundError", format!("Error loading data from {shown}"));
            let blamed =
                if lists.is_empty() { self.config.file.into_iter().collect() } else { lists.clone() };
            Refusal::new(KIND, error, blamed).with_detail(detail)
        };
        let (unreadable, empty) = (
            refusal(format!("Its {name} list cannot be read as UTF-8 text.")),
            refusal(format!("Its {name} has no picture with an extension that Ultralytics takes.")),
        );
        let mut files = Vec::new();
        for place in places {
            let Some(list) = inventory.find(place) else {
                let is_visible = |&file: &FileId| {
                    !paths::relative(inventory.path(file), place).split('/').any(|part| part.starts_with('.'))
                };
                files.extend(inventory.under(place).filter(is_visible).map(FileRef::Present));
                continue;
            };
            match inventory.contents(list, KIND).map(text::strict) {
                Ok(Ok(lines)) => files.extend(self.listed(list, lines)),
                Err(gap @ Obstacle::Gap(_)) => return (Split::stopped(name, gap), Vec::new()),
                _ => return (Split::stopped(name, unreadable), Vec::new()),
            }
        }
        let mut pictures = self.taken(files);
        pictures.sort_by(|one, other| inventory.path_of(one).cmp(inventory.path_of(other)));
        let split = if pictures.is_empty() { Split::stopped(name, empty) } else { Split::named(name) };
        (Split { lists: if lists.len() == places.len() { lists } else { Vec::new() }, ..split }, pictures)
    }

    fn taken(&mut self, files: Vec<FileRef>) -> Vec<FileRef> {
        let inventory = self.inventory;
        let (taken, others): (Vec<FileRef>, Vec<FileRef>) =
            files.into_iter().partition(|file| paths::has_extension(inventory.path_of(file), &EXTENSIONS));
        for file in &others {
            let padded = inventory.path_of(file);
            if let Some(picture) = inventory
                .find(padded.trim_end())
                .filter(|_| paths::has_extension(padded.trim_end(), &EXTENSIONS))
            {
                self.dataset.report(
                    ProblemKind::DroppedPicture,
                    picture,
                    "its line in the list ends in a space",
                );
            }
        }
        let others =
            others.iter().filter_map(FileRef::id).filter(|&file| paths::is_picture(inventory.path(file)));
        self.dataset.skip_pictures("Ultralytics does not take this extension", others);
        taken
    }

    /// A line that starts with `./` starts from the list. Any other starts from the working directory.
    fn listed(&mut self, list: FileId, text: &str) -> Vec<FileRef> {
        let inventory = self.inventory;
        let (name, beside) = (inventory.path(list), paths::parent(inventory.path(list)));
        let is_file = |path: &String| inventory.find(path).is_some();
        let lines = || text::lines(text.trim()).filter(|line| !line.is_empty());
        let is_bare = |line: &&str| !line.starts_with("./") && !paths::is_absolute(line);
        let finds = |start: &&str| {
            lines()
                .filter(is_bare)
                .take(50)
                .filter(|line| inventory.follow(start, line).is_some_and(|path| is_file(&path)))
                .count()
        };
        let start = ["..", "", self.home, &self.base, beside]
            .into_iter()
            .rev()
            .max_by_key(finds)
            .filter(|start| finds(start) > 0)
            .map(str::to_owned);
        if let Some(start) = &start {
            let place = if start == ".." { "the folder above".to_owned() } else { paths::describe(start) };
            self.dataset.assume(format!(
                "Training is started in {place}, since the paths in {name} start from the working directory."
            ));
        }
        let mut has_foreign = false;
        let to_file = |line: &str| {
            let from = if line.starts_with("./") { beside } else { start.as_deref().unwrap_or_default() };
            let mut path =
                inventory.follow(from, line).filter(|_| line.starts_with('/') || !paths::is_absolute(line));
            if path.is_none() && paths::is_absolute(line) {
                let tidy = paths::normalize(line);
                path = paths::endings(&tidy)
                    .flat_map(|ending| [paths::join(&self.base, ending), ending.to_owned()])
                    .find(is_file);
                has_foreign |= path.is_some();
            }
            inventory.reference(&path.unwrap_or_else(|| line.to_owned()))
        };
        let files = lines().map(to_file).collect();
        if has_foreign {
            self.dataset.assume(format!("The paths in {name} are from another machine, and each is taken to mean the file here that it ends in."));
        }
        files
    }
}
