//! `array[...]`: which elements an index selects, and in what shape.

use super::Operations;
use super::convert::{as_numpy, cast};
use super::library::{
    Because, Library, broadcast, c_type_name, derived, index_error, tight_tuple, type_error, unwrap_scalar,
    value_error,
};
use super::numbers;
use super::view::{Axis, View, broadcast_positions, offsets, positions, row_major};
use crate::value::{Array, ArrayClass, Cause, Contents, DType, Evaluated, NumberKind, Shape, Stop, Value};

pub const OPERATIONS: Operations = &[("getitem", |args| match args.positional() {
    [Value::Array(array), key] => Ok(index(array, key_items(array, key))?.into()),
    _ => Err(args.unknown()),
})];

/// The parts of a key. torch reads a short list that holds slices or sequences as a tuple.
pub fn key_items<'a>(array: &Array, key: &'a Value) -> &'a [Value] {
    let is_compound = |item: &Value| match item {
        Value::Array(array) => array.class != ArrayClass::NumpyScalar,
        _ => matches!(
            item,
            Value::Slice(..) | Value::List(_) | Value::Tuple(_) | Value::None | Value::Ellipsis
        ),
    };
    match key {
        Value::Tuple(items) => items,
        Value::List(items) if array.is_tensor() && items.len() < 32 && items.iter().any(is_compound) => items,
        single => std::slice::from_ref(single),
    }
}

/// `array[key[0], key[1], ...]`.
pub fn index(array: &Array, key: &[Value]) -> Evaluated<Array> {
    let selection = Selection::new(array, key)?;
    if selection.is_basic() {
        let view = selection.view.of(array);
        return Ok(if key.contains(&Value::Ellipsis) { view } else { unwrap_scalar(view) });
    }
    if !selection.is_counted() {
        return Err(Stop::NeedsContents);
    }
    let shape = selection.shape()?;
    selection.check_bounds()?;
    let mut result = derived(array, array.dtype, &shape);
    result.contents = match selection.known_positions(&[])? {
        Some(positions) => Contents::Data(numbers::required(array)?.take(&positions)),
        None => numbers::mixture(&[array], false),
    };
    Ok(unwrap_scalar(result))
}

enum Item {
    Int(i64),
    Slice(Option<i64>, Option<i64>, Option<i64>),
    NewAxis,
    Ellipsis,
    Picker(Array),
}

impl Item {
    fn parse(library: Library, value: &Value) -> Evaluated<Item> {
        let array = match value {
            Value::Int(int) => return Ok(Item::Int(*int)),
            Value::Slice(start, stop, step) => return Ok(Item::Slice(*start, *stop, *step)),
            Value::None => return Ok(Item::NewAxis),
            Value::Ellipsis => return Ok(Item::Ellipsis),
            Value::Bool(_) | Value::Number(NumberKind::Int | NumberKind::Bool) | Value::Array(_) => {
                as_numpy(value, None)?
            }
            Value::List(_) | Value::Tuple(_) => {
                let array = as_numpy(value, None)?;
                let reads_as_ints = array.numel() == 0 || library == Library::Torch && array.dtype.is_float();
                if reads_as_ints { cast(&array, DType::I64) } else { array }
            }
            Value::Unknown(_) | Value::Object(_) => {
                return Err(Stop::Unknown(format!("an index of type {}", value.type_name())));
            }
            _ => return invalid_item(library, value),
        };
        let is_byte_mask = array.dtype == DType::U8
            && matches!(value, Value::Array(given) if library == Library::Torch && given.class != ArrayClass::NumpyScalar);
        match (array.dtype, value) {
            _ if is_byte_mask => Ok(Item::Picker(cast(&array, DType::Bool))),
            (dtype, _) if dtype.is_int() && array.ndim() == 0 => {
                Ok(numbers::known(&array).map_or(Item::Picker(array), |data| Item::Int(data.get(0) as i64)))
            }
            (dtype, _) if dtype.is_int() || dtype == DType::Bool => Ok(Item::Picker(array)),
            (_, Value::Array(given)) if library == Library::Torch && given.is_tensor() => {
                index_error("tensors used as indices must be long, int, byte or bool tensors")
            }
            (_, Value::Array(given)) if library == Library::Torch && given.class == ArrayClass::Numpy => {
                Ok(Item::Picker(cast(&array, DType::I64)))
            }
            (_, Value::Array(given)) if given.class == ArrayClass::Numpy => {
                index_error("arrays used as indices must be of integer (or boolean) type")
            }
            _ => invalid_item(library, value),
        }
    }

