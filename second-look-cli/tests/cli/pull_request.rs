//! Pull requests, against the GitHub stand-in.
