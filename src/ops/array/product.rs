//! Matrix products and einsum.

use super::Operations;
use super::args::Args;
use super::convert::as_numpy;
use super::library::{
    Because, Library, broadcast, cpp_type, runtime_error, tight_tuple, unwrap_scalar, value_error,
};
use super::numbers;
use super::promote::{dtypes_agree, promote_all};
use super::reshape::flat;
use super::view::{offsets, positions, row_major};
use crate::value::{Array, Cause, Contents, Evaluated, Stop, Value};

/// The most multiplications that are carried out to know a product's numbers.
const MOST_WORK: u64 = 1 << 24;

pub const OPERATIONS: Operations = &[
    ("matmul", |args| Ok(matmul(&args.input()?, &args.array(1, "other")?)?.into())),
    ("torch.mm", |args| of_rank(args, 2, |ndim| format!("mm: self must be a matrix, got {ndim}-D tensor"))),
    ("torch.bmm", |args| of_rank(args, 3, |_| "batch1 must be a 3D tensor".to_owned())),
    ("dot", dot),
    ("outer", |args| {
        if args.is_torch() && [args.input()?.ndim(), args.array(1, "vec2")?.ndim()] != [1, 1] {
            return runtime_error("outer: Expected 1-D argument …");
        }
        let operands = [flat(&args.input()?), flat(&args.array(1, "vec2 b")?)];
        Ok(contract(args.library, &operands, &[vec![0], vec![1]], &[0, 1])?.into())
    }),
    ("einsum", einsum),
];

fn of_rank(args: &Args, ndim: usize, complaint: fn(usize) -> String) -> Evaluated {
    let (left, right) = (args.input()?, args.array(1, "mat2")?);
    match (left.ndim() == ndim, right.ndim() == ndim) {
        // Unlike `matmul`, `bmm` does not broadcast.
        (true, true) if ndim == 3 && left.shape[0] != right.shape[0] => runtime_error(format!(
            "Expected size for first two dimensions of batch2 tensor to be: {:?} but got: {:?}.",
            [left.shape[0], left.shape[2]],
            &right.shape[..2]
        )),
        (true, true) => Ok(matmul(&left, &right)?.into()),
        (false, _) => runtime_error(complaint(left.ndim())),
        (true, false) => Err(args.unknown()),
    }
}

fn dot(args: &Args) -> Evaluated {
    let (left, right) = (args.input()?, args.array(1, "tensor b")?);
    match (&left.shape[..], &right.shape[..]) {
        (one, other) if args.is_torch() && (one.len(), other.len()) != (1, 1) => {
            runtime_error(format!("1D tensors expected, but got {}D and {}D tensors", one.len(), other.len()))
        }
        ([.., inner], [other] | [other, _]) if inner != other && !args.is_torch() => value_error(format!(
            "shapes {} and {} not aligned: {inner} (dim {}) != {other} (dim 0)",
            tight_tuple(&left.shape),
            tight_tuple(&right.shape),
            left.ndim() - 1
        ))
        .because(Cause::Channels),
        ([_, ..], [_] | [_, _]) => Ok(matmul(&left, &right)?.into()),
        _ => Err(args.unknown()),
    }
}

