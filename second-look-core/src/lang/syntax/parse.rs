//! Runs a grammar over a text, within limits.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point, Tree};

use super::{Language, component};
use crate::base::limits;
use crate::base::text::Text;
use crate::change::diff::Hunk;
use crate::{Cancel, Side};

/// The parser reports after each hundred steps. Ordinary code takes under two steps a byte; error
/// recovery on hostile input can take thousands.
const REPORTS_PER_KIB: usize = 100;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The syntax tree of `source`, which may hold errors, or the reason why there is none. That of a component holds
/// only its scripts, at their own rows and bytes.
pub(crate) fn parse(language: &Language, source: &str, cancel: &Cancel) -> Result<Tree, String> {
    let scripts = language.component.map(|_| component::scripts(source));
    parse_within(None, language, source, scripts.as_deref(), cancel)
}

/// The tree of `head`, made by reusing the nodes of `base`'s tree that lie outside the hunks. `None`
/// if either has an error, or the edit is too large to gain by it.
pub(crate) fn reparse(
    language: &Language,
    (tree, base): (&Tree, &Text),
    hunks: &[Hunk],
    head: &Text,
    cancel: &Cancel,
) -> Option<Tree> {
    let point = |text: &Text, row: u32| {
        let at = text.start_of(row);
        match text.as_str()[..at].ends_with('\n') || at == 0 {
            true => Point::new(row as usize, 0),
            false => Point::new(row as usize - 1, at - text.start_of(row - 1)),
        }
    };
    let kept = |text: &Text, side: Side| {
        text.as_str().len() - hunks.iter().map(|hunk| text.rows(hunk.rows(side)).len()).sum::<usize>()
    };
    // Error recovery depends on the old tree, and many edits cost more than they save.
    let is_small = hunks.len() <= 64 && kept(head, Side::Head) * 2 > head.as_str().len();
    // A formatting proof needs a fresh tree anyway.
    let only_spacing = |hunk: &Hunk| {
        let [old, new] = [base.rows(hunk.base.clone()), head.rows(hunk.head.clone())]
            .map(|rows| rows.bytes().filter(|byte| !byte.is_ascii_whitespace()));
        old.eq(new)
    };
    if tree.root_node().has_error()
        || language.component.is_some()
        || !is_small
        || hunks.iter().any(only_spacing)
        || kept(base, Side::Base) != kept(head, Side::Head)
    {
        return None;
    }
    let mut old = tree.clone();
    // From the top down, so what stands before each edit is already the head's.
    for hunk in hunks {
        let (start_byte, start_position) = (head.start_of(hunk.head.start), point(head, hunk.head.start));
        let (from, to) = (point(base, hunk.base.start), point(base, hunk.base.end));
        old.edit(&InputEdit {
            start_byte,
            old_end_byte: start_byte + base.rows(hunk.base.clone()).len(),
            new_end_byte: head.start_of(hunk.head.end),
            start_position,
            old_end_position: Point::new(start_position.row + to.row - from.row, to.column),
            new_end_position: point(head, hunk.head.end),
        });
    }
    parse_within(Some(&old), language, head.as_str(), None, cancel).ok().filter(|tree| !tree.root_node().has_error())
}

/// If there are `stretches`, the grammar is shown only those.
pub(super) fn parse_within(
    old: Option<&Tree>,
    language: &Language,
    source: &str,
    stretches: Option<&[Range<usize>]>,
    cancel: &Cancel,
) -> Result<Tree, String> {
    if source.len() > limits::PARSED_BYTES {
        return Err(format!("it is larger than {} MiB", limits::PARSED_BYTES >> 20));
    }
    let source = respelled(language, source);
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&(language.grammar)()).map_err(|error| format!("its grammar did not load: {error}"))?;
        let ranges = stretches.map(|stretches| ranges(&source, stretches)).unwrap_or_default();
        parser
            .set_included_ranges(&ranges)
            .map_err(|error| format!("its code cannot be told from the rest: {error}"))?;
        let mut reports_left = ((source.len() / 1024 + 10) * REPORTS_PER_KIB).min(limits::PARSE_STEPS / 100);
        let mut on_report = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 || cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut on_report);
        let tree = parser.parse_with_options(&mut |at, _| source.get(at..).unwrap_or_default(), old, Some(options));
        parser.reset();
        tree.ok_or_else(|| "parsing it takes more steps than the limit allows".to_owned())
    })
}

