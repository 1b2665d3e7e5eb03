//! The bounds that stop runaway input. Each is far beyond what fits an OTBN's memories.

/// The size of one source file.
pub const FILE_BYTES: usize = 8 << 20;
/// How deep macro calls, includes and repeats may nest, together.
pub const NESTING: usize = 200;
/// The statements and repetitions run. A long statement counts once for each
/// [`BYTES_PER_STATEMENT`].
pub const STATEMENTS: usize = 2_000_000;
/// See [`STATEMENTS`].
pub const BYTES_PER_STATEMENT: usize = 32;
/// The macro calls made.
pub const MACRO_CALLS: usize = 250_000;
/// The length of a statement after macro arguments are put in.
pub const EXPANDED_BYTES: usize = 64 << 10;
/// The code and data emitted, before unused sections are dropped.
pub const OUTPUT_BYTES: usize = 1 << 20;
/// The symbols, sections, assertions and other things that are kept until link time, of each kind.
pub const RECORDS: usize = 100_000;
/// How deep parentheses and prefix operators may nest.
pub const EXPRESSION_NESTING: usize = 100;
/// The terms in one expression.
pub const EXPRESSION_TERMS: usize = 500;
/// How deep evaluation may go, through `.def` calls and symbols defined by other symbols.
pub const EVALUATION_DEPTH: usize = 1000;
/// The operations evaluated in all expressions.
pub const EVALUATION_STEPS: usize = 20_000_000;
/// The errors reported, and likewise the warnings.
pub const MESSAGES: usize = 20;
/// How often lengthening some branches may push others out of range.
pub const BRANCH_ROUNDS: usize = 16;
/// The parameters of one macro.
pub const PARAMETERS: usize = 100;
