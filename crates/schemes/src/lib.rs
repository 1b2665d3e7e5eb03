//! Parameter sets, key formats and a plain reference model of ML-DSA.
