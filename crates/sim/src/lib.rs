//! A cycle-exact OTBN simulator.
