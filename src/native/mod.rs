//! The root of `batchlens-native`: the core with threads and a file system, as the Python module `batchlens._core`.
#![cfg(not(target_arch = "wasm32"))]

mod archives;
mod audit;
mod check;
mod decoders;
mod decoding_process;
mod disk;
mod embeddings;
mod engine;
mod host;
mod lanes;
mod listing;
mod parquet;
mod source;
mod system;
#[path = "../unpacking.rs"]
mod unpacking;
mod worker;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    worker::keep_panics_quiet();
    decoders::lend();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("InputError", module.py().get_type::<worker::InputError>())?;
    module.add_function(wrap_pyfunction!(host::main, module)?)?;
    module.add_function(wrap_pyfunction!(decoding_process::serve_decoders, module)?)?;
    module.add_class::<check::Check>()?;
    module.add_class::<audit::Audit>()
}
