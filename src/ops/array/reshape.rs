//! Operations that change the shape or the order of axes and keep every element.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::library::{
    Because, Library, broadcasts_to, derived, legacy_type, runtime_error, tight_tuple, value_error,
};
use super::numbers;
use super::view::{Axis, View, broadcast_view, laid_out_like, restride, row_major, with_strides};
use crate::value::{Array, Cause, Evaluated, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("torch.permute", |args| Ok(permute(&args.input()?, &args.spread_ints(1, "dims")?)?.into())),
    ("numpy.transpose numpy.permute_dims T", reverse_or_permute),
    ("torch.transpose swapaxes torch.swapdims", |args| {
        Ok(swap(&args.input()?, args.int(1, "dim0 axis1")?, args.int(2, "dim1 axis2")?)?.into())
    }),
    ("mT", |args| Ok(swap(&args.input()?, -2, -1)?.into())),
    ("torch.t", |args| match args.input()?.ndim() {
        0..=2 => reverse_or_permute(args),
        ndim => runtime_error(format!("t() expects a tensor with <= 2 dimensions, but self is {ndim}D")),
    }),
    ("moveaxis torch.movedim", |args| {
        let is_one = |position, name| matches!(args.get(position, name), Some(Value::Int(_)));
        if args.is_torch() && is_one(1, "source") != is_one(2, "destination") {
            return Err(args.unknown());
        }
        Ok(move_axes(&args.input()?, &args.ints(1, "source")?, &args.ints(2, "destination")?)?.into())
    }),
    ("numpy.rollaxis", roll_axis),
    ("squeeze", |args| {
        Ok(squeeze_axes(&args.input()?, args.optional_ints(1, "dim axis")?.as_deref())?.into())
    }),
    ("torch.unsqueeze numpy.expand_dims", expand_dims),
    ("reshape", |args| in_order(args, KEYWORD, args.spread_ints(1, "shape newshape")?)),
    ("torch.reshape_as", |args| Ok(reshape(&args.input()?, &signed(&args.array(1, "other")?.shape))?.into())),
    ("torch.view", |args| view(&args.input()?, &args.spread_ints(1, "size")?)),
    ("torch.view_as", |args| view(&args.input()?, &signed(&args.array(1, "other")?.shape))),
    ("ravel numpy.flatten", |args| match args.text_or(1, "order", "C")? {
        "C" => Ok(flat(&args.input()?).into()),
        _ => in_order(args, 1, vec![-1]),
    }),
    ("torch.flatten", flatten),
    ("torch.unflatten", unflatten),
    ("torch.expand broadcast_to", |args| {
        Ok(expand(&args.input()?, &args.spread_ints(1, "size shape")?)?.into())
    }),
    ("torch.expand_as", |args| Ok(expand(&args.input()?, &signed(&args.array(1, "other")?.shape))?.into())),
    ("atleast_1d", |args| Ok(at_least(&args.input()?, 1).into())),
    ("atleast_2d", |args| Ok(at_least(&args.input()?, 2).into())),
    ("atleast_3d", |args| Ok(at_least(&args.input()?, 3).into())),
    ("flip", |args| {
        args.require_in_torch(1, "dims")?;
        let array = args.input()?;
        let axes = match args.get(1, "dims axis") {
            Some(_) => args.spread_ints(1, "dims axis")?,
            None => (0..array.ndim() as i64).collect(),
        };
        if has_repeats(&args.library.axes(&axes, array.ndim())?) {
            return Err(args.unknown());
        }
        Ok(flip(&array, &axes)?.into())
    }),
    ("flipud", |args| flip_one(args, 0)),
    ("fliplr", |args| flip_one(args, 1)),
    ("rot90", rot90),
    ("torch.is_contiguous", |args| {
        args.get(KEYWORD, "memory_format")
            .map_or(Ok(Value::Bool(args.input()?.strides.is_none())), |_| Err(args.unknown()))
    }),
];

pub fn signed(shape: &[u64]) -> Vec<i64> {
    shape.iter().map(|&len| len as i64).collect()
}

pub fn reordered(array: &Array, order: &[usize]) -> Array {
    let whole = View::whole(array);
    View { axes: order.iter().map(|&axis| whole.axes[axis]).collect(), start: 0 }.of(array)
}