pub fn matmul(left: &Array, right: &Array) -> Evaluated<Array> {
    let library = Library::of(left);
    let (Some(&inner), Some(&other)) = (left.shape.last(), right.shape.get(right.ndim().saturating_sub(2)))
    else {
        return Err(Stop::Unknown("matmul of a scalar".into()));
    };
    if inner != other {
        return mismatch(left, right, inner, other);
    }
    let batch_of = |array: &Array| array.ndim().saturating_sub(2);
    let batch = library.broadcast(&[&left.shape[..batch_of(left)], &right.shape[..batch_of(right)]])?.len();
    if library == Library::Torch && left.dtype != right.dtype {
        if left.ndim() < 2 || right.ndim() != 2 {
            return Err(Stop::Unknown("matmul of different dtypes".into()));
        }
        return runtime_error(format!(
            "expected m1 and m2 to have the same dtype, but got: {} != {}",
            cpp_type(left.dtype),
            cpp_type(right.dtype)
        ))
        .because(Cause::WrongDType);
    }
    let (row, summed, column) = (batch, batch + 1, batch + 2);
    let labels = |array: &Array, matrix: [usize; 2]| match array.ndim() {
        1 => vec![summed],
        _ => (batch - batch_of(array)..batch).chain(matrix).collect(),
    };
    let output =
        (0..batch).chain((left.ndim() > 1).then_some(row)).chain((right.ndim() > 1).then_some(column));
    let inputs = [labels(left, [row, summed]), labels(right, [summed, column])];
    let product = contract(library, &[left.clone(), right.clone()], &inputs, &output.collect::<Vec<_>>())?;
    Ok(Array { marks: left.marks, ..product })
}

fn mismatch(left: &Array, right: &Array, inner: u64, other: u64) -> Evaluated<Array> {
    if !left.is_tensor() {
        return value_error(format!(
            "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature \
             (n?,k),(k,m?)->(n?,m?) (size {other} is different from {inner})"
        ));
    }
    let rows = numbers::count(&left.shape[..left.ndim() - 1]);
    runtime_error(match &right.shape[..] {
        [_] if left.ndim() == 1 => format!(
            "inconsistent tensor size, expected tensor [{inner}] and src [{other}] to have the same number of \
             elements, but got {inner} and {other} elements respectively"
        ),
        [_] => format!("size mismatch, got input ({rows}), mat ({rows}x{inner}), vec ({other})"),
        [_, columns] => {
            format!("mm: mat1 and mat2 shapes cannot be multiplied ({rows}x{inner} and {other}x{columns})")
        }
        shape => {
            let batch = broadcast(&left.shape[..left.ndim().saturating_sub(2)], &shape[..shape.len() - 2]);
            let batch = batch.map_or(0, |batch| numbers::count(&batch));
            format!(
                "Expected size for first two dimensions of batch2 tensor to be: [{batch}, {inner}] but got: [{batch}, {other}]."
            )
        }
    })
}

/// Multiplies operands whose axes carry numbered labels, and sums over the labels that `output` lacks.
fn contract(
    library: Library,
    operands: &[Array],
    inputs: &[Vec<usize>],
    output: &[usize],
) -> Evaluated<Array> {
    if operands.iter().any(|operand| !operand.dtype.is_numeric()) {
        return Err(Stop::Unknown("a product of objects".into()));
    }
    let mut sizes = std::collections::BTreeMap::new();
    for (&label, &len) in
        inputs.iter().zip(operands).flat_map(|(labels, operand)| labels.iter().zip(&operand.shape))
    {
        let size = sizes.entry(label).or_insert(len);
        *size = broadcast(&[*size], &[len])
            .map_err(|_| Stop::Unknown("einsum of sizes that disagree".into()))?[0];
    }
    let size_of = |label: &usize| {
        sizes.get(label).copied().ok_or_else(|| Stop::Unknown("einsum with an unbound label".into()))
    };
    let shape: Vec<u64> = output.iter().map(size_of).collect::<Evaluated<_>>()?;
    let mut result =
        library.array(promote_all(library, operands.iter().map(|operand| operand.dtype))?, &shape);
    let order: Vec<usize> =
        output.iter().chain(sizes.keys().filter(|label| !output.contains(label))).copied().collect();
    let work = numbers::count(&sizes.values().copied().collect::<Vec<_>>());
    let known = (1..=MOST_WORK)
        .contains(&work)
        .then(|| numbers::all_known(&operands.iter().collect::<Vec<_>>(), &shape));
    result.contents = known.flatten().map_or(Contents::Opaque, |data| {
        let mut terms = vec![1.0; work as usize];
        for ((operand, labels), data) in operands.iter().zip(inputs).zip(data) {
            let strides = row_major(&operand.shape);
            let along = |label: &usize| {
                let axes =
                    (0..labels.len()).filter(|&axis| labels[axis] == *label && operand.shape[axis] > 1);
                offsets(sizes[label], axes.map(|axis| strides[axis]).sum())
            };
            let positions = positions(0, &order.iter().map(along).collect::<Vec<_>>());
            terms.iter_mut().zip(positions).for_each(|(term, at)| *term *= data.get(at));
        }
        numbers::stored(
            result.dtype,
            terms.chunks((work / result.numel()) as usize).map(|terms| terms.iter().sum()),
        )
    });
    Ok(unwrap_scalar(result))
}

