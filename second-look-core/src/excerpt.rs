//! A part's lines with their context, for showing.
