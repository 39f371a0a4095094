use super::{Float, PyError, Value};
use serde::{Deserialize, Serialize};

/// Why an operation gave no value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stop {
    Raises(PyError),
    /// We cannot tell what the real library does, and why.
    Unknown(String),
    /// The outcome depends on numbers that the arguments do not carry. See `Contents`.
    NeedsContents,
}

impl From<PyError> for Stop {
    fn from(error: PyError) -> Self {
        Stop::Raises(error)
    }
}

pub type Evaluated<T = Value> = Result<T, Stop>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome {
    pub chance: Float,
    pub result: Evaluated,
}

/// The distinct results of a step that may be random. The chances add up to one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcomes(Vec<Outcome>);

impl Outcomes {
    pub fn add(&mut self, chance: f64, result: Evaluated) {
        if chance <= 0.0 {
            return;
        }
        match self.0.iter_mut().find(|outcome| outcome.result == result) {
            Some(outcome) => outcome.chance += chance,
            None => self.0.push(Outcome { chance: chance.into(), result }),
        }
    }

    /// Adds all of `other`, as a branch taken with this chance.
    pub fn add_all(&mut self, chance: f64, other: Outcomes) {
        for outcome in other.0 {
            self.add(chance * outcome.chance.0, outcome.result);
        }
    }

    /// Runs the next step on every value; stops stay as they are.
    pub fn then(self, mut step: impl FnMut(&Value) -> Outcomes) -> Outcomes {
        let mut next = Outcomes::default();
        for Outcome { chance, result } in self.0 {
            match result {
                Ok(value) => next.add_all(chance.0, step(&value)),
                stop => next.add(chance.0, stop),
            }
        }
        next
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter_map(|outcome| outcome.result.as_ref().ok())
    }
}

impl std::ops::Deref for Outcomes {
    type Target = [Outcome];

    fn deref(&self) -> &[Outcome] {
        &self.0
    }
}

impl From<Evaluated> for Outcomes {
    fn from(result: Evaluated) -> Self {
        Outcomes(vec![Outcome { chance: 1.0.into(), result }])
    }
}
