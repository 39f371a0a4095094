//! Joins arrays along an axis, and splits them.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::convert::{as_numpy, cast};
use super::index::index;
use super::library::{Because, Library, c_type_name, runtime_error, type_error, value_error};
use super::numbers;
use super::promote::promote_all;
use super::reshape::{at_least, flat, with_shape};
use super::tensordict;
use crate::value::{Array, Cause, Evaluated, Marks, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("torch.stack", |args| stack(&sequence(args)?, args.axis(1)?.unwrap_or(0))),
    ("numpy.stack", |args| Ok(stack_numpy(&arrays(args)?, args.axis(1)?.unwrap_or(0))?.into())),
    ("torch.cat concat concatenate", cat),
    ("vstack row_stack", |args| join_with(args, 0, |array| at_least(array, 2))),
    ("dstack", |args| join_with(args, 2, |array| at_least(array, 3))),
    ("hstack", |args| {
        let axis = arrays(args)?.first().map_or(0, |first| i64::from(first.ndim() > 1));
        join_with(args, axis, |array| at_least(array, 1))
    }),
    ("column_stack", |args| {
        join_with(args, 1, |array| {
            if array.ndim() < 2 { with_shape(array, &[array.numel(), 1]) } else { array.clone() }
        })
    }),
    ("numpy.append", |args| {
        let parts = [args.array(0, "arr")?, args.array(1, "values")?];
        Ok(concatenate_or_flatten(&parts, args.axis(2)?)?.into())
    }),
    ("torch.unbind numpy.unstack", |args| {
        Ok(Value::Tuple(
            unbind(&args.input()?, args.axis(1)?.unwrap_or(0))?.into_iter().map(Value::from).collect(),
        ))
    }),
    ("torch.split torch.split_with_sizes torch.chunk", split_by_size),
    ("numpy.split numpy.array_split torch.tensor_split", |args| split_at(args, args.axis(2)?.unwrap_or(0))),
    ("numpy.vsplit", |args| split_at(args, 0)),
    ("numpy.hsplit", |args| split_at(args, i64::from(args.input()?.ndim() > 1))),
    ("numpy.dsplit", |args| split_at(args, 2)),
];

fn sequence(args: &Args) -> Evaluated<Vec<Value>> {
    match args.value(0, "tensors arrays tup")? {
        Value::List(items) | Value::Tuple(items) => Ok(items.clone()),
        Value::Array(array) if !args.is_torch() => {
            Ok(unbind(array, 0)?.into_iter().map(Value::from).collect())
        }
        other @ (Value::Array(_) | Value::Dict(_) | Value::None) if args.is_torch() => type_error(format!(
            "{}(): argument 'tensors' (position 1) must be tuple of Tensors, not {}",
            args.name,
            c_type_name(other)
        )),
        _ => Err(args.unknown()),
    }
}

fn arrays(args: &Args) -> Evaluated<Vec<Array>> {
    let items = sequence(args)?;
    if args.is_torch() { tensors(&items) } else { items.iter().map(|item| as_numpy(item, None)).collect() }
}

pub fn tensors(items: &[Value]) -> Evaluated<Vec<Array>> {
    let tensor = |(at, item): (usize, &Value)| match item {
        Value::Array(array) if array.is_tensor() => Ok(array.clone()),
        Value::Unknown(what) => Err(Stop::Unknown(what.clone())),
        _ => type_error(format!(
            "expected Tensor as element {at} in argument 0, but got {}",
            c_type_name(item)
        )),
    };
    items.iter().enumerate().map(tensor).collect()
}

/// `torch.stack`, of tensors or of TensorDicts.
pub fn stack(items: &[Value], axis: i64) -> Evaluated {
    let is_tensor_like = |item: &Value| {
        matches!(item, Value::TensorDict(_)) || matches!(item, Value::Array(array) if array.is_tensor())
    };
    if items.iter().any(|item| matches!(item, Value::TensorDict(_))) {
        return match items.iter().enumerate().find(|(_, item)| !is_tensor_like(item)) {
            None => tensordict::stack(items, axis),
            Some((_, Value::Unknown(what))) => Err(Stop::Unknown(what.clone())),
            Some((at, item)) => type_error(format!(
                "expected Tensor as element {at} in argument 0, but got {}",
                c_type_name(item)
            )),
        };
    }
    let parts = tensors(items)?;
    let Some(first) = parts.first() else { return runtime_error("stack expects a non-empty TensorList") };
    let axis = Library::Torch.axis(axis, first.ndim() + 1)?;
    if let Some(at) = parts.iter().position(|part| part.shape != first.shape) {
        return runtime_error(format!(
            "stack expects each tensor to be equal size, but got {:?} at entry 0 and {:?} at entry {at}",
            first.shape, parts[at].shape
        ))
        .because(Cause::Ragged);
    }
    Ok(stack_equal(&parts, axis)?.into())
}

