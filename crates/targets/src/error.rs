//! Why a target gave no result.

/// Why a target gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] rutile_schemes::Error),
    #[error(transparent)]
    UnknownName(#[from] rutile_text::UnknownName),
    #[error(transparent)]
    Override(#[from] rutile_isa::OverrideError),
    #[error("{target} does not offer {what}; it offers {offers}")]
    NotOffered {
        target: &'static str,
        what: String,
        offers: String,
    },
    #[error(
        "{target} needs {tool}, which is missing; `{command}` in a checkout provides it, and RUTILE_TOOLS names another checkout's .tools"
    )]
    MissingTool {
        target: &'static str,
        tool: String,
        command: &'static str,
    },
    #[error("`{option}` changes nothing: {why}")]
    IdleOption { option: String, why: String },
    /// The firmware does not build, or lacks part of its interface.
    #[error("{0}")]
    Firmware(String),
    /// The machine stopped on an error, or its program did something that it never should.
    #[error("{0}")]
    Fault(String),
    #[error("signing gave up: no attempt was accepted within the cap")]
    AttemptsExhausted,
    #[error("the hash engine reported an error or did not answer")]
    HashEngine,
}

impl Error {
    /// Names the run in a failure, so that it can be repeated.
    pub fn in_run(self, run: &str) -> Self {
        match self.is_failure() {
            true => Self::Fault(format!("{run}: {self}")),
            false => self,
        }
    }

    /// Whether the target ran and failed, as opposed to being unable to start.
    pub fn is_failure(&self) -> bool {
        matches!(
            self,
            Error::Fault(_) | Error::AttemptsExhausted | Error::HashEngine
        )
    }
}
