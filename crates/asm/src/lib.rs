//! A macro assembler and linker for OTBN.
