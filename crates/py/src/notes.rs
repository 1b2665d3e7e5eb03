//! The notes of a request, kept for Python.

use std::sync::Mutex;

use pyo3::prelude::*;
use rutile_text::{Listener, Note};

use crate::errors::from_request;

/// Whether a note is a warning of the assembler, and its text.
pub type NoteFields = (bool, String);

#[derive(Default)]
pub struct Notes(Mutex<Vec<NoteFields>>);

impl Listener for Notes {
    fn note(&self, note: Note) {
        let fields = match note {
            Note::Diagnostic(text) => (true, text),
            other => (false, other.to_string()),
        };
        self.0.lock().expect("no holder panics").push(fields);
    }
}

impl Notes {
    /// Runs a request without the GIL, and gives its result and its notes.
    pub fn of<T: Send>(
        py: Python,
        request: impl FnOnce(&Self) -> anyhow::Result<T> + Send,
    ) -> PyResult<(T, Vec<NoteFields>)> {
        let notes = Self::default();
        let result = py.detach(|| request(&notes)).map_err(from_request)?;
        Ok((result, notes.0.into_inner().expect("no holder panics")))
    }
}
