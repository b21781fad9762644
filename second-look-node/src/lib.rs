//! The Node addon of Second Look.
