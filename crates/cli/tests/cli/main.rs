//! The `rutile` executable, as its users meet it.

#[allow(dead_code, reason = "each module uses a part of it")]
mod support;
mod usage;