fn einsum(args: &Args) -> Evaluated {
    /// Labels from here on stand for the axes of an ellipsis, counted from the last.
    const ELLIPSIS: usize = 1 << 21;
    let (equation, operands) = match args.positional() {
        [Value::Str(equation), Value::List(operands) | Value::Tuple(operands)] if args.is_torch() => {
            (equation, &operands[..])
        }
        [Value::Str(equation), operands @ ..] => (equation, operands),
        _ => return Err(args.unknown()),
    };
    let operands: Vec<Array> =
        operands.iter().map(|operand| as_numpy(operand, None)).collect::<Evaluated<_>>()?;
    let equation = equation.replace(' ', "").replace("...", ".");
    let (terms, result) =
        equation.split_once("->").map_or((&equation[..], None), |(terms, result)| (terms, Some(result)));
    let labels = |term: &str, hidden: usize| -> Vec<usize> {
        let expand = |letter: char| {
            if letter == '.' { (ELLIPSIS..ELLIPSIS + hidden).rev().collect() } else { vec![letter as usize] }
        };
        term.chars().flat_map(expand).collect()
    };
    let hidden = |(term, operand): (&str, &Array)| {
        (operand.ndim() + 1).saturating_sub(term.len()) * usize::from(term.contains('.'))
    };
    let pairs = || terms.split(',').zip(&operands);
    let inputs: Vec<Vec<usize>> = pairs().map(|pair| labels(pair.0, hidden(pair))).collect();
    let repeats_unevenly = |(labels, operand): (&Vec<usize>, &Array)| {
        let axes = || labels.iter().zip(&operand.shape);
        axes().any(|(label, len)| axes().any(|other| other.0 == label && other.1 != len))
    };
    if terms.split(',').count() != operands.len()
        || !terms.chars().all(|letter| letter.is_ascii_alphabetic() || ".,".contains(letter))
        || inputs.iter().zip(&operands).any(repeats_unevenly)
        || inputs.iter().zip(&operands).any(|(labels, operand)| labels.len() != operand.ndim())
    {
        return Err(args.unknown());
    }
    let once = ('A'..='z').filter(|&letter| terms.matches(letter).count() == 1);
    let result = result.map_or_else(|| ['.'].into_iter().chain(once).collect(), str::to_owned);
    let output = labels(&result, pairs().map(hidden).max().unwrap_or(0));
    let product = contract(args.library, &operands, &inputs, &output)?;
    if !args.is_torch() || operands.iter().all(|operand| dtypes_agree(operand.dtype, operands[0].dtype)) {
        return Ok(product.into());
    }
    // Sums of products go through `bmm`, which promotes no dtypes.
    let is_summed =
        |(label, len): (&usize, &u64)| *len > 1 && !output.contains(label) && inputs[1].contains(label);
    match (operands.len(), inputs[0].iter().zip(&operands[0].shape).any(is_summed)) {
        (2, true) => runtime_error("expected scalar type … but found …").because(Cause::WrongDType),
        (2, false) => Ok(product.into()),
        _ => Err(args.unknown()),
    }
}