/// `Tensor.permute`, or `ndarray.transpose`.
pub fn permute(array: &Array, axes: &[i64]) -> Evaluated<Array> {
    let library = Library::of(array);
    if axes.len() != array.ndim() {
        return library
            .pick(
                value_error("axes don't match array"),
                runtime_error(format!(
                    "permute(sparse_coo): number of dimensions in the tensor input does not match the length of \
                     the desired ordering of dimensions i.e. input.dim() = {} is not equal to len(dims) = {}",
                    array.ndim(),
                    axes.len()
                )),
            )
            .because(Cause::Channels);
    }
    let order = library.axes(axes, array.ndim())?;
    if has_repeats(&order) {
        return library.pick(
            value_error("repeated axis in transpose"),
            runtime_error("permute(): duplicate dims are not allowed."),
        );
    }
    Ok(reordered(array, &order))
}

pub fn has_repeats(axes: &[usize]) -> bool {
    (1..axes.len()).any(|at| axes[..at].contains(&axes[at]))
}

fn reverse_or_permute(args: &Args) -> Evaluated {
    let array = args.input()?;
    Ok(match args.get(1, "axes") {
        Some(_) => permute(&array, &args.spread_ints(1, "axes")?)?,
        None => reordered(&array, &(0..array.ndim()).rev().collect::<Vec<_>>()),
    }
    .into())
}

/// NumPy puts the argument's name before some axis errors.
fn named_axis(array: &Array, axis: i64, name: &str) -> Evaluated<usize> {
    Library::of(array).axis(axis, array.ndim()).map_err(|mut stop| {
        if let (Stop::Raises(error), false) = (&mut stop, array.is_tensor()) {
            error.message = format!("{name}: {}", error.message);
        }
        stop
    })
}

pub fn swap(array: &Array, first: i64, second: i64) -> Evaluated<Array> {
    let (first, second) = (named_axis(array, first, "axis1")?, named_axis(array, second, "axis2")?);
    let mut order: Vec<usize> = (0..array.ndim()).collect();
    if first != second {
        order.swap(first, second);
    }
    Ok(reordered(array, &order))
}

pub fn move_axes(array: &Array, sources: &[i64], destinations: &[i64]) -> Evaluated<Array> {
    let resolve = |axes: &[i64], name| axes.iter().map(|&axis| named_axis(array, axis, name)).collect();
    let sources: Evaluated<Vec<usize>> = resolve(sources, "source");
    let (sources, destinations) = (sources?, resolve(destinations, "destination")?);
    if sources.len() != destinations.len()
        || has_repeats(&sources)
        || has_repeats(&destinations)
        || array.ndim() == 0
    {
        return Err(Stop::Unknown("moveaxis with these arguments".into()));
    }
    let mut order: Vec<usize> = (0..array.ndim()).filter(|axis| !sources.contains(axis)).collect();
    let mut moves: Vec<(usize, usize)> = destinations.into_iter().zip(sources).collect();
    moves.sort_unstable();
    moves.into_iter().for_each(|(destination, source)| order.insert(destination, source));
    Ok(reordered(array, &order))
}

fn roll_axis(args: &Args) -> Evaluated {
    let array = args.input()?;
    let axis = Library::Numpy.axis(args.int(1, "axis")?, array.ndim())? as i64;
    let start = args.int_or(2, "start", 0)?;
    let start = if start < 0 { start + array.ndim() as i64 } else { start };
    if !(0..=array.ndim() as i64).contains(&start) {
        return Err(args.unknown());
    }
    Ok(move_axes(&array, &[axis], &[start - i64::from(axis < start)])?.into())
}

pub fn squeeze(array: &Array, axis: Option<i64>) -> Evaluated<Array> {
    squeeze_axes(array, axis.as_ref().map(std::slice::from_ref))
}

fn squeeze_axes(array: &Array, axes: Option<&[i64]>) -> Evaluated<Array> {
    let axes = axes.map(|axes| Library::of(array).axes(axes, array.ndim())).transpose()?;
    if !array.is_tensor() && axes.iter().flatten().any(|&axis| array.shape[axis] != 1) {
        return value_error("cannot select an axis to squeeze out which has size not equal to one");
    }
    let mut view = View::whole(array);
    view.axes.retain(|axis| axis.len != 1 || axes.as_ref().is_some_and(|axes| !axes.contains(&axis.source)));
    Ok(view.of(array))
}

pub fn unsqueeze(array: &Array, axis: i64) -> Evaluated<Array> {
    let mut view = View::whole(array);
    view.axes.insert(Library::of(array).axis(axis, array.ndim() + 1)?, Axis::repeated(1));
    Ok(view.of(array))
}

fn expand_dims(args: &Args) -> Evaluated {
    let (array, axes) = (args.input()?, args.ints(1, "dim axis")?);
    let mut axes = args.library.axes(&axes, array.ndim() + axes.len())?;
    if has_repeats(&axes) {
        return value_error("repeated axis");
    }
    axes.sort_unstable();
    Ok(axes.into_iter().try_fold(array, |array, axis| unsqueeze(&array, axis as i64))?.into())
}

