//! Binds a call to a signature written as text, such as `size, max_size=None, scale=(0.08,1.0)`.

use crate::ops::Call;
use crate::value::{Cause, Contents, DType, Evaluated, Mode, PyError, Stop, Value};

/// No side of an image is longer, which keeps arithmetic on sizes from overflowing.
const LARGEST_INTEGER: i64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    default: Option<&'static str>,
}

impl Parameter {
    pub fn default(self) -> Option<Value> {
        self.default.map(literal)
    }
}

/// Parameters are separated by a comma and a space; a tuple's items by a comma alone.
pub fn parameters(signature: &'static str) -> impl Iterator<Item = Parameter> {
    signature.split(", ").filter(|text| !text.is_empty()).map(|text| match text.split_once('=') {
        Some((name, default)) => Parameter { name, default: Some(default) },
        None => Parameter { name: text, default: None },
    })
}

fn literal(text: &str) -> Value {
    if let Some(items) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return Value::Tuple(items.split(',').map(literal).collect());
    }
    match text {
        "None" => Value::None,
        "True" | "False" => Value::Bool(text == "True"),
        _ => (text.parse().map(Value::Int))
            .or_else(|_| text.parse().map(Value::Float))
            .unwrap_or_else(|_| Value::Str(text.to_owned())),
    }
}

/// An argument that the library refuses, or that we cannot read.
#[derive(Clone, Debug)]
pub struct Invalid {
    pub field: &'static str,
    pub message: String,
    /// The exception's class, when `message` is the library's own.
    raised_as: Option<&'static str>,
    /// The constructor lets it through, and the first call raises.
    pub is_deferred: bool,
}

impl Invalid {
    pub fn expected(field: &'static str, what: &str) -> Self {
        Invalid { field, message: format!("expected {what}"), raised_as: None, is_deferred: false }
    }

    pub fn raises(field: &'static str, kind: &'static str, message: impl Into<String>) -> Self {
        Invalid { field, message: message.into(), raised_as: Some(kind), is_deferred: false }
    }

    pub fn deferred(self) -> Self {
        Invalid { is_deferred: true, ..self }
    }

    /// Raises a `ValueError` unless the condition holds.
    pub fn unless(holds: bool, field: &'static str, message: impl Into<String>) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::raises(field, "ValueError", message)) }
    }
}

impl From<Invalid> for Stop {
    fn from(invalid: Invalid) -> Self {
        match invalid.raised_as {
            Some(kind) => PyError::new(kind, invalid.message).because(Cause::BadArgument).into(),
            None => Stop::Unknown(format!("the argument {} ({})", invalid.field, invalid.message)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Arguments(Vec<(&'static str, Value)>);

impl Arguments {
    /// Binds as Python does, with its `TypeError`s. `function` is the name that they print.
    pub fn bind(
        function: &str,
        signature: &'static str,
        args: &[Value],
        kwargs: &[(String, Value)],
    ) -> Evaluated<Self> {
        let refuse = |problem: String| {
            Stop::from(PyError::type_error(format!("{function}() {problem}")).because(Cause::BadArgument))
        };
        let parameters: Vec<Parameter> = parameters(signature).collect();
        if args.len() > parameters.len() {
            let own = usize::from(function.ends_with(".__init__"));
            let least = own + parameters.iter().filter(|parameter| parameter.default.is_none()).count();
            let takes = match own + parameters.len() {
                1 if least == 1 => "1 positional argument".to_owned(),
                most if most == least => format!("{most} positional arguments"),
                most => format!("from {least} to {most} positional arguments"),
            };
            return Err(refuse(format!("takes {takes} but {} were given", own + args.len())));
        }
        let mut given: Vec<Option<Value>> = args.iter().cloned().map(Some).collect();
        given.resize(parameters.len(), None);
        for (name, value) in kwargs {
            let Some(index) = parameters.iter().position(|parameter| parameter.name == name) else {
                return Err(refuse(format!("got an unexpected keyword argument '{name}'")));
            };
            if given[index].replace(value.clone()).is_some() {
                return Err(refuse(format!("got multiple values for argument '{name}'")));
            }
        }
        let (mut bound, mut missing) = (Vec::new(), Vec::new());
        for (parameter, value) in parameters.into_iter().zip(given) {
            match value.or_else(|| parameter.default()) {
                Some(value) => bound.push((parameter.name, value)),
                None => missing.push(format!("'{}'", parameter.name)),
            }
        }
        let names = match missing.as_slice() {
            [] => return Ok(Arguments(bound)),
            [only] => format!("argument: {only}"),
            [first, second] => format!("arguments: {first} and {second}"),
            [rest @ .., last] => format!("arguments: {}, and {last}", rest.join(", ")),
        };
        Err(refuse(format!("missing {} required positional {names}", missing.len())))
    }

    /// Binds a call whose signature we may know only in part, so a misfit is unknown.
    pub fn of(call: &Call, signature: &'static str) -> Evaluated<Self> {
        Self::bind(&call.name, signature, &call.args, &call.kwargs)
            .map_err(|_| Stop::Unknown(format!("{} with these arguments", call.name)))
    }

    /// `None` for a parameter that the signature lacks.
    pub fn value(&self, name: &str) -> &Value {
        self.0.iter().find(|entry| entry.0 == name).map_or(&Value::None, |entry| &entry.1)
    }

    pub fn get<T: FromValue>(&self, name: &'static str) -> Result<T, Invalid> {
        T::from_value(self.value(name)).ok_or_else(|| Invalid::expected(name, T::EXPECTED))
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name) != &Value::None
    }

    pub fn set(&mut self, name: &str, value: Value) {
        if let Some(entry) = self.0.iter_mut().find(|entry| entry.0 == name) {
            entry.1 = value;
        }
    }

    /// Every parameter with its value, as a Python dict.
    pub fn into_dict(self) -> Value {
        Value::Dict(self.0.into_iter().map(|(name, value)| (Value::Str(name.to_owned()), value)).collect())
    }
}

impl FromIterator<(&'static str, Value)> for Arguments {
    fn from_iter<I: IntoIterator<Item = (&'static str, Value)>>(bound: I) -> Self {
        Arguments(bound.into_iter().collect())
    }
}

pub trait FromValue: Sized {
    /// Completes "expected ...".
    const EXPECTED: &'static str;

    fn from_value(value: &Value) -> Option<Self>;
}

/// The elements of a small array whose contents are known, as Python numbers.
fn elements(value: &Value) -> Option<Vec<Value>> {
    let Value::Array(array) = value else { return None };
    let number = |x: f64| if array.dtype.is_float() { Value::Float(x.into()) } else { Value::Int(x as i64) };
    let Contents::Data(data) = &array.contents else { return None };
    Some(data.iter().map(number).collect())
}

fn only_element<T: FromValue>(value: &Value) -> Option<T> {
    match elements(value)?.as_slice() {
        [only] => T::from_value(only),
        _ => None,
    }
}

impl FromValue for i64 {
    const EXPECTED: &'static str = "a whole number";

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Int(number) => Some(*number).filter(|n| (-LARGEST_INTEGER..=LARGEST_INTEGER).contains(n)),
            Value::Bool(flag) => Some(i64::from(*flag)),
            other => only_element(other),
        }
    }
}

impl FromValue for f64 {
    const EXPECTED: &'static str = "a number";

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Float(number) => Some(number.0).filter(|number| number.is_finite()),
            Value::Int(number) => Some(*number as f64),
            Value::Bool(flag) => Some(f64::from(*flag)),
            other => only_element(other),
        }
    }
}

impl FromValue for bool {
    const EXPECTED: &'static str = "true or false";

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::None { Some(false) } else { i64::from_value(value).map(|number| number != 0) }
    }
}

