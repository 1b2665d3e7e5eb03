//! Instruction tables and machine descriptions for OTBN and its variants.
