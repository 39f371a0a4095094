//! Holds each argument of a call against a recording of what the real operation accepts.
//!
//! A model needs few settings to give a shape. So its answer stands only if each argument is known to be
//! accepted, or is one that the model itself examines. A value that is known to be refused raises the real
//! exception, and any other is a gap. So is a value of a form that was never accepted, whatever the model says.

mod recording;
mod relations;
mod setting;
mod wording;

use super::Call;
use super::imaging::{FromValue, coin, raise};
use crate::value::{ArrayClass, Cause, Evaluated, Outcomes, Stop, Value};
use recording::{Operation, Recording, Refusal};
use serde_json::Value as Json;
use setting::Verdict;

/// A transform refuses some values when it is made, and others when it is called.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Function,
    Making,
    Calling,
}

#[derive(PartialEq)]
enum Doubt {
    None,
    /// A model that examines the argument settles it.
    Unlisted,
    Misfit,
}

struct Limits<'a> {
    call: &'a Call,
    recording: &'static Recording<'static>,
    operation: &'static Operation,
    stage: Stage,
}

struct Argument<'a> {
    /// Its place among the call's positional arguments and then its named ones.
    at: usize,
    /// Its place among the operation's parameters.
    parameter: Option<usize>,
    value: &'a Value,
    /// It has a form in which the operation never took it.
    is_misfit: bool,
}

/// `outcomes` is what `model` makes of the call.
pub fn enforce(call: &Call, outcomes: Outcomes, model: impl Fn(&Call) -> Outcomes) -> Outcomes {
    let raises = outcomes.iter().all(|outcome| matches!(outcome.result, Err(Stop::Raises(_))));
    let Some(limits) = Limits::find(&call.name, call).filter(|_| !raises) else { return outcomes };
    let passes = outcomes.values().next().is_some();
    // A model examines an argument if nonsense in its place changes the answer.
    let is_examined = |argument: &Argument| match argument.value {
        Value::Str(_) => model(&with(call, argument.at, Value::Str("?".into()))).values().next().is_none(),
        _ => model(&with(call, argument.at, Value::Object("object".into()))) != outcomes,
    };
    let needs_contents = outcomes.iter().any(|outcome| outcome.result == Err(Stop::NeedsContents));
    let vouches = |argument: &Argument| {
        needs_contents || passes && limits.stage != Stage::Making && is_examined(argument)
    };
    let doubtful = match limits.doubtful(vouches) {
        Ok(doubtful) => doubtful,
        Err(refusal) => return limits.by_chance(refusal),
    };
    let is_unsettled = |argument: &&Argument| argument.is_misfit || !is_examined(argument);
    match doubtful.iter().filter(|_| passes && limits.stage != Stage::Making).find(is_unsettled) {
        Some(ignored) => Err(limits.gap(ignored)).into(),
        None => outcomes,
    }
}

/// For an operation that a stand-in carries out itself. Unless it `examines` them, doubtful arguments are gaps.
pub fn check(name: &str, call: &Call, examines: bool) -> Evaluated {
    let Some(limits) = Limits::find(name, call) else { return Ok(Value::None) };
    if let Some(unsettled) = limits.doubtful(|_| false)?.iter().find(|one| one.is_misfit || !examines) {
        return Err(limits.gap(unsettled));
    }
    let argument = |at: usize, name: &str| {
        call.args.get(at).or_else(|| Some(&call.kwargs.iter().find(|entry| entry.0 == name)?.1))
    };
    match relations::hold(name, argument) {
        true => Ok(Value::None),
        false => Err(Stop::Unknown(format!("{name} with these arguments"))),
    }
}

fn with(call: &Call, at: usize, value: Value) -> Call {
    let mut call = call.clone();
    match at.checked_sub(call.args.len()) {
        Some(named) => call.kwargs[named].1 = value,
        None => call.args[at] = value,
    }
    call
}