impl FromValue for String {
    const EXPECTED: &'static str = "text";

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Str(text) = value { Some(text.clone()) } else { None }
    }
}

impl FromValue for Mode {
    const EXPECTED: &'static str = "a Pillow mode such as \"RGB\", \"L\" or \"RGBA\"";

    fn from_value(value: &Value) -> Option<Self> {
        Mode::from_name(&String::from_value(value)?)
    }
}

impl FromValue for DType {
    const EXPECTED: &'static str = "a dtype such as \"float32\" or \"uint8\"";

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::DType(dtype) = value {
            return Some(*dtype);
        }
        match String::from_value(value)?.trim_start_matches("torch.") {
            "float" => Some(DType::F32),
            "double" => Some(DType::F64),
            "half" => Some(DType::F16),
            "long" => Some(DType::I64),
            "int" => Some(DType::I32),
            name => DType::from_name(name),
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// A sequence, or one number standing for a sequence of one.
fn sequence<T: FromValue>(value: &Value) -> Option<Vec<T>> {
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().map(T::from_value).collect(),
        Value::Array(_) => elements(value)?.iter().map(T::from_value).collect(),
        single => Some(vec![T::from_value(single)?]),
    }
}

impl FromValue for Vec<i64> {
    const EXPECTED: &'static str = "a whole number or a list of them";

    fn from_value(value: &Value) -> Option<Self> {
        sequence(value)
    }
}

impl FromValue for Vec<f64> {
    const EXPECTED: &'static str = "a number or a list of numbers";

    fn from_value(value: &Value) -> Option<Self> {
        sequence(value)
    }
}

impl<const N: usize> FromValue for [i64; N] {
    const EXPECTED: &'static str = if N == 2 { "two whole numbers" } else { "four whole numbers" };

    fn from_value(value: &Value) -> Option<Self> {
        sequence(value)?.try_into().ok()
    }
}

impl<const N: usize> FromValue for [f64; N] {
    const EXPECTED: &'static str = if N == 2 { "two numbers" } else { "four numbers" };

    fn from_value(value: &Value) -> Option<Self> {
        sequence(value)?.try_into().ok()
    }
}

/// Numbers that matter only by how many there are. Those that are not known are NaN.
#[derive(Clone, Debug)]
pub struct Amounts(pub Vec<f64>);

impl FromValue for Amounts {
    const EXPECTED: &'static str = Vec::<f64>::EXPECTED;

    fn from_value(value: &Value) -> Option<Self> {
        let amounts = Vec::<f64>::from_value(value).or_else(|| match value {
            Value::Number(_) => Some(vec![f64::NAN]),
            Value::Array(array) if array.numel() <= 1 << 10 => Some(vec![f64::NAN; array.numel() as usize]),
            Value::List(items) | Value::Tuple(items) => {
                let parts: Option<Vec<Amounts>> = items.iter().map(Amounts::from_value).collect();
                Some(parts?.into_iter().flat_map(|part| part.0).collect())
            }
            _ => None,
        });
        amounts.filter(|amounts| !amounts.is_empty()).map(Amounts)
    }
}
