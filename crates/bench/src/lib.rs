//! Vector runs and benchmark campaigns over any target.