impl<'a> Limits<'a> {
    fn find(name: &str, call: &'a Call) -> Option<Self> {
        let recording = Recording::of(name)?;
        let (name, stage) = match name.split('.').collect::<Vec<_>>()[..] {
            [.., "__init__"] => (name.trim_end_matches(".__init__"), Stage::Making),
            ["albumentations", _] | ["torchvision", _, _] => (name, Stage::Calling),
            _ => (name, Stage::Function),
        };
        let on_pil = || recording.operation(&format!("{name} on PIL"));
        let operation = if name.starts_with("torchvision.") && stage != Stage::Making {
            // v2 hands a mask on untouched, or to a kernel of its own.
            let is_picture = |leaf: &&Value| match leaf {
                Value::Array(array) => {
                    array.is_tensor() && (array.class != ArrayClass::TvMask || name.contains(".v1."))
                }
                other => matches!(other, Value::Pil(_)),
            };
            match call.args.first()?.leaves().into_iter().find(is_picture)? {
                Value::Pil(_) => on_pil(),
                _ => recording.operation(name),
            }
        } else {
            let in_place = || recording.operation(name.strip_suffix('_')?);
            recording.operation(name).or_else(in_place).or_else(on_pil)
        }?;
        // Such an object may take the call over.
        let is_foreign = matches!(call.args.first(), Some(Value::Object(_) | Value::TensorDict(_)));
        // `tensor == None` is the operator, which Python answers.
        let is_foreign = is_foreign
            || matches!(name, "torch.eq" | "torch.not_equal")
                && matches!(call.args.get(1), Some(Value::None | Value::List(_) | Value::Tuple(_)));
        (!is_foreign || name.starts_with("PIL.")).then_some(Limits { call, recording, operation, stage })
    }

