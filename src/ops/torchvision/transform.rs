//! One step of a Pipeline.

use super::catalogue::{CLASSES, Class, Family, UNMODELLED};
use super::plain::Plain;
use super::step::Step;
use super::{Version, construct, writing};
use crate::ops::array;
use crate::ops::imaging::{Arguments, Invalid, coin, merge_alike, parameters};
use crate::value::{Outcomes, Stop, Value};
use serde_json::{Map, Value as Json};

/// RandomOrder is followed through every order, of at most this many transforms.
const MOST_SHUFFLED: usize = 6;

/// A name that torchvision no longer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Removal {
    pub name: &'static str,
    pub replacement: &'static str,
    /// The first release without it.
    pub release: &'static str,
}

pub const REMOVALS: [Removal; 2] = [
    Removal { name: "Scale", replacement: "Resize", release: "torchvision 0.12" },
    Removal { name: "RandomSizedCrop", replacement: "RandomResizedCrop", release: "torchvision 0.12" },
];

/// Other spellings of the plain steps, without case or punctuation.
const ALIASES: [(&str, &str); 9] = [
    ("array", "to-array"),
    ("nparray", "to-array"),
    ("asarray", "to-array"),
    ("npasarray", "to-array"),
    ("tonumpy", "to-array"),
    ("slice", "channel-slice"),
    ("transpose", "permute"),
    ("expanddims", "unsqueeze"),
    ("stackcrops", "stack"),
];
const ARGUMENT_ALIASES: [(&str, &str); 5] =
    [("axis", "dim"), ("axes", "dims"), ("order", "dims"), ("channels", "stop"), ("end", "stop")];

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Step(Step),
    Plain(Plain),
    /// Compose and RandomApply.
    Sequence {
        chance: f64,
    },
    Choice {
        chances: Vec<f64>,
    },
    Shuffle,
    /// Runs the children on each of FiveCrop's crops, and stacks the results.
    Stack,
    Unmodelled,
}

/// One step of a Pipeline, with every default filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Transform {
    name: &'static str,
    version: Version,
    /// The arguments as given, in the order of the signature, and whether each is required.
    given: Vec<(&'static str, Value, bool)>,
    children: Vec<Transform>,
    action: Action,
    removal: Option<Removal>,
}

impl Transform {
    /// Reads `{"op": "Resize", "size": 224}`. An error starts with the field at fault: `size: expected ...`.
    pub fn parse(json: &Json) -> Result<Self, String> {
        let Some((fields, op)) = json.as_object().zip(json["op"].as_str()) else {
            return Err("op: expected a step such as {\"op\": \"Resize\", \"size\": 224}".into());
        };
        let (module, name) = op.rsplit_once('.').unwrap_or(("", op));
        let version = if module.ends_with("v2") { Version::V2 } else { Version::V1 };
        if !module
            .split('.')
            .all(|part| ["", "torchvision", "transforms", "T", "v1", "v2", "np", "ImageOps"].contains(&part))
        {
            return Err(format!(
                "op: {} is not a transform of torchvision's; run other libraries as code",
                Json::from(op)
            ));
        }
        let removal = REMOVALS.into_iter().find(|removal| removal.name == name);
        let bare = |name, action| Transform {
            name,
            version,
            given: Vec::new(),
            children: Vec::new(),
            action,
            removal,
        };
        if let Some(name) = UNMODELLED.into_iter().find(|unmodelled| *unmodelled == name) {
            return Ok(bare(name, Action::Unmodelled));
        }
        let class = find_class(removal.map_or(name, |removal| removal.replacement))?;
        let version = if class.family == Family::V2Only { Version::V2 } else { version };
        let given = given_arguments(class, version, fields)?;
        let children = match fields.get("transforms") {
            Some(list) if class.family == Family::Container || !list.is_null() => parse_children(list)?,
            _ => Vec::new(),
        };
        let kwargs: Vec<(String, Value)> =
            given.iter().map(|(name, value, _)| (name.to_string(), value.clone())).collect();
        let arguments = Arguments::bind(class.name, class.signature(version), &[], &kwargs)
            .map_err(|_| format!("op: {} cannot take these arguments", class.name))?;
        let action = action(class, version, &arguments, children.len())
            .map_err(|invalid| format!("{}: {}", invalid.field, invalid.message))?;
        Ok(Transform { version, given, children, ..bare(class.name, action) })
    }

