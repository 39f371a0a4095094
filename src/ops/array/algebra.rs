//! Sums of products, distances and diagonals.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::compose::without_numbers;
use super::library::{Because, derived, runtime_error, value_error};
use super::numbers;
use super::reshape::{has_repeats, move_axes, signed, with_shape};
use crate::value::{Array, Cause, DType, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("torch.addcmul torch.addcdiv", |args| {
        let name = if args.name == "addcmul" { "mul" } else { "div" };
        let term = args.then(name, &[&args.array(1, "tensor1")?, &args.array(2, "tensor2")?])?;
        args.run("add", &[&args.input()?, &scaled(args, term, "value")?])
    }),
    ("torch.addmm torch.baddbmm", |args| {
        let name = if args.name == "addmm" { "mm" } else { "bmm" };
        let product = args.then(name, &[&args.array(1, "mat1 batch1")?, &args.array(2, "mat2 batch2")?])?;
        let start = args.then("expand", &[&args.input()?, &signed(&product.shape)])?;
        args.run("add", &[&scaled(args, start, "beta")?, &scaled(args, product, "alpha")?])
    }),
    ("torch.mv", |args| match (args.input()?, args.array(1, "vec")?) {
        (matrix, vector) if (matrix.ndim(), vector.ndim()) == (2, 1) => {
            args.run("matmul", &[&matrix, &vector])
        }
        _ => Err(args.unknown()),
    }),
    ("inner", |args| match (args.input()?, args.array(1, "other b")?) {
        (left, right) if left.ndim() == 0 || right.ndim() == 0 => args.run("multiply", &[&left, &right]),
        (left, right) if right.ndim() <= 2 => args.run("matmul", &[&left, &args.then("T", &[&right])?]),
        _ => Err(args.unknown()),
    }),
    ("torch.inverse numpy.inv", |args| match args.input()? {
        square
            if matches!(square.shape[..], [.., rows, columns] if rows == columns)
                && (square.dtype.is_float() || !args.is_torch()) =>
        {
            Ok(without_numbers(args.then("divide", &[&square, &1])?).into())
        }
        _ => Err(args.unknown()),
    }),
    ("numpy.tensordot", |args| {
        let (left, right) = (args.input()?, args.array(1, "b")?);
        let summed = usize::try_from(args.int_or(2, "axes", 2)?).map_err(|_| args.unknown())?;
        let (Some(kept), Some(inner)) = (left.ndim().checked_sub(summed), right.shape.get(..summed)) else {
            return Err(args.unknown());
        };
        if left.shape[kept..] != *inner {
            return value_error("shape-mismatch for sum").because(Cause::Channels);
        }
        let (outer, inner) = ([&left.shape[..kept], &right.shape[summed..]], numbers::count(inner));
        let [rows, columns] = outer.map(numbers::count);
        let matrices = [with_shape(&left, &[rows, inner]), with_shape(&right, &[inner, columns])];
        Ok(with_shape(&args.then("matmul", &[&matrices[0], &matrices[1]])?, &outer.concat()).into())
    }),
    ("numpy.gradient", |args| {
        let heights = args.array(0, "f")?;
        let axes =
            args.optional_ints(KEYWORD, "axis")?.unwrap_or_else(|| (0..heights.ndim() as i64).collect());
        let axes = args.library.axes(&axes, heights.ndim())?;
        let is_sound = axes.iter().all(|&axis| heights.shape[axis] > 1) && !has_repeats(&axes);
        if args.positional().len() > 1 || !is_sound || !(heights.dtype.is_int() || heights.dtype.is_float()) {
            return Err(args.unknown());
        }
        let slopes = Value::from(without_numbers(args.then("divide", &[&heights, &1])?));
        Ok(if axes.len() == 1 { slopes } else { Value::Tuple(vec![slopes; axes.len()]) })
    }),
    ("torch.cov", |args| {
        args.ignore("correction");
        let input =
            Some(args.input()?).filter(|input| input.dtype.is_float()).ok_or_else(|| args.unknown())?;
        match input.shape[..] {
            [_] | [1, _] => Ok(Array::tensor(input.dtype, &[]).into()),
            [variables, _] => Ok(Array::tensor(input.dtype, &[variables; 2]).into()),
            _ => Err(args.unknown()),
        }
    }),
    ("torch.cdist", |args| {
        let (left, right) = (args.array(0, "x1")?, args.array(1, "x2")?);
        if left.ndim().min(right.ndim()) < 2 || left.shape.last() != right.shape.last() {
            return Err(args.unknown());
        }
        let pairs = [args.then("unsqueeze", &[&left, &-2])?, args.then("unsqueeze", &[&right, &-3])?];
        args.run("norm", &[&args.then("sub", &[&pairs[0], &pairs[1]])?, &args.optional_number(2, "p")?, &-1])
    }),
    ("torch.pairwise_distance", |args| {
        let apart = args.then("sub", &[&args.array(0, "x1")?, &args.array(1, "x2")?])?;
        let apart = args.then("add", &[&apart, &args.optional_number(3, "eps")?.unwrap_or(1e-6)])?;
        args.run("norm", &[&apart, &args.optional_number(2, "p")?, &-1, &args.flag(4, "keepdim")?])
    }),
    ("torch.cosine_similarity", |args| {
        args.ignore("eps");
        let products = args.then("mul", &[&args.array(0, "x1")?, &args.array(1, "x2")?])?;
        Ok(without_numbers(args.then("sum", &[&products, &args.int_or(2, "dim", 1)?])?).into())
    }),
    ("torch.triplet_margin_loss", |args| {
        let (anchor, others) = (args.input()?, [args.array(1, "positive")?, args.array(2, "negative")?]);
        if others.iter().any(|other| other.ndim() != anchor.ndim()) {
            return Err(args.unknown());
        }
        let [near, far] = others.map(|other| args.then("pairwise_distance", &[&anchor, &other]));
        for (position, name) in [(3, "margin"), (4, "p"), (5, "eps"), (6, "swap")] {
            args.optional_number(position, name)?;
        }
        reduced(args, args.then("sub", &[&near?, &far?])?, 7)
    }),
    ("torch.margin_ranking_loss", |args| {
        let (first, second, target) = (args.input()?, args.array(1, "input2")?, args.array(2, "target")?);
        if first.ndim() != second.ndim() || first.ndim() != target.ndim() {
            return Err(args.unknown());
        }
        args.number(3, "margin")?;
        reduced(args, args.then("mul", &[&target, &args.then("sub", &[&first, &second])?])?, 4)
    }),
    ("torch.cosine_embedding_loss", |args| {
        let (first, second, target) = (args.input()?, args.array(1, "input2")?, args.array(2, "target")?);
        if target.ndim() > 1 || [first.ndim(), second.ndim()] != [target.ndim() + 1; 2] {
            return Err(args.unknown());
        }
        args.number(3, "margin")?;
        reduced(
            args,
            args.then("mul", &[&args.then("cosine_similarity", &[&first, &second, &-1])?, &target])?,
            4,
        )
    }),
    ("torch.ctc_loss", alignment_loss),
    ("torch.trapezoid torch.trapz", |args| {
        let heights = args.array(0, "y")?;
        let areas = match args.optional_array(1, "x")? {
            None => heights,
            Some(x) if heights.shape.ends_with(&x.shape) && x.ndim() > 0 => {
                args.then("mul", &[&heights, &x])?
            }
            Some(_) => return Err(args.unknown()),
        };
        let total = args.then("sum", &[&areas, &args.int_or(KEYWORD, "dim", -1)?])?;
        Ok(without_numbers(args.then("div", &[&total, &2])?).into())
    }),
    ("torch.renorm", |args| {
        let input = args.input()?;
        args.ignore("p maxnorm");
        args.library.axis(args.int(2, "dim")?, input.ndim())?;
        if input.ndim() < 2 { Err(args.unknown()) } else { Ok(without_numbers(input).into()) }
    }),
    ("diagonal", |args| Ok(diagonal(args)?.into())),
    ("trace", |args| match args.input()?.ndim() {
        ndim if args.is_torch() && ndim != 2 => {
            runtime_error(format!("trace: expected a matrix, but got tensor with dim {ndim}"))
        }
        _ => args.run("sum", &[&diagonal(args)?, &-1]),
    }),
    ("torch.diag_embed", |args| {
        let input = args.input()?;
        let side = *input.shape.last().ok_or_else(|| args.unknown())? as i64;
        let ones = args.then("eye", &[&side, &side, &0, &input.dtype])?;
        args.run("mul", &[&args.then("unsqueeze", &[&input, &-1])?, &ones])
    }),
    ("torch.fill_diagonal_ numpy.fill_diagonal", |args| {
        let input = args.input()?;
        let [rows, columns] = signed(&input.shape)[..] else { return Err(args.unknown()) };
        let mask = args.then("eye", &[&rows, &columns, &0, &DType::Bool])?;
        args.run("setitem", &[&input, &mask, args.value(1, "fill_value val")?])
    }),
];