    fn arguments(&self) -> impl Iterator<Item = Argument<'a>> {
        let Limits { call, operation, stage, .. } = *self;
        // A transform is called with its pictures, and with its settings by name.
        let positional = call.args.iter().enumerate().filter(move |_| stage != Stage::Calling);
        let positional = positional.map(move |(at, value)| Argument {
            at,
            parameter: Some(at).filter(|&at| at < operation.positional),
            value,
            is_misfit: false,
        });
        positional.chain(call.kwargs.iter().zip(call.args.len()..).map(move |((name, value), at)| Argument {
            at,
            parameter: operation.parameters.iter().position(|parameter| parameter.0 == *name),
            value,
            is_misfit: false,
        }))
    }

    fn name_of(&self, argument: &Argument) -> String {
        let named = argument.at.checked_sub(self.call.args.len()).map(|at| &self.call.kwargs[at].0);
        let recorded = || Some(&self.operation.parameters.get(argument.parameter?)?.0);
        let name = named.or_else(recorded).filter(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("argument {}", argument.at + 1))
    }

    /// The arguments of which the recording says neither yes nor no. A model `vouches` for those that it knows better.
    fn doubtful(&self, vouches: impl Fn(&Argument) -> bool) -> Evaluated<Vec<Argument<'a>>> {
        let (mut doubtful, mut refusals) = (Vec::new(), Vec::new());
        for argument in self.arguments() {
            match self.doubts(&argument, &vouches) {
                Ok(Doubt::None) => {}
                Ok(doubt) => doubtful.push(Argument { is_misfit: doubt == Doubt::Misfit, ..argument }),
                Err(refusal) => refusals.push(refusal),
            }
        }
        match wording::together(refusals) {
            Some(refusal) => Err(refusal),
            None => self.check_dtypes().map(|()| doubtful),
        }
    }

    fn doubts(&self, argument: &Argument, vouches: impl Fn(&Argument) -> bool) -> Evaluated<Doubt> {
        let number = argument.parameter.and_then(|at| self.operation.parameters.get(at)?.1);
        let setting = number.and_then(|number| self.recording.setting(number));
        let is_again = |other: Argument| other.at < argument.at && other.parameter == argument.parameter;
        if argument.parameter.is_some() && self.arguments().any(is_again) {
            return Ok(Doubt::Misfit);
        }
        let is_none = *argument.value == Value::None;
        let is_needed = argument.parameter.is_some_and(|at| self.operation.needed.contains(&at));
        let is_unset = is_none
            && (setting.is_none() && !is_needed
                || self.stage == Stage::Calling && self.call.name.starts_with("albu"));
        // OpenCV passes over anything but an array in the place of its output.
        let is_output = self.call.name.starts_with("cv2.")
            && self.name_of(argument) == "dst"
            && !matches!(argument.value, Value::List(_) | Value::Str(_));
        if is_unset || is_output || setting.is_none() && argument.at == 0 && !is_none {
            return Ok(Doubt::None);
        }
        if let Some(number) = setting.and_then(|setting| setting::stranger(setting, argument.value)) {
            self.refuse(number, argument, argument.value, argument.value)?;
        }
        let Some(value) = setting::plain(argument.value) else {
            // The picture libraries do not broadcast their settings.
            let is_for_one = setting.is_some_and(|setting| !setting::takes_sequences(setting))
                && ["PIL.", "torchvision."].iter().any(|library| self.call.name.starts_with(library));
            return Ok(match argument.value {
                Value::Array(array) if is_for_one && array.numel() != 1 => Doubt::Misfit,
                _ if self.is_surplus(argument) => Doubt::Unlisted,
                _ => Doubt::None,
            });
        };
        Ok(match setting.map_or(Verdict::Depends, |setting| setting::judge(setting, &value)) {
            Verdict::Accepted => Doubt::None,
            Verdict::Depends if self.is_misfit(argument, setting, &value) => Doubt::Misfit,
            Verdict::Depends => Doubt::Unlisted,
            Verdict::Unlisted(..) if vouches(argument) => Doubt::None,
            Verdict::Refused(number, item) | Verdict::Unlisted(number, item) => {
                self.refuse(number, argument, &value, item).map(|()| Doubt::None)?
            }
        })
    }

    fn is_misfit(&self, argument: &Argument, setting: Option<&Json>, value: &Value) -> bool {
        let is_among = |places: &[usize]| argument.parameter.is_some_and(|at| places.contains(&at));
        match value {
            Value::None => is_among(&self.operation.needed),
            Value::List(_) | Value::Tuple(_) if is_among(&self.operation.tensors) => true,
            // It may pick another of torch's signatures, as in `x.std(False)`.
            Value::Bool(_) if self.call.name.starts_with("torch.") && argument.at < self.call.args.len() => {
                false
            }
            _ => setting.is_some_and(|setting| setting::is_misfit(setting, value)),
        }
    }

    fn is_surplus(&self, argument: &Argument) -> bool {
        argument.parameter.is_none() && argument.at < self.call.args.len()
    }

    fn refuse(&self, refusal: usize, argument: &Argument, value: &Value, item: &Value) -> Evaluated<()> {
        let Some(Refusal { kind, message, .. }) = self.due(refusal) else { return Ok(()) };
        let is_wrapped = self.call.name.starts_with("nn.");
        let message = wording::placed(message, argument.at < self.call.args.len(), is_wrapped);
        Err(raise(kind, Cause::BadArgument, wording::filled(&message, &self.name_of(argument), value, item)))
    }

    fn due(&self, refusal: usize) -> Option<&'static Refusal> {
        let is_due = |refusal: &&Refusal| match self.stage {
            Stage::Function => true,
            Stage::Making => refusal.is_early,
            Stage::Calling => !refusal.is_early,
        };
        self.recording.refusal(refusal).filter(is_due)
    }

    fn check_dtypes(&self) -> Evaluated<()> {
        if self.operation.dtypes.is_empty() {
            return Ok(());
        }
        let (mut arrays, mut has_empty) = (Vec::new(), false);
        for Argument { parameter, value, .. } in self.arguments() {
            match (parameter, value) {
                (Some(at), Value::Array(array)) if array.ndim() > 0 => {
                    has_empty |= array.numel() == 0;
                    arrays.push((at, array.dtype.name()));
                }
                // A dtype that is asked for, or an array without axes, changes which kernel runs.
                (_, Value::DType(_) | Value::Array(_)) => return Ok(()),
                _ => {}
            }
        }
        arrays.sort_unstable();
        let key = arrays.iter().map(|(at, dtype)| format!("{at}:{dtype}")).collect::<Vec<_>>().join(" ");
        match self.operation.dtypes.get(&key).and_then(|&number| self.recording.refusal(number)) {
            // Some kernels return before they look at the dtype, if there is nothing to do.
            Some(_) if has_empty => {
                Err(Stop::Unknown(format!("{} of an empty array of this dtype", self.call.name)))
            }
            Some(refusal) => Err(raise(&refusal.kind, Cause::WrongDType, &refusal.message)),
            None => Ok(()),
        }
    }

    /// A transform that does not always apply refuses only when it does.
    fn by_chance(&self, refusal: Stop) -> Outcomes {
        let chance = self.call.kwargs.iter().find(|entry| entry.0 == "p" && self.stage == Stage::Calling);
        match (chance.and_then(|entry| f64::from_value(&entry.1)), self.call.args.first()) {
            (Some(chance), Some(input)) => coin(chance, input, || Err(refusal).into()),
            _ => Err(refusal).into(),
        }
    }

    fn gap(&self, argument: &Argument) -> Stop {
        let operation = self.call.name.trim_start_matches("check.").trim_start_matches("screen.");
        Stop::Unknown(format!(
            "{operation} with {} for {}",
            wording::shown(argument.value),
            self.name_of(argument)
        ))
    }
}
