//! The gate, seen from the model's side.
