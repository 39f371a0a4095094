//! Places inside a sample: `sample["target"]["boxes"]`.

use crate::value::Value;

/// The position of an item in its list, dict or TensorDict.
pub type Step = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(Vec<Step>);

fn children(value: &Value) -> Option<Vec<&Value>> {
    match value {
        Value::List(items) | Value::Tuple(items) => Some(items.iter().collect()),
        Value::Dict(entries) => Some(entries.iter().map(|entry| &entry.1).collect()),
        Value::TensorDict(dict) => Some(dict.fields.iter().map(|field| &field.1).collect()),
        _ => None,
    }
}

/// A value without what its containers hold: only their length or keys.
pub(super) fn outline(value: &Value) -> Value {
    let mut outline = match value {
        Value::Tuple(items) => Value::List(items.clone()),
        other => other.clone(),
    };
    for step in 0.. {
        let Some(child) = child_mut(&mut outline, step) else { break };
        *child = Value::Ellipsis;
    }
    outline
}

fn child_mut(value: &mut Value, step: Step) -> Option<&mut Value> {
    match value {
        Value::List(items) | Value::Tuple(items) => items.get_mut(step),
        Value::Dict(entries) => entries.get_mut(step).map(|entry| &mut entry.1),
        Value::TensorDict(dict) => dict.fields.get_mut(step).map(|field| &mut field.1),
        _ => None,
    }
}

impl Place {
    /// The outermost places where two samples differ.
    pub(super) fn differences(one: &Value, other: &Value) -> Vec<Place> {
        if one == other {
            return Vec::new();
        }
        let (Some(ones), Some(others)) = (children(one), children(other)) else {
            return vec![Place::default()];
        };
        if outline(one) != outline(other) {
            return vec![Place::default()];
        }
        let inside = |(step, (one, other))| {
            Self::differences(one, other).into_iter().map(move |place| Place([vec![step], place.0].concat()))
        };
        ones.into_iter().zip(others).enumerate().flat_map(inside).collect()
    }

    pub fn is_whole_sample(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get<'a>(&self, sample: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(sample, |value, step| children(value)?.get(*step).copied())
    }

    pub(super) fn replaced(&self, sample: &Value, part: &Value) -> Value {
        let mut sample = sample.clone();
        if let Some(old) = self.0.iter().try_fold(&mut sample, |value, step| child_mut(value, *step)) {
            *old = part.clone();
        }
        sample
    }

    /// The indices into `Value::leaves` that lie at this place.
    pub fn leaves(&self, sample: &Value) -> std::ops::Range<usize> {
        let (mut start, mut value) = (0, sample);
        for step in &self.0 {
            let Some(children) = children(value).filter(|children| *step < children.len()) else { break };
            start += children[..*step].iter().map(|child| child.leaves().len()).sum::<usize>();
            value = children[*step];
        }
        start..start + value.leaves().len()
    }

    /// The innermost key on the way here, else the position, as in `sample[1]`.
    pub fn name(&self, sample: &Value) -> String {
        let key = |depth: usize| match Place(self.0[..depth].to_vec()).get(sample)? {
            Value::Dict(entries) => match &entries.get(self.0[depth])?.0 {
                Value::Str(key) => Some(format!("\"{key}\"")),
                _ => None,
            },
            Value::TensorDict(dict) => Some(format!("\"{}\"", dict.fields.get(self.0[depth])?.0)),
            _ => None,
        };
        let positions = || self.0.iter().fold("sample".to_owned(), |name, step| format!("{name}[{step}]"));
        (0..self.0.len()).rev().find_map(key).unwrap_or_else(positions)
    }
}
