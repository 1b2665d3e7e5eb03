//! The assembler, tested through its public interface.

mod vectors;