    fn axes_taken(&self) -> usize {
        match self {
            Item::NewAxis | Item::Ellipsis => 0,
            Item::Picker(array) if array.dtype == DType::Bool => array.ndim(),
            _ => 1,
        }
    }
}

fn invalid_item(library: Library, value: &Value) -> Evaluated<Item> {
    match (library, value) {
        (Library::Numpy, _) => index_error(
            "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays \
             are valid indices",
        ),
        (Library::Torch, Value::Str(_)) => type_error("new(): invalid data type 'str'"),
        (Library::Torch, _) => index_error(format!(
            "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are valid indices (got {})",
            c_type_name(value)
        )),
    }
}

/// An array of positions along one axis of the view, or a mask over as many axes as it has.
struct Picker {
    array: Array,
    axis: usize,
}

impl Picker {
    fn is_mask(&self) -> bool {
        self.array.dtype == DType::Bool
    }

    fn axes(&self) -> std::ops::Range<usize> {
        self.axis..self.axis + if self.is_mask() { self.array.ndim() } else { 1 }
    }

    fn count(&self) -> Option<u64> {
        numbers::known(&self.array).map(|mask| mask.iter().filter(|&flag| flag != 0.0).count() as u64)
    }

    /// A mask of unknown contents counts as one element, which broadcasts with anything.
    fn shape(&self) -> Shape {
        if self.is_mask() { Shape::from_elem(self.count().unwrap_or(1), 1) } else { self.array.shape.clone() }
    }
}

/// Integers and slices make a view, from which arrays then pick.
pub struct Selection<'a> {
    source: &'a Array,
    view: View,
    pickers: Vec<Picker>,
    /// Whether something stands between two pickers, which moves their axes to the front.
    separated: bool,
}

impl<'a> Selection<'a> {
    pub fn new(source: &'a Array, key: &[Value]) -> Evaluated<Self> {
        let library = Library::of(source);
        let items = key.iter().map(|value| Item::parse(library, value)).collect::<Evaluated<Vec<_>>>()?;
        let mut spare = spare_axes(source, &items)?;
        // Beside an array, NumPy treats an integer as an array too.
        let ints_pick = library == Library::Numpy && items.iter().any(|item| matches!(item, Item::Picker(_)));
        let strides = row_major(&source.shape);
        let mut remaining = View::whole(source).axes.into_iter();
        let mut selection = Selection {
            source,
            view: View { axes: Vec::new(), start: 0 },
            pickers: Vec::new(),
            separated: false,
        };
        for (place, item) in items.into_iter().enumerate() {
            let View { axes, start } = &mut selection.view;
            let at = axes.len();
            match item {
                Item::NewAxis => axes.push(Axis::repeated(1)),
                Item::Ellipsis => axes.extend(remaining.by_ref().take(std::mem::take(&mut spare))),
                Item::Int(int) if !ints_pick => {
                    for axis in remaining.by_ref().take(1) {
                        // torch names the place in the key.
                        *start += resolve(library, int, library.pick(axis.source, place), axis.len)?
                            * strides[axis.source];
                    }
                }
                Item::Slice(from, to, step) => {
                    for axis in remaining.by_ref().take(1) {
                        let (first, sliced) = slice(library, axis, from, to, step.unwrap_or(1))?;
                        *start += first * strides[axis.source];
                        axes.push(sliced);
                    }
                }
                Item::Int(int) => {
                    axes.extend(remaining.next());
                    selection.add(numbers::constant(Array::numpy(DType::I64, &[]), int as f64), at);
                }
                Item::Picker(array) if array.dtype == DType::Bool && array.ndim() == 0 => {
                    axes.push(Axis::repeated(1));
                    selection.add(super::reshape::flat(&array), at);
                }
                Item::Picker(array) => {
                    axes.extend(remaining.by_ref().take(if array.dtype == DType::Bool {
                        array.ndim()
                    } else {
                        1
                    }));
                    selection.add(array, at);
                }
            }
        }
        selection.view.axes.extend(remaining);
        selection.check_masks()?;
        Ok(selection)
    }

