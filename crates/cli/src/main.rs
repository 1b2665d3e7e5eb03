//! ML-DSA for roots of trust and other small hardware.

fn main() {}