fn stack_numpy(parts: &[Array], axis: i64) -> Evaluated<Array> {
    let Some(first) = parts.first() else { return value_error("need at least one array to stack") };
    if parts.iter().any(|part| part.shape != first.shape) {
        return value_error("all input arrays must have the same shape").because(Cause::Ragged);
    }
    stack_equal(parts, Library::Numpy.axis(axis, first.ndim() + 1)?)
}

pub fn stack_equal(parts: &[Array], axis: usize) -> Evaluated<Array> {
    let mut shape = parts[0].shape.clone();
    shape.insert(axis, parts.len() as u64);
    interleave(parts, &shape, axis)
}

/// Lays the parts one after another within each index of the axes before `axis`.
fn interleave(parts: &[Array], shape: &[u64], axis: usize) -> Evaluated<Array> {
    let library = Library::of(&parts[0]);
    let dtype = promote_all(library, parts.iter().map(|part| part.dtype))?;
    let parts: Vec<&Array> = parts.iter().collect();
    let mut joined = library.array(dtype, shape);
    joined.marks = parts.iter().fold(Marks::empty(), |marks, part| marks | part.marks);
    joined.contents = match numbers::all_known(&parts, shape) {
        Some(data) => {
            let rows = numbers::count(&shape[..axis]) as usize;
            let row = |row: usize| {
                data.iter().flat_map(move |part| {
                    let len = part.len() / rows;
                    (row * len..(row + 1) * len).map(|at| part.get(at))
                })
            };
            numbers::stored(dtype, (0..rows).flat_map(row))
        }
        None => numbers::mixture(&parts, true),
    };
    Ok(joined)
}

fn cat(args: &Args) -> Evaluated {
    let items = sequence(args)?;
    if items.iter().any(|item| matches!(item, Value::TensorDict(_))) {
        return tensordict::cat(&items, args.axis(1)?.unwrap_or(0));
    }
    let joined = match args.given(1, "dim axis") {
        Some(Value::None) if !args.is_torch() => concatenate_or_flatten(&arrays(args)?, None)?,
        _ => concatenate(args.library, &arrays(args)?, args.axis(1)?.unwrap_or(0))?,
    };
    Ok(args.dtype(KEYWORD)?.map(|dtype| cast(&joined, dtype)).unwrap_or(joined).into())
}

fn concatenate_or_flatten(parts: &[Array], axis: Option<i64>) -> Evaluated<Array> {
    match axis {
        Some(axis) => concatenate(Library::Numpy, parts, axis),
        None => concatenate(Library::Numpy, &parts.iter().map(flat).collect::<Vec<_>>(), 0),
    }
}

fn join_with(args: &Args, axis: i64, prepare: fn(&Array) -> Array) -> Evaluated {
    Ok(concatenate(args.library, &arrays(args)?.iter().map(prepare).collect::<Vec<_>>(), axis)?.into())
}

pub fn concatenate(library: Library, parts: &[Array], axis: i64) -> Evaluated<Array> {
    if parts.is_empty() {
        return value_error(library.pick(
            "need at least one array to concatenate",
            "torch.cat(): expected a non-empty list of Tensors",
        ));
    }
    match (library, parts.iter().position(|part| part.ndim() == 0)) {
        (Library::Torch, Some(at)) => {
            return runtime_error(format!(
                "zero-dimensional tensor (at position {at}) cannot be concatenated"
            ));
        }
        (Library::Numpy, Some(0)) => return value_error("zero-dimensional arrays cannot be concatenated"),
        _ => {}
    }
    // torch skips empty vectors, whatever the other shapes are.
    let counted: Vec<(usize, &Array)> = parts
        .iter()
        .enumerate()
        .filter(|(_, part)| library == Library::Numpy || part.shape[..] != [0])
        .collect();
    let Some(&(_, first)) = counted.first() else { return interleave(parts, &[0], 0) };
    let axis = library.axis(axis, first.ndim())?;
    let mut shape = first.shape.clone();
    for &(at, part) in &counted[1..] {
        check_joinable(first, part, at, axis).because(Cause::Ragged)?;
        shape[axis] += part.shape[axis];
    }
    interleave(parts, &shape, axis)
}

