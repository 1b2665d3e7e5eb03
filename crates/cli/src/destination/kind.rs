//! What a file in the way holds.

use std::path::Path;

use anyhow::Result;
use rutile_bench::database::Database;
use rutile_schemes::keys::{holds_private_key, starts_as_pem};
use rutile_schemes::spelling;
use zeroize::Zeroizing;

use crate::files::read_start;

/// What a file holds. A precious kind gives way only to its like, so a slip in `--out` loses nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Its owner alone may read it, from the first byte on.
    PrivateKey,
    Source,
    Results,
    /// Any other SQLite file, such as the results of a later version.
    Database,
    Ordinary,
}

impl Kind {
    /// That of the file at `path`, whose links lead to `place`.
    pub(super) fn at(path: &Path, place: &Path) -> Result<Self> {
        if !path.is_file() {
            return Ok(Kind::Ordinary);
        }
        let start = Zeroizing::new(read_start(path, spelling::FILE_MEBIBYTES << 20)?);
        let text = rutile_text::decode_secret(&start);
        let may_be_source = !text.is_empty() && !text.contains('\0') && !starts_as_pem(&text);
        Ok(if Database::is_at(path) {
            Kind::Results
        } else if start.starts_with(b"SQLite format 3\0") {
            Kind::Database
        } else if may_be_source && (is_named_as_source(path) || is_named_as_source(place)) {
            Kind::Source
        } else if holds_private_key(&start) {
            Kind::PrivateKey
        } else {
            Kind::Ordinary
        })
    }

    /// Why such a file must stay, if it must.
    pub(super) fn precious(self) -> Option<&'static str> {
        match self {
            Kind::PrivateKey => Some("holds a private key"),
            Kind::Source => Some("is a source"),
            Kind::Results => Some("holds results"),
            Kind::Database => Some("is a database"),
            Kind::Ordinary => None,
        }
    }
}

/// Whether a path ends in `.s`.
pub fn is_named_as_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("s"))
}
