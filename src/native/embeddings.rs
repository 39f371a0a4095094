//! The optional pass that shows each picture to a pretrained model. See `wheel/batchlens/embeddings.py`.

use super::engine::Engine;
use super::source::Opener;
use super::system::{name_of, path_of};
use super::worker::{self, Watch};
use batchlens::embedding::{CONFIG_FILE, Model, WEIGHTS_FILE};
use batchlens::session::{Failure, Phase, Result};
use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

pub struct Embedder {
    model: Model,
    /// Takes a picture's pixels and its side, and gives its embedding.
    run: Py<PyAny>,
}

const MODULE: &str = "batchlens.embeddings";

/// `refusal` words an exception of the library's.
fn in_python<T>(
    refusal: impl FnOnce(String) -> String,
    work: impl FnOnce(Python) -> PyResult<T>,
) -> Result<T> {
    let failure = |py: Python, error: PyErr| {
        let why = error.value(py).to_string();
        Failure::Input(match error.is_instance_of::<PyImportError>(py) {
            true => format!("{why}. Embeddings need: pip install \"batchlens[embeddings]\""),
            false => refusal(why),
        })
    };
    Python::try_attach(|py| work(py).map_err(|error| failure(py, error))).unwrap_or(Err(Failure::Interrupted))
}

fn cannot_run(why: String) -> String {
    format!("The model cannot be run. Its weights may not fit its config. {why}")
}

fn folder_of(name: &str) -> Result<PathBuf> {
    let Some(repository) = name.strip_prefix("hf:") else { return Ok(path_of(name)) };
    in_python(
        |why| format!("{name} could not be fetched ({why})."),
        |py| py.import(MODULE)?.call_method1("fetch", (repository, [CONFIG_FILE, WEIGHTS_FILE]))?.extract(),
    )
}

impl Embedder {
    /// `name` is a folder, or `hf:OWNER/NAME`.
    pub fn start(name: &str) -> Result<Self> {
        let folder = folder_of(name)?;
        let read = |file: &str| {
            std::fs::read(folder.join(file)).map_err(|error| {
                Failure::cannot("read the model's", &name_of(folder.join(file)), &super::system::code(error))
            })
        };
        let (config, weights) = (read(CONFIG_FILE)?, read(WEIGHTS_FILE)?);
        let model = Model::read(&config, &weights, weights.len() as u64)?;
        let run = in_python(cannot_run, |py| {
            let args = (PyBytes::new(py, &model.onnx), WEIGHTS_FILE, PyBytes::new(py, &weights));
            Ok(py.import(MODULE)?.call_method1("start", args)?.unbind())
        })?;
        Ok(Embedder { model, run })
    }

    pub fn embed_all(&self, engine: &mut Engine, watch: &Watch) -> Result<()> {
        if engine.source.paths.is_empty() {
            return Err("Saved facts hold no pictures, so there is nothing to embed.".into());
        }
        let paths = engine.session.audit.begin_embeddings(&self.model.name)?;
        watch.begin(Phase::Embeddings, paths.len());
        let (framing, mut opener) = (&self.model.framing, Opener::default());
        for path in paths {
            watch.check()?;
            let bytes = engine.place(&path).and_then(|place| opener.read(&place).ok());
            if let Some(pixels) = bytes.and_then(|bytes| worker::guarded(|| framing.input(&bytes)).ok()?) {
                let vector: Vec<f32> = in_python(cannot_run, |py| {
                    self.run.bind(py).call1((PyBytes::new(py, &pixels), framing.side))?.extract()
                })?;
                engine.session.audit.add_embedding(&path, &vector);
            }
            watch.advance(1);
        }
        engine.session.audit.finish_embeddings();
        Ok(())
    }
}
