//! The machines that run ML-DSA, behind one interface.
