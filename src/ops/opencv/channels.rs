//! Taking an image's channels apart, and joining images.

use super::error::Site;
use super::mat::{Mat, unmodelled};
use super::{Function, ImageFunction, OnEmpty};
use crate::ops::Call;
use crate::ops::array;
use crate::ops::imaging::Arguments;
use crate::value::{Cause, Contents, Evaluated, Marks, Value};

pub(super) const FUNCTIONS: &[ImageFunction] =
    &[("split", "m", OnEmpty::Gives(|| Value::Tuple(Vec::new())), split)];

pub(super) const JOINS: &[Function] = &[
    ("merge", "mv", |arguments| {
        let site = Site("core/src/merge.dispatch.cpp:140", "merge");
        join(arguments.value("mv"), 2, site, "mv[i].size == mv[0].size && mv[i].depth() == depth")
    }),
    ("hconcat", "src", |arguments| {
        let condition = "src[i].dims <= 2 && src[i].rows == src[0].rows && src[i].type() == src[0].type()";
        join(arguments.value("src"), 1, Site("core/src/matrix_operations.cpp:47", "hconcat"), condition)
    }),
    ("vconcat", "src", |arguments| {
        let condition = "src[i].dims <= 2 && src[i].cols == src[0].cols && src[i].type() == src[0].type()";
        join(arguments.value("src"), 0, Site("core/src/matrix_operations.cpp:92", "vconcat"), condition)
    }),
];

fn split(image: Mat, _: &Arguments) -> Evaluated {
    let channel = |at: usize| {
        let plane = match &image.array().contents {
            _ if image.channels() == 1 => image.clone(),
            Contents::Data(_) => image.map_pixels(image.dtype(), 1, |pixel, _| pixel[at]),
            other => image.repainted(image.dtype(), 1).with_contents(other.inexact()),
        };
        Value::from(plane.with_marks(|marks| marks - Marks::TRANSPARENT))
    };
    Ok(Value::Tuple((0..image.channels() as usize).map(channel).collect()))
}

fn join(images: &Value, axis: usize, site: Site, condition: &str) -> Evaluated {
    let (Value::List(images) | Value::Tuple(images)) = images else {
        return Err(unmodelled(site.1, "anything but a list"));
    };
    let images =
        images.iter().map(|image| Mat::present(site.1, "mv", image)).collect::<Evaluated<Vec<_>>>()?;
    let form = |image: &Mat| {
        let mut shape = image.array().shape.clone();
        shape.remove(axis);
        (image.dtype(), shape)
    };
    site.require(images.iter().all(|image| form(image) == form(&images[0])), Cause::Ragged, condition)?;
    let parts = Value::List(images.iter().map(|image| image.array().clone().into()).collect());
    let call = Call {
        name: "numpy.concatenate".into(),
        args: vec![parts, Value::Int(axis as i64)],
        kwargs: Vec::new(),
    };
    let joined = array::evaluate(&call)[0].result.clone()?;
    Mat::present(site.1, "mv", &joined).map(Value::from)
}
