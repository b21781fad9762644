//! Finds the scripts of a Vue or Svelte component. The grammar is shown only those.

use std::ops::Range;

use super::{Item, Outline};
use crate::EntityKind;
use crate::base::text::Text;

/// A `<script>` or `<style>` of the component itself, and not one in its template.
struct Block<'a> {
    name: &'static str,
    /// What stands between its name and the end of its opening tag.
    attributes: &'a str,
    /// With its tags.
    outer: Range<usize>,
    inner: Range<usize>,
}

impl Block<'_> {
    fn attribute(&self, name: &str) -> Option<&str> {
        let mut written = self.attributes.split_whitespace().filter_map(|word| word.split_once('='));
        written.find(|(own, _)| *own == name).map(|(_, value)| value.trim_matches(['"', '\'']))
    }

    fn is_code(&self) -> bool {
        self.name == "script"
            && self
                .attribute("lang")
                .is_none_or(|it| ["js", "jsx", "javascript", "ts", "tsx", "typescript"].contains(&it))
            && self.attribute("type").is_none_or(|it| ["module", "text/javascript", "text/typescript"].contains(&it))
    }
}

/// Those that start a line, or follow another with nothing between.
fn blocks(source: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut at) = (Vec::<Block<'_>>::new(), 0);
    while let Some(start) = source[at..].find('<').map(|found| at + found) {
        let rest = &source[start + 1..];
        at = start + 1;
        if rest.starts_with("!--") {
            at = rest.find("-->").map_or(source.len(), |end| at + end);
            continue;
        }
        let opens = |name: &&str| {
            rest.strip_prefix(name).is_some_and(|after| after.starts_with(|c: char| c == '>' || c.is_whitespace()))
        };
        let Some(name) = ["script", "style"].into_iter().find(opens) else { continue };
        let from = at + name.len();
        let Some(tag_end) = tag_length(&source[from..]).map(|length| from + length) else { break };
        at = tag_end + 1;
        if source[..tag_end].ends_with('/') {
            continue;
        }
        let Some(end) = source[at..].find(&format!("</{name}")).map(|found| at + found) else { break };
        let inner = at..end;
        at = source[end..].find('>').map_or(source.len(), |found| end + found + 1);
        let before = &source[blocks.last().map_or(0, |last| last.outer.end)..start];
        if before.ends_with('\n') || before.trim_end().is_empty() {
            blocks.push(Block { name, attributes: &source[from..tag_end], outer: start..at, inner });
        }
    }
    blocks
}

/// Where the `>` is that ends a tag. One in quotes, as in `generic="T extends List<U>"`, does not.
fn tag_length(rest: &str) -> Option<usize> {
    let mut quote = None;
    rest.bytes().position(|byte| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        quote.is_none() && byte == b'>'
    })
}

/// The bytes of its JavaScript and TypeScript.
pub(super) fn scripts(source: &str) -> Vec<Range<usize>> {
    blocks(source).into_iter().filter(Block::is_code).map(|block| block.inner).collect()
}

#[cfg(feature = "typescript")]
pub(super) fn has_jsx(source: &str) -> bool {
    blocks(source).iter().any(|block| matches!(block.attribute("lang"), Some("jsx" | "tsx")))
}

/// Adds the template and the styles to the entities of the scripts.
pub(super) fn add_sections(outline: &mut Outline, text: &Text) {
    let (source, mut sections, mut at) = (text.as_str(), Vec::new(), 0);
    for block in blocks(source) {
        sections.push(("template", at..block.outer.start));
        at = block.outer.end;
        sections.extend((!block.is_code()).then_some((block.name, block.outer)));
    }
    sections.push(("template", at..source.len()));
    let section = |(name, bytes): (&str, Range<usize>)| {
        let written = &source[bytes.clone()];
        let bytes = bytes.end - written.trim_start().len()..bytes.start + written.trim_end().len();
        (!bytes.is_empty()).then(|| Item::named(name.to_owned(), EntityKind::Section, text, bytes))
    };
    let sections: Vec<Item> = sections.into_iter().filter_map(section).collect();
    let starts: Vec<usize> = outline.items.iter().map(|item| item.bytes.start).collect();
    let shifted = |index: usize| index + sections.partition_point(|section| section.bytes.start < starts[index]);
    outline.items.iter_mut().for_each(|item| item.parent = item.parent.map(shifted));
    outline.items.extend(sections);
    outline.items.sort_by_key(|item| item.bytes.start);
}
