//! Rust's errors as the exceptions of `rutile.errors`.

use std::fmt::Display;

use pyo3::prelude::*;

pyo3::import_exception!(rutile.errors, Error);
pyo3::import_exception!(rutile.errors, InputError);
pyo3::import_exception!(rutile.errors, AssemblyError);
pyo3::import_exception!(rutile.errors, Fault);
pyo3::import_exception!(rutile.errors, CycleLimit);
pyo3::import_exception!(rutile.errors, WeakHashWarning);

pub fn unusable(why: impl Display) -> PyErr {
    InputError::new_err(why.to_string())
}

pub fn from_request(error: anyhow::Error) -> PyErr {
    if let Some(diagnostics) = error.downcast_ref::<rutile_asm::Error>() {
        return AssemblyError::new_err(diagnostics.render(false));
    }
    match error.downcast_ref::<rutile_targets::Error>() {
        Some(cause) => from_target(cause.clone()),
        None => unusable(format_args!("{error:#}")),
    }
}

pub fn from_target(error: rutile_targets::Error) -> PyErr {
    match error {
        rutile_targets::Error::MissingTool { .. } => Error::new_err(error.to_string()),
        _ if error.is_failure() => Fault::new_err(error.to_string()),
        _ => unusable(error),
    }
}

pub fn from_bench(error: rutile_bench::Error) -> PyErr {
    match error {
        rutile_bench::Error::Target(error) => from_target(error),
        rutile_bench::Error::Unusable(_) => unusable(error),
        rutile_bench::Error::Failed { .. } => Fault::new_err(error.to_string()),
        _ => Error::new_err(error.to_string()),
    }
}