fn check_joinable(first: &Array, part: &Array, at: usize, axis: usize) -> Evaluated<()> {
    let library = Library::of(first);
    let (expected, found) = (first.ndim(), part.ndim());
    if expected != found {
        return library.pick(
            value_error(format!(
                "all the input arrays must have same number of dimensions, but the array at index 0 has {expected} \
                 dimension(s) and the array at index {at} has {found} dimension(s)"
            )),
            runtime_error(format!("Tensors must have same number of dimensions: got {expected} and {found}")),
        );
    }
    let Some(other) = (0..expected).find(|&other| other != axis && first.shape[other] != part.shape[other])
    else {
        return Ok(());
    };
    let (expected, found) = (first.shape[other], part.shape[other]);
    library.pick(
        value_error(format!(
            "all the input array dimensions except for the concatenation axis must match exactly, but along \
             dimension {other}, the array at index 0 has size {expected} and the array at index {at} has size {found}"
        )),
        runtime_error(format!(
            "Sizes of tensors must match except in dimension {axis}. Expected size {expected} but got size {found} \
             for tensor number {at} in the list."
        )),
    )
}

/// `array[:, :, item]`, with the item at `axis`.
pub fn along(array: &Array, axis: usize, item: Value) -> Evaluated<Array> {
    let mut key = vec![Value::Slice(None, None, None); axis];
    key.push(item);
    index(array, &key)
}

pub fn unbind(array: &Array, axis: i64) -> Evaluated<Vec<Array>> {
    let axis = Library::of(array).axis(axis, array.ndim())?;
    let len = array.shape.get(axis).ok_or_else(|| Stop::Unknown("unbind of a 0-d tensor".into()))?;
    (0..*len as i64).map(|at| along(array, axis, Value::Int(at))).collect()
}

fn pieces(array: &Array, axis: usize, cuts: &[i64]) -> Evaluated<Vec<Value>> {
    let starts = [0].into_iter().chain(cuts.iter().copied());
    let ends = cuts.iter().copied().map(Some).chain([None]);
    starts
        .zip(ends)
        .map(|(start, end)| Ok(along(array, axis, Value::Slice(Some(start), end, None))?.into()))
        .collect()
}

fn split_by_size(args: &Args) -> Evaluated {
    let array = args.array(0, "input tensor")?;
    let given_axis = args.axis(2)?.unwrap_or(0);
    let axis = args.library.axis(given_axis, array.ndim())?;
    let len = *array.shape.get(axis).ok_or_else(|| args.unknown())? as i64;
    let names = "split_size_or_sections split_size split_sizes chunks";
    let sizes = args.ints(1, names)?;
    let cuts: Vec<i64> = match (args.value(1, names)?, &sizes[..]) {
        (Value::List(_) | Value::Tuple(_), [leading @ .., _]) => {
            if sizes.iter().sum::<i64>() != len {
                return runtime_error(format!(
                    "split_with_sizes expects split_sizes to sum exactly to {len} (input tensor's size at dimension \
                     {given_axis}), but got split_sizes={sizes:?}"
                ));
            }
            (1..=leading.len()).map(|count| leading[..count].iter().sum()).collect()
        }
        (_, &[count @ (1..)]) if args.name == "chunk" && len == 0 => vec![0; count as usize - 1],
        (_, &[size @ (1..)]) => {
            let size = if args.name == "chunk" { (len + size - 1) / size } else { size };
            (size..len).step_by(size as usize).collect()
        }
        _ => return Err(args.unknown()),
    };
    Ok(Value::Tuple(pieces(&array, axis, &cuts)?))
}

fn split_at(args: &Args, axis: i64) -> Evaluated {
    let array = args.array(0, "input ary")?;
    let axis = args.library.axis(axis, array.ndim()).map_err(|_| args.unknown())?;
    let len = *array.shape.get(axis).ok_or_else(|| args.unknown())? as i64;
    let sections = args.value(1, "indices_or_sections")?;
    let cuts = match sections {
        Value::Int(count @ 1..) => {
            if len % count != 0 && !["array_split", "tensor_split"].contains(&args.name) {
                return value_error("array split does not result in an equal division");
            }
            (1..*count).map(|at| at * (len / count) + at.min(len % count)).collect()
        }
        Value::List(_) | Value::Tuple(_) => args.ints_of(sections)?,
        Value::Array(cuts) if cuts.ndim() == 1 => args.ints_of(sections)?,
        _ => return Err(args.unknown()),
    };
    Ok(args.library.pick(Value::List as fn(_) -> _, Value::Tuple)(pieces(&array, axis, &cuts)?))
}