pub fn at_least(array: &Array, ndim: usize) -> Array {
    match (ndim, &array.shape[..]) {
        (3, &[len]) => with_shape(array, &[1, len, 1]),
        (3, &[rows, columns]) => with_shape(array, &[rows, columns, 1]),
        _ => with_leading_axes(array, ndim),
    }
}

pub fn with_leading_axes(array: &Array, ndim: usize) -> Array {
    let ones = std::iter::repeat_n(1, ndim.saturating_sub(array.ndim()));
    with_shape(array, &ones.chain(array.shape.iter().copied()).collect::<Vec<_>>())
}

/// The same elements in a shape that has as many.
pub fn with_shape(array: &Array, shape: &[u64]) -> Array {
    let reshaped = Array { contents: array.contents.clone(), ..derived(array, array.dtype, shape) };
    with_strides(reshaped, restride(array, shape).unwrap_or_else(|| row_major(shape)))
}

pub fn flat(array: &Array) -> Array {
    Array { strides: None, ..with_shape(array, &[array.numel()]) }
}

pub fn reshape(array: &Array, shape: &[i64]) -> Evaluated<Array> {
    Ok(with_shape(array, &infer_shape(Library::of(array), array.numel(), shape)?))
}

/// `reshape`, with NumPy's `order`.
fn in_order(args: &Args, order_at: usize, mut shape: Vec<i64>) -> Evaluated {
    let reversed = |array: &Array| reordered(array, &(0..array.ndim()).rev().collect::<Vec<_>>());
    let array = args.input()?;
    let row_by_row = reshape(&array, &shape)?;
    match args.text_or(order_at, "order", "C")? {
        "C" => Ok(row_by_row.into()),
        "F" => {
            shape.reverse();
            Ok(reversed(&reshape(&reversed(&array), &shape)?).into())
        }
        _ => Err(args.unknown()),
    }
}

fn infer_shape(library: Library, count: u64, shape: &[i64]) -> Evaluated<Vec<u64>> {
    if let (Some(at), Library::Torch) = (shape.iter().position(|&len| len < -1), library) {
        return runtime_error(format!(
            "invalid shape dimension {} at index {at} of shape {shape:?}",
            shape[at]
        ));
    }
    let given: Vec<u64> = shape.iter().filter_map(|&len| u64::try_from(len).ok()).collect();
    let product = numbers::count(&given);
    match shape.len() - given.len() {
        0 if product == count => Ok(given),
        1 if product > 0 && count.is_multiple_of(product) => {
            Ok(shape.iter().map(|&len| u64::try_from(len).unwrap_or(count / product)).collect())
        }
        2.. => library.pick(
            value_error("can only specify one unknown dimension"),
            runtime_error("only one dimension can be inferred"),
        ),
        1 if library == Library::Torch && count == 0 => runtime_error(format!(
            "cannot reshape tensor of 0 elements into shape {shape:?} because the unspecified dimension size -1 \
             can be any value and is ambiguous"
        )),
        _ if library == Library::Torch => {
            runtime_error(format!("shape '{shape:?}' is invalid for input of size {count}"))
        }
        _ => {
            let name = |&len: &i64| if len < 0 { "newaxis".to_owned() } else { len.to_string() };
            let shown: Vec<String> = shape.iter().skip_while(|&&len| len < 0).map(name).collect();
            let comma = if shape.len() == 1 { "," } else { "" };
            value_error(format!(
                "cannot reshape array of size {count} into shape ({}{comma})",
                shown.join(",")
            ))
        }
    }
}

fn view(array: &Array, shape: &[i64]) -> Evaluated {
    let shape = infer_shape(Library::Torch, array.numel(), shape)?;
    if restride(array, &shape).is_none() {
        return runtime_error(
            "view size is not compatible with input tensor's size and stride (at least one dimension spans across \
             two contiguous subspaces). Use .reshape(...) instead.",
        );
    }
    Ok(with_shape(array, &shape).into())
}

fn flatten(args: &Args) -> Evaluated {
    let array = args.input()?;
    let start = args.library.axis(args.int_or(1, "start_dim", 0)?, array.ndim())?;
    let end = args.library.axis(args.int_or(2, "end_dim", -1)?, array.ndim())?;
    if start > end {
        return runtime_error("flatten() has invalid args: start_dim cannot come after end_dim");
    }
    let shape = &at_least(&array, 1).shape;
    Ok(with_shape(
        &array,
        &[&shape[..start], &[numbers::count(&shape[start..=end])], &shape[end + 1..]].concat(),
    )
    .into())
}

