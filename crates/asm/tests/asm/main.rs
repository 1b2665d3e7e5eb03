//! The assembler, tested through its public interface.

mod annotations;
mod diagnostics;
mod directives;
mod expressions;
mod files;
mod forks;
mod limits;
mod linking;
mod loops;
mod macros;
mod round_trip;
mod support;
mod vectors;