fn scaled(args: &Args, term: Array, factor: &str) -> Evaluated<Array> {
    args.get(KEYWORD, factor).map_or(Ok(term.clone()), |factor| args.then("mul", &[&term, factor]))
}

/// A loss whose reduction stands at this position, as a number.
fn reduced(args: &Args, each: Array, position: usize) -> Evaluated {
    let shape: &[u64] = if args.int_or(position, "reduction", 1)? == 0 { &each.shape } else { &[] };
    Ok(Array::tensor(each.dtype, shape).into())
}

/// Connectionist temporal classification, which text recognisers are trained with.
fn alignment_loss(args: &Args) -> Evaluated {
    let (scores, targets) = (args.array(0, "log_probs")?, args.array(1, "targets")?);
    let [steps, batch, classes] = signed(&scores.shape)[..] else { return Err(args.unknown()) };
    let lengths = |position, name| args.ints(position, name).map_err(|_| args.unknown());
    let (given, wanted) = (lengths(2, "input_lengths")?, lengths(3, "target_lengths")?);
    let are_within = |lengths: &[i64], most: i64| {
        lengths.len() as i64 == batch && lengths.iter().all(|length| (0..=most).contains(length))
    };
    let holds_targets = match signed(&targets.shape)[..] {
        [rows, longest] => rows == batch && are_within(&wanted, longest),
        [total] => are_within(&wanted, total) && wanted.iter().sum::<i64>() == total,
        _ => false,
    };
    let is_class = |class: f64| class < classes as f64;
    let is_sound = scores.dtype.is_float()
        && scores.numel() > 0
        && targets.dtype.is_int()
        && (0..classes).contains(&args.int_or(4, "blank", 0)?)
        && numbers::any_outside(&targets, is_class) != Ok(true)
        && matches!(args.get(6, "zero_infinity"), None | Some(Value::Bool(_)));
    if is_sound && holds_targets && are_within(&given, steps) {
        reduced(args, Array::tensor(scores.dtype, &[batch as u64]), 5)
    } else {
        Err(args.unknown())
    }
}

fn diagonal(args: &Args) -> Evaluated<Array> {
    let (input, offset) = (args.input()?, args.int_or(1, "offset", 0)?);
    let axes = [args.int_or(2, "dim1 axis1", 0)?, args.int_or(3, "dim2 axis2", 1)?];
    let matrices = move_axes(&input, &axes, &[-2, -1])?;
    let [.., rows, columns] = signed(&matrices.shape)[..] else { return Err(args.unknown()) };
    let (top, left) = (offset.saturating_neg().max(0), offset.max(0));
    let len = (rows - top).min(columns - left).max(0);
    let from = |start: i64| {
        numbers::filled(derived(&input, DType::I64, &[len as u64]), (0..len).map(|at| (start + at) as f64))
    };
    args.then("getitem", &[&matrices, &vec![Value::Ellipsis, from(top).into(), from(left).into()]])
}
