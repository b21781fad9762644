//! Reads the kinds of file that have no grammar, to name their parts and to compare the values of data.

mod document;
mod json;
mod keys;
mod markdown;
mod notebook;
mod sql;
mod terraform;
#[cfg(test)]
mod tests;
mod toml;
mod yaml;

pub(crate) use document::{Document, Token};
pub use notebook::notebook_line;

use self::document::Unread;
use crate::base::limits;
use crate::change::diff::ChangedFile;
use crate::lang::syntax::Outline;
use crate::{RepoPath, Side};

/// A file of more SQL statements than this is a dump, and is not divided.
const MOST_STATEMENTS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    /// `lenient` if the file's readers are known to allow a trailing comma.
    Json {
        lenient: bool,
    },
    Yaml,
    Toml,
    Markdown,
    Notebook,
    Terraform,
    Sql,
}

impl Format {
    fn of(path: &RepoPath) -> Option<Self> {
        let name = path.lower_name();
        Some(match name.rsplit_once('.')?.1 {
            "json" => Self::Json { lenient: name.starts_with("tsconfig") || name.starts_with("jsconfig") },
            "jsonc" => Self::Json { lenient: true },
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "ipynb" => Self::Notebook,
            "tf" | "tfvars" | "tofu" | "hcl" => Self::Terraform,
            "sql" => Self::Sql,
            _ => return None,
        })
    }
}

/// Both sides of a file in one of these formats.
#[derive(Default)]
pub(crate) struct Read {
    pub outlines: [Outline; 2],
    /// Only JSON, YAML and TOML have them, on each side that the file has.
    pub documents: [Option<Document>; 2],
}

/// Reads a file, or says why it cannot be read. `None` if it is in none of these formats.
pub(crate) fn read(file: &ChangedFile) -> Option<Result<Read, String>> {
    let format =
        Format::of(&file.path).filter(|&own| file.old_path().is_none_or(|old| Format::of(old) == Some(own)))?;
    Some(read_as(format, file))
}

fn read_as(format: Format, file: &ChangedFile) -> Result<Read, String> {
    let mut read = Read::default();
    for (side, text) in Side::BOTH.into_iter().filter_map(|side| Some((side, file.text(side)?))) {
        let source = text.as_str();
        if source.len() > limits::PARSED_BYTES {
            return Err(format!("it is larger than {} MiB", limits::PARSED_BYTES >> 20));
        }
        let (name, document) = match format {
            Format::Json { lenient } => ("JSON", json::read(source, lenient)),
            Format::Yaml => ("YAML", yaml::read(source)),
            Format::Toml => ("TOML", toml::read(source)),
            Format::Notebook => ("JSON", json::read(source, false)),
            Format::Markdown | Format::Terraform | Format::Sql => {
                read.outlines[side as usize] = match format {
                    Format::Terraform => terraform::outline(text),
                    Format::Sql => sql::outline(text),
                    _ => markdown::outline(text),
                };
                continue;
            }
        };
        let version = if side == Side::Base { "base" } else { "head" };
        let why = |unread| match unread {
            Unread::Broken(at) => format!("the {version} does not parse as {name}, from line {}", text.row_of(at) + 1),
            Unread::TooDeep(limit) => format!("the {version} nests past the limit of {limit} levels for {name}"),
        };
        read.documents[side as usize] = Some(document.map_err(why)?);
    }
    match format {
        Format::Json { .. } | Format::Yaml | Format::Toml => read.outlines = keys::outlines(file, &read.documents),
        Format::Notebook => read = Read { outlines: notebook::outlines(file), ..Read::default() },
        Format::Sql if read.outlines.iter().any(|outline| outline.items.len() > MOST_STATEMENTS) => {
            read.outlines.iter_mut().for_each(|outline| outline.items.clear());
        }
        _ => {}
    }
    Ok(read)
}

/// The value of a settings file in JSON, which may have comments and trailing commas.
pub(crate) fn settings(source: &str) -> Option<serde_json::Value> {
    let document = json::read(source, true).ok()?;
    let mut plain = source.as_bytes().to_vec();
    document.comments.iter().for_each(|comment| plain[comment.clone()].fill(b' '));
    for at in memchr::memchr_iter(b',', source.as_bytes()) {
        if matches!(plain[at + 1..].trim_ascii_start().first(), Some(b'}' | b']')) {
            plain[at] = b' ';
        }
    }
    serde_json::from_slice(&plain).ok()
}