    /// The class or plain step, without `v2.`, and under its present name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn is_modelled(&self) -> bool {
        self.action != Action::Unmodelled
    }

    /// The first removed name that this step or one inside it was written with.
    pub fn removed(&self) -> Option<Removal> {
        self.removal.or_else(|| self.children.iter().find_map(Transform::removed))
    }

    /// As it would be written in Python: `Resize(224)`.
    pub fn label(&self) -> String {
        match &self.action {
            Action::Plain(plain) => plain.label(),
            _ => self.call(if self.version == Version::V2 { "v2." } else { "" }, "", Transform::label),
        }
    }

    /// A Python expression for this step as a callable, given `PYTHON_IMPORTS`.
    pub fn python(&self) -> String {
        let module = if self.version == Version::V2 { "v2." } else { "transforms." };
        match &self.action {
            Action::Plain(plain) => plain.python(),
            Action::Stack => {
                let each = self
                    .children
                    .iter()
                    .fold("crop".to_owned(), |inner, step| format!("({})({inner})", step.python()));
                format!("lambda crops: torch.stack([{each} for crop in crops])")
            }
            _ => self.call(module, module, Transform::python),
        }
    }

    fn call(&self, module: &str, enum_module: &str, write_child: fn(&Transform) -> String) -> String {
        let required = self.given.iter().filter(|argument| argument.2).count();
        let arguments = self.given.iter().map(|(name, value, is_required)| match *name {
            "transforms" => {
                format!("[{}]", self.children.iter().map(write_child).collect::<Vec<_>>().join(", "))
            }
            _ if *is_required && required == 1 => writing::argument(name, value, enum_module),
            _ => format!("{name}={}", writing::argument(name, value, enum_module)),
        });
        format!("{module}{}({})", self.name, arguments.collect::<Vec<_>>().join(", "))
    }

    pub fn apply(&self, input: &Value) -> Outcomes {
        let mut outcomes = Outcomes::default();
        match &self.action {
            Action::Step(step) => return step.apply(input),
            Action::Plain(plain) => return plain.apply(input).into(),
            Action::Sequence { chance } => return coin(*chance, input, || apply_all(&self.children, input)),
            Action::Stack => return self.stack(input),
            Action::Choice { chances } => {
                self.children
                    .iter()
                    .zip(chances)
                    .for_each(|(child, chance)| outcomes.add_all(*chance, child.apply(input)));
            }
            Action::Shuffle if self.children.len() <= MOST_SHUFFLED => {
                return apply_shuffled(&self.children.iter().collect::<Vec<_>>(), input);
            }
            Action::Shuffle | Action::Unmodelled => outcomes.add(1.0, Err(Stop::Unknown(self.label()))),
        }
        merge_alike(outcomes)
    }

    fn stack(&self, input: &Value) -> Outcomes {
        let unknown = |what: &str| Outcomes::from(Err(Stop::Unknown(format!("stacking {what}"))));
        let Value::Tuple(crops) = input else {
            return unknown("anything but the crops of FiveCrop or TenCrop");
        };
        let items = |list: &Value| list.leaves().into_iter().cloned().collect::<Vec<_>>();
        let mut stacked = Outcomes::from(Ok(Value::List(Vec::new())));
        for crop in crops {
            let results = apply_all(&self.children, crop);
            if results.values().count() > 1 {
                return unknown("crops whose shape is random");
            }
            stacked = stacked.then(|done| {
                let so_far = items(done);
                results.clone().then(|crop| {
                    Ok(Value::List([so_far.as_slice(), std::slice::from_ref(crop)].concat())).into()
                })
            });
        }
        stacked.then(|tensors| array::stack(&items(tensors), 0).into())
    }
}

fn apply_all(steps: &[Transform], input: &Value) -> Outcomes {
    steps.iter().fold(Ok(input.clone()).into(), |outcomes: Outcomes, step| {
        merge_alike(outcomes.then(|value| step.apply(value)))
    })
}