    fn add(&mut self, array: Array, axis: usize) {
        self.separated |= self.pickers.last().is_some_and(|last| last.axes().end != axis);
        self.pickers.push(Picker { array, axis });
    }

    pub fn is_basic(&self) -> bool {
        self.pickers.is_empty()
    }

    pub fn is_one_mask(&self) -> bool {
        matches!(&self.pickers[..], [only] if only.is_mask() && only.array.ndim() == self.view.axes.len())
    }

    /// Whether the shape is known, which takes the contents of every mask.
    pub fn is_counted(&self) -> bool {
        self.pickers.iter().all(|picker| !picker.is_mask() || picker.count().is_some())
    }

    fn check_masks(&self) -> Evaluated<()> {
        for picker in self.pickers.iter().filter(|picker| picker.is_mask()) {
            for (mask_axis, (at, &len)) in picker.axes().zip(&picker.array.shape).enumerate() {
                let axis = self.view.axes[at];
                if axis.len != len {
                    return index_error(Library::of(self.source).pick(
                        format!(
                            "boolean index did not match indexed array along axis {}; size of axis is {} but size \
                             of corresponding boolean axis is {len}",
                            axis.source, axis.len
                        ),
                        format!(
                            "The shape of the mask {:?} at index {mask_axis} does not match the shape of the indexed \
                             tensor {:?} at index {at}",
                            picker.array.shape,
                            self.view.shape()
                        ),
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn check_bounds(&self) -> Evaluated<()> {
        let library = Library::of(self.source);
        for (number, picker) in self.pickers.iter().enumerate().filter(|(_, picker)| !picker.is_mask()) {
            let axis = self.view.axes[picker.axis];
            let bounds = -(axis.len as f64)..axis.len as f64;
            if let Some(outside) =
                numbers::first_outside(&picker.array, |position| bounds.contains(&position))?
            {
                resolve(library, outside as i64, library.pick(axis.source, number), axis.len)?;
            }
        }
        Ok(())
    }

    fn picked_shape(&self) -> Evaluated<Shape> {
        let shapes: Vec<Shape> = self.pickers.iter().map(Picker::shape).collect();
        shapes.iter().try_fold(Shape::new(), |so_far, shape| broadcast(&so_far, shape)).or_else(|_| {
            let listed: String = shapes.iter().map(|shape| tight_tuple(shape) + " ").collect();
            let bracketed: Vec<String> = shapes.iter().map(|shape| format!("{shape:?}")).collect();
            let (kind, shapes) =
                Library::of(self.source).pick(("arrays", listed), ("tensors", bracketed.join(", ")));
            index_error(format!(
                "shape mismatch: indexing {kind} could not be broadcast together with shapes {shapes}"
            ))
        })
    }

    /// The view's axes that no picker takes, and where among them the picked axes go.
    fn free_axes(&self) -> (Vec<Axis>, usize) {
        let is_free = |at: &usize| !self.pickers.iter().any(|picker| picker.axes().contains(at));
        let free = (0..self.view.axes.len()).filter(is_free).map(|at| self.view.axes[at]).collect();
        (free, self.pickers.first().filter(|_| !self.separated).map_or(0, |first| first.axis))
    }

    pub fn shape(&self) -> Evaluated<Shape> {
        let (free, at) = self.free_axes();
        let mut shape: Shape = free.iter().map(|axis| axis.len).collect();
        shape.insert_from_slice(at, &self.picked_shape()?);
        Ok(shape)
    }

    /// The selected positions, if the source, the pickers and `others` are all known. Check bounds first.
    pub fn known_positions(&self, others: &[&Array]) -> Evaluated<Option<Vec<usize>>> {
        let pickers = self.pickers.iter().map(|picker| &picker.array);
        let inputs: Vec<&Array> = pickers.chain([self.source]).chain(others.iter().copied()).collect();
        let extent = if others.is_empty() { self.shape()? } else { self.source.shape.clone() };
        let Some(data) = numbers::all_known(&inputs, &extent) else { return Ok(None) };
        let strides = row_major(&self.source.shape);
        let along = |axis: &Axis| offsets(axis.len, axis.stride(&strides));
        let picked_shape = self.picked_shape()?;
        let mut picked = vec![0i64; numbers::count(&picked_shape) as usize];
        for (picker, data) in self.pickers.iter().zip(data) {
            let axes = &self.view.axes[picker.axes()];
            let own: Vec<i64> = if picker.is_mask() {
                // Offsets along a reversed axis are negative, and come back from `positions` wrapped around.
                let all = positions(0, &axes.iter().map(along).collect::<Vec<_>>());
                all.into_iter()
                    .zip(data.iter())
                    .filter(|(_, flag)| *flag != 0.0)
                    .map(|(at, _)| at as isize as i64)
                    .collect()
            } else {
                data.iter()
                    .map(|at| (at as i64).rem_euclid(axes[0].len.max(1) as i64) * axes[0].stride(&strides))
                    .collect()
            };
            let spread = broadcast_positions(&picker.shape(), &picked_shape);
            picked.iter_mut().zip(spread).for_each(|(offset, at)| *offset += own[at]);
        }
        let (free, at) = self.free_axes();
        let mut axes: Vec<Vec<i64>> = free.iter().map(along).collect();
        axes.insert(at, picked);
        Ok(Some(positions(self.view.start, &axes)))
    }
}

/// The number of axes that an ellipsis stands for.
fn spare_axes(source: &Array, items: &[Item]) -> Evaluated<usize> {
    if !source.is_tensor() && items.iter().filter(|item| matches!(item, Item::Ellipsis)).count() > 1 {
        return index_error("an index can only have a single ellipsis ('...')");
    }
    let (ndim, taken) = (source.ndim(), items.iter().map(Item::axes_taken).sum());
    match (ndim.checked_sub(taken), source.class, items) {
        (Some(spare), ..) => Ok(spare),
        (_, ArrayClass::NumpyScalar, _) => index_error("invalid index to scalar variable."),
        (_, ArrayClass::Numpy, _) => index_error(format!(
            "too many indices for array: array is {ndim}-dimensional, but {taken} were indexed"
        ))
        .because(Cause::Channels),
        (.., [Item::Int(_)]) => index_error(
            "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or `tensor.item<T>()` in C++ to convert \
             a 0-dim tensor to a number",
        ),
        (.., [Item::Slice(..)]) => index_error("slice() cannot be applied to a 0-dim tensor."),
        _ => index_error(format!("too many indices for tensor of dimension {ndim}")).because(Cause::Channels),
    }
}

fn resolve(library: Library, position: i64, axis: usize, len: u64) -> Evaluated<i64> {
    let len = len as i64;
    if (-len..len).contains(&position) {
        return Ok(position.rem_euclid(len));
    }
    let word = library.pick("axis", "dimension");
    index_error(format!("index {position} is out of bounds for {word} {axis} with size {len}"))
}

/// The first position of a slice, and the axis that it leaves.
fn slice(
    library: Library,
    axis: Axis,
    from: Option<i64>,
    to: Option<i64>,
    step: i64,
) -> Evaluated<(i64, Axis)> {
    if step == 0 {
        return value_error("slice step cannot be zero");
    }
    if step < 0 && library == Library::Torch {
        return value_error("step must be greater than zero");
    }
    let len = axis.len as i64;
    let (least, most) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let clamp = |bound: i64| if bound < 0 { bound + len } else { bound }.clamp(least, most);
    let first = from.map_or(if step > 0 { least } else { most }, clamp);
    let end = to.map_or(if step > 0 { most } else { least }, clamp);
    let len = (((end - first) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs());
    Ok((first, Axis { len, step: if len == 0 { 1 } else { step }, ..axis }))
}
