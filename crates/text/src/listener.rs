//! What a request has to say while it runs, besides its result.

use std::fmt;

/// A message for the user. It displays as the command prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// Something that is good to know.
    Remark(String),
    /// Something that may be a mistake.
    Warning(String),
    /// A warning of the assembler, with its own heading and source lines.
    Diagnostic(String),
    /// Why the answer is no.
    Failure(String),
    /// A sentence on what follows from the result or from the note before it.
    Hint(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::Remark(text) => write!(f, "note: {text}"),
            Note::Warning(text) => write!(f, "warning: {text}"),
            Note::Diagnostic(text) => writeln!(f, "{text}"),
            Note::Failure(text) => write!(f, "error: {text}"),
            Note::Hint(text) => f.write_str(text),
        }
    }
}

/// Counts pieces of work as they finish. Dropping it ends the count.
pub type Progress = Box<dyn Fn(u64) + Sync>;

/// Who is told of a request's notes and progress. Notes come at once, so an error loses none.
pub trait Listener: Sync {
    /// Takes a note.
    fn note(&self, note: Note);

    /// Starts a count of `total` pieces of work.
    fn progress(&self, _what: &str, _total: u64) -> Progress {
        Box::new(|_| {})
    }
}