fn apply_shuffled(steps: &[&Transform], input: &Value) -> Outcomes {
    if steps.is_empty() {
        return Ok(input.clone()).into();
    }
    let mut outcomes = Outcomes::default();
    for (index, first) in steps.iter().enumerate() {
        let rest = [&steps[..index], &steps[index + 1..]].concat();
        outcomes
            .add_all(1.0 / steps.len() as f64, first.apply(input).then(|value| apply_shuffled(&rest, value)));
    }
    merge_alike(outcomes)
}

fn action(
    class: &Class,
    version: Version,
    arguments: &Arguments,
    children: usize,
) -> Result<Action, Invalid> {
    if class.family == Family::Container
        && children == 0
        && (version == Version::V2 || class.name == "RandomChoice")
    {
        return Err(Invalid::expected("transforms", "at least one step"));
    }
    Ok(match class.name {
        "Compose" => Action::Sequence { chance: 1.0 },
        "RandomApply" => Action::Sequence { chance: construct::chance(arguments, version)? },
        "RandomOrder" => Action::Shuffle,
        "RandomChoice" => {
            let weights = arguments.get::<Option<Vec<f64>>>("p")?.unwrap_or_else(|| vec![1.0; children]);
            let total: f64 = weights.iter().sum();
            if weights.len() != children || total <= 0.0 || weights.iter().any(|&weight| weight < 0.0) {
                return Err(Invalid::expected("p", "one weight for each step, none of them negative"));
            }
            Action::Choice { chances: weights.into_iter().map(|weight| weight / total).collect() }
        }
        "stack" => Action::Stack,
        name if class.family == Family::Plain => Action::Plain(Plain::read(name, arguments)?),
        _ => Action::Step(construct::step(class, version, arguments)?),
    })
}

fn find_class(name: &str) -> Result<&'static Class, String> {
    let letters =
        |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let wanted = letters(name);
    let alias = ALIASES.iter().find(|alias| alias.0 == wanted).and_then(|alias| Class::find(alias.1));
    let plain =
        || CLASSES.iter().find(|class| class.family == Family::Plain && letters(class.name) == wanted);
    Class::find(name).or(alias).or_else(plain).ok_or_else(|| {
        let names = CLASSES.iter().map(|class| class.name).chain(UNMODELLED);
        format!("op: there is no step {}{}", Json::from(name), suggestion(name, names))
    })
}

fn given_arguments(
    class: &Class,
    version: Version,
    fields: &Map<String, Json>,
) -> Result<Vec<(&'static str, Value, bool)>, String> {
    let names: Vec<&str> = parameters(class.signature(version)).map(|parameter| parameter.name).collect();
    let canonical = |field: &'_ str| {
        let alias = ARGUMENT_ALIASES.iter().find(|alias| alias.0 == field && class.family == Family::Plain);
        names.iter().copied().find(|name| *name == alias.map_or(field, |alias| alias.1))
    };
    if let Some(stray) = fields.keys().find(|field| *field != "op" && canonical(field).is_none()) {
        let takes = if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") };
        return Err(format!(
            "{stray}: {} takes {takes}{}",
            class.name,
            suggestion(stray, names.iter().copied())
        ));
    }
    let mut given = Vec::new();
    for parameter in parameters(class.signature(version)) {
        let is_required = parameter.default().is_none();
        match fields.iter().find(|(field, _)| canonical(field) == Some(parameter.name)) {
            Some((_, json)) => given.push((parameter.name, writing::from_json(json), is_required)),
            None if is_required => {
                return Err(format!("{}: {} needs this argument", parameter.name, class.name));
            }
            None => {}
        }
    }
    Ok(given)
}

fn parse_children(list: &Json) -> Result<Vec<Transform>, String> {
    let steps = list.as_array().ok_or("transforms: expected a list of steps")?;
    let parse =
        |(index, step)| Transform::parse(step).map_err(|error| format!("transforms[{index}].{error}"));
    steps.iter().enumerate().map(parse).collect()
}

fn suggestion<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(&wrong.to_lowercase(), &name.to_lowercase());
    let best = names.map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 > 0.8).map(|best| format!("; did you mean \"{}\"?", best.1)).unwrap_or_default()
}
