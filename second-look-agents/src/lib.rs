//! Drives coding-agent CLIs and model APIs through Second Look's gate.
