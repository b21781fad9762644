//! The C ABI of Second Look.