fn unflatten(args: &Args) -> Evaluated {
    let (array, sizes) = (at_least(&args.input()?, 1), args.ints(2, "sizes")?);
    let axis = args.library.axis(args.int(1, "dim")?, array.ndim())?;
    let len = array.shape[axis];
    let Ok(inner) = infer_shape(Library::Torch, len, &sizes) else {
        return runtime_error(format!(
            "unflatten: Provided sizes {sizes:?} don't multiply up to the size of dim {axis} ({len}) in the input tensor"
        ));
    };
    Ok(with_shape(&array, &[&array.shape[..axis], &inner, &array.shape[axis + 1..]].concat()).into())
}

/// `Tensor.expand`, or `np.broadcast_to`.
pub fn expand(array: &Array, sizes: &[i64]) -> Evaluated<Array> {
    let shape = &array.shape[..];
    let mut target: Vec<u64> = sizes.iter().map(|&len| len.max(0) as u64).collect();
    if !array.is_tensor() {
        if sizes.iter().any(|&len| len < 0) {
            return value_error("all elements of broadcast shape must be non-negative");
        }
        if sizes.len() < shape.len() {
            return value_error("input operand has more dimensions than allowed by the axis remapping");
        }
        if !broadcasts_to(shape, &target) {
            return value_error(format!(
                "operands could not be broadcast together with remapped shapes [original->remapped]: {}  and \
                 requested shape {}",
                tight_tuple(shape),
                tight_tuple(sizes)
            ));
        }
        return Ok(broadcast_view(shape, &target).of(array));
    }
    let Some(added) = sizes.len().checked_sub(shape.len()) else {
        return runtime_error(format!(
            "expand({}{{{shape:?}}}, size={sizes:?}): the number of sizes provided ({}) must be greater or equal \
             to the number of dimensions in the tensor ({})",
            legacy_type(array.dtype),
            sizes.len(),
            shape.len()
        ));
    };
    for (axis, &size) in sizes.iter().enumerate().rev() {
        match axis.checked_sub(added).map(|source| shape[source]) {
            Some(len) if size == -1 => target[axis] = len,
            Some(len) if len != 1 && len as i64 != size => {
                return runtime_error(format!(
                    "The expanded size of the tensor ({size}) must match the existing size ({len}) at non-singleton \
                     dimension {axis}.  Target sizes: {sizes:?}.  Tensor sizes: {shape:?}"
                ));
            }
            None if size < 0 => {
                return runtime_error(format!(
                    "The expanded size of the tensor ({size}) isn't allowed in a leading, non-existing dimension {axis}"
                ));
            }
            _ => {}
        }
    }
    Ok(broadcast_view(shape, &target).of(array))
}

/// NumPy gives a view with negative strides, and torch a copy.
pub fn flip(array: &Array, axes: &[i64]) -> Evaluated<Array> {
    let axes = Library::of(array).axes(axes, array.ndim())?;
    let mut view = View::whole(array);
    let strides = row_major(&array.shape);
    for axis in view.axes.iter_mut().filter(|axis| axes.contains(&axis.source) && axis.len > 0) {
        axis.step = -1;
        view.start += (axis.len as i64 - 1) * strides[axis.source];
    }
    let flipped = view.of(array);
    Ok(if array.is_tensor() { laid_out_like(Array { strides: None, ..flipped }, array) } else { flipped })
}

fn flip_one(args: &Args, axis: i64) -> Evaluated {
    let array = args.input()?;
    if array.ndim() as i64 <= axis {
        let message = format!("Input must be >= {}-d.", axis + 1);
        return args.library.pick(value_error(&message), runtime_error(&message));
    }
    Ok(flip(&array, &[axis])?.into())
}

fn rot90(args: &Args) -> Evaluated {
    let array = args.input()?;
    let axes = args.optional_ints(2, "dims axes")?.unwrap_or(vec![0, 1]);
    let Ok(&[first, second]) = args.library.axes(&axes, array.ndim()).as_deref() else {
        return Err(args.unknown());
    };
    if first == second {
        return Err(args.unknown());
    }
    let (first, second) = (first as i64, second as i64);
    Ok(match args.int_or(1, "k", 1)?.rem_euclid(4) {
        0 => with_shape(&array, &array.shape),
        1 => swap(&flip(&array, &[second])?, first, second)?,
        2 => flip(&array, &[first, second])?,
        _ => swap(&flip(&array, &[first])?, first, second)?,
    }
    .into())
}