/// The stretches, which are in order, with their rows and columns. No range at all would mean the whole text.
fn ranges(source: &[u8], stretches: &[Range<usize>]) -> Vec<tree_sitter::Range> {
    let (mut done, mut row, mut line) = (0, 0, 0);
    let mut point = |at: usize| {
        for end in memchr::memchr_iter(b'\n', &source[done..at]) {
            (row, line) = (row + 1, done + end + 1);
        }
        done = at;
        Point::new(row, at - line)
    };
    let range = |Range { start, end }| tree_sitter::Range {
        start_byte: start,
        end_byte: end,
        start_point: point(start),
        end_point: point(end),
    };
    stretches.iter().cloned().chain(stretches.is_empty().then_some(0..0)).map(range).collect()
}

/// `source` as the grammar is shown it: a name that it would take for a keyword ends in a capital.
/// No byte moves, and all else reads the text as it was written.
fn respelled<'a>(language: &Language, source: &'a str) -> Cow<'a, [u8]> {
    let mut bytes = Cow::Borrowed(source.as_bytes());
    if let Some((word, is_name)) = language.misread {
        let ends = memchr::memmem::find_iter(source.as_bytes(), word).map(|start| start + word.len());
        ends.filter(|&end| is_name(&source[end..])).for_each(|end| bytes.to_mut()[end - 1].make_ascii_uppercase());
    }
    bytes
}

/// The row of the first syntax error, if there is one.
pub(crate) fn first_error_row(tree: &Tree) -> Option<u32> {
    let mut node = Some(tree.root_node()).filter(|root| root.has_error())?;
    let mut cursor = node.walk();
    while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
        node = child;
    }
    Some(node.start_position().row as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::syntax::language_of;

    /// Every node's kind and place.
    fn nodes(tree: &Tree) -> Vec<(u16, tree_sitter::Range)> {
        let mut cursor = tree.walk();
        let node = |index| {
            cursor.goto_descendant(index);
            (cursor.node().kind_id(), cursor.node().range())
        };
        (0..tree.root_node().descendant_count()).map(node).collect()
    }

    #[test]
    fn names_that_look_like_keywords_parse() {
        let csharp = "class A { async Task F(bool async) { var a = async ? await G(async: true) : G(async, 1); } }";
        for (path, source) in [
            ("a.cs", csharp),
            ("a.rs", "fn f(a: &str) { is(a, str![[r#\"x\"#]]); }"),
            ("a.jsx", "class A { f() { return <p class=\"a\">x</p> } }"),
        ] {
            let tree = parse(language_of(&path.into(), "").unwrap(), source, &Cancel::new()).unwrap();
            assert_eq!(first_error_row(&tree), None, "{path}");
        }
    }

    #[test]
    fn a_tree_too_large_to_hold_is_given_up() {
        let (language, source) = (language_of(&"a.js".into(), "").unwrap(), "f(a,b);\n".repeat(520_000));
        assert!(parse(language, &source, &Cancel::new()).unwrap_err().contains("more steps"));
    }

    #[test]
    fn an_edited_tree_equals_a_fresh_one() {
        let samples = [
            ("a.py", ["def f(é):\n    a = 1\n", "if a:\n    go()\n", "x = [\n  1]\r\n", "# note\n", "    b = 2\n"]),
            ("a.js", ["function f(é) {\n  a = 1\n}\n", "go()\n", "x = `a\n`;\r\n", "// note\n", "(b)\n"]),
        ];
        let (mut random, mut compared) = (fastrand::Rng::with_seed(7), 0);
        for (path, pieces) in samples.iter().cycle().take(600) {
            let (language, cancel) = (language_of(&(*path).into(), "").unwrap(), Cancel::new());
            let mut source: Vec<&str> = (0..12).map(|_| pieces[random.usize(..4)]).collect();
            let base = Text::from(source.concat());
            source[random.usize(..12)] = pieces[random.usize(..5)];
            source.insert(random.usize(..=12), pieces[random.usize(..5)]);
            let head = Text::from(source.concat().trim_end_matches(if random.bool() { '\n' } else { '?' }).to_owned());
            let hunks = crate::change::diff::hunks(base.as_str().as_bytes(), head.as_str().as_bytes());
            let tree = parse(language, base.as_str(), &cancel).unwrap();
            if let Some(edited) = reparse(language, (&tree, &base), &hunks, &head, &cancel) {
                assert_eq!(nodes(&edited), nodes(&parse(language, head.as_str(), &cancel).unwrap()), "{head:?}");
                compared += 1;
            }
        }
        assert!(compared > 200, "only {compared} trees were compared");
    }
}
