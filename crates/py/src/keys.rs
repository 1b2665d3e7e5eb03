//! Keys and messages, and what the host does with them without a target.

use std::ffi::CString;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rutile_schemes::keys::{Format, PublicKey};
use rutile_schemes::message::{Framing, tr_of_public_key};
use rutile_schemes::{Message, ParamSet, Params, PreHash};
use rutile_text::counted;

use crate::errors::{WeakHashWarning, unusable};

#[pyfunction]
pub fn public_key(key: &[u8], params: Option<&str>, format: &str) -> PyResult<Vec<u8>> {
    let format = match &*format.to_ascii_lowercase() {
        "pem" => Format::Pem,
        "der" => Format::Der,
        "raw" => Format::Raw,
        _ => {
            return Err(unusable(format!(
                "unknown format `{format}`; choose from pem, der, raw"
            )));
        }
    };
    public_of_either(key, params)?
        .encode(format)
        .map_err(unusable)
}

#[pyfunction]
pub fn mu(py: Python, key: &[u8], params: Option<&str>, signable: Signable) -> PyResult<Vec<u8>> {
    let key = public_of_either(key, params)?;
    let params = key.params().mldsa().map_err(unusable)?;
    let message = signable.message(params)?;
    signable.warn_if_weak(py, params)?;
    Ok(py.detach(|| message.mu(&tr_of_public_key(params, key.bytes())).to_vec()))
}

fn public_of_either(key: &[u8], params: Option<&str>) -> PyResult<PublicKey> {
    let named = named_set(params)?;
    let likely = named.map_or(Params::ML_DSA.map(ParamSet::from).into(), |named| {
        vec![named]
    });
    let key = PublicKey::of_either(key, &likely).map_err(unusable)?;
    agreed(named, key.params())?;
    Ok(key)
}

pub fn named_set(params: Option<&str>) -> PyResult<Option<ParamSet>> {
    let named = params.map(Params::named).transpose().map_err(unusable)?;
    Ok(named.map(ParamSet::from))
}

/// A message with its context and pre-hash, or else mu.
#[derive(FromPyObject)]
pub enum Signable<'py> {
    Framed(Bound<'py, PyBytes>, Vec<u8>, Option<String>),
    Mu(Vec<u8>),
}

impl Signable<'_> {
    pub fn message(&self, params: &'static Params) -> PyResult<Message> {
        match self {
            Signable::Framed(text, context, _) => {
                let prehash = self.prehash()?;
                Message::new(params, Framing { context, prehash }, text.as_bytes())
                    .map_err(unusable)
            }
            Signable::Mu(mu) => Ok(Message::Mu(sized("mu", mu)?)),
        }
    }

    /// Warns if the pre-hash is the weakest link, at the line that called the Python side.
    pub fn warn_if_weak(&self, py: Python, params: &Params) -> PyResult<()> {
        let Some(warning) = self.prehash()?.and_then(|hash| hash.weakens(params)) else {
            return Ok(());
        };
        PyErr::warn(
            py,
            &py.get_type::<WeakHashWarning>(),
            &CString::new(warning)?,
            2,
        )
    }

    fn prehash(&self) -> PyResult<Option<PreHash>> {
        match self {
            Signable::Framed(_, _, Some(name)) => name.parse().map(Some).map_err(unusable),
            _ => Ok(None),
        }
    }
}

pub fn sized<const LENGTH: usize>(what: &str, bytes: &[u8]) -> PyResult<[u8; LENGTH]> {
    let wrong = |_| {
        unusable(format!(
            "{what} has {}, but needs {LENGTH}",
            counted(bytes.len() as u64, "byte")
        ))
    };
    bytes.try_into().map_err(wrong)
}

/// The parameters of a key for signatures, unless another set was named.
pub fn agreed(named: Option<ParamSet>, actual: ParamSet) -> PyResult<&'static Params> {
    match named {
        Some(named) if named != actual => {
            Err(unusable(format!("the key is for {actual}, not {named}")))
        }
        _ => actual.mldsa().map_err(unusable),
    }
}
