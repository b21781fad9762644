//! The entities, imports and comments of one version of a file.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::Language;
use super::site::{Found, Site};
use crate::text::Text;
use crate::{EntityKind, limits};

/// Names are cut to this many characters, since a test's title can be a paragraph.
const NAME_CHARS: usize = 80;

/// What is kept of a syntax tree. The bodies of functions that the change does not touch are not
/// looked into, so what is inside them is absent here.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// In the order of their starts, so each follows its parent.
    pub items: Vec<Item>,
    /// The rows of each import.
    pub imports: Vec<Range<u32>>,
    /// The bytes of each comment and Python docstring, in order.
    pub comments: Vec<Range<usize>>,
}

/// An entity in one version of a file.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    /// Its own name, such as `total`.
    pub name: String,
    /// With its owners' names, such as `Cart.total`.
    pub qualified: String,
    pub kind: EntityKind,
    pub public: bool,
    /// Whether it is a test, or lies in code that exists only for tests.
    pub test: bool,
    /// The index of the innermost entity around it.
    pub parent: Option<usize>,
    /// Its rows, with the comments, decorators and attributes that lead it.
    pub rows: Range<u32>,
    /// Its bytes, with those too.
    pub bytes: Range<usize>,
    /// From its first decorator or attribute to where its body starts.
    pub declaration: Range<usize>,
}

impl Item {
    /// Whether the entities directly inside it are members, and not locals.
    pub fn is_container(&self) -> bool {
        matches!(
            self.kind,
            EntityKind::Class | EntityKind::Type | EntityKind::Module | EntityKind::Key | EntityKind::Section
        )
    }

    /// The identifier by which other code would refer to it, if it has one.
    pub fn identifier(&self) -> Option<&str> {
        if matches!(self.kind, EntityKind::Test | EntityKind::Route | EntityKind::Key | EntityKind::Section)
            || self.name.contains(' ')
        {
            return None;
        }
        let last = self.name.rsplit(['.', ':']).next()?;
        (!last.is_empty() && last.chars().all(|c| c.is_alphanumeric() || c == '_')).then_some(last)
    }
}

/// Comments and attributes that follow one another, and so may lead the next node.
#[derive(Clone, Copy)]
struct Lead {
    start: usize,
    end: usize,
    attributes_start: Option<usize>,
}

impl Lead {
    /// Whether it leads what starts at `at`. A blank line parts a comment from what follows, but not
    /// an attribute.
    fn reaches(&self, source: &str, at: usize) -> bool {
        let Some(gap) = source.get(self.end..at) else { return false };
        gap.bytes().all(|byte| byte.is_ascii_whitespace())
            && (self.attributes_start.is_some() || gap.matches('\n').count() < 2)
    }
}

impl Outline {
    /// Outlines `tree`. `touched` says whether the change comes near some rows.
    pub fn of(language: &Language, tree: &Tree, text: &Text, touched: impl Fn(Range<u32>) -> bool) -> Self {
        let exported = (language.exported_names)(tree.root_node(), text.as_str()).into_iter().collect();
        let mut walk = Walk {
            language,
            text,
            exported,
            outline: Self::default(),
            ancestors: Vec::new(),
            leads: Vec::new(),
            owners: Vec::new(),
            lead: None,
        };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            let lead = walk.lead;
            let descend = node.is_named() && walk.visit(node, &touched) && walk.ancestors.len() < limits::SYNTAX_DEPTH;
            if descend && cursor.goto_first_child() {
                walk.ancestors.push(node);
                walk.leads.push(lead);
                continue;
            }
            loop {
                walk.owners.pop_if(|(depth, _)| *depth == walk.ancestors.len());
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return walk.outline;
                }
                walk.ancestors.pop();
                walk.leads.pop();
            }
        }
    }

    /// The index of the innermost entity that holds `row`. Of two on one row, the later wins.
    pub fn item_at(&self, row: u32) -> Option<usize> {
        let last_started = self.items.partition_point(|item| item.rows.start <= row).checked_sub(1);
        std::iter::successors(last_started, |&index| self.items[index].parent)
            .find(|&index| self.items[index].rows.contains(&row))
    }

    /// An entity and those around it, innermost first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |&index| self.items[index].parent)
    }

    pub fn is_import(&self, row: u32) -> bool {
        let next = self.imports.partition_point(|rows| rows.end <= row);
        self.imports.get(next).is_some_and(|rows| rows.contains(&row))
    }

    /// The stretches of `bytes` that are not comments.
    pub fn code_in<'a>(&'a self, source: &'a str, bytes: Range<usize>) -> impl Iterator<Item = &'a str> {
        let first = self.comments.partition_point(|comment| comment.end <= bytes.start);
        let inside = self.comments[first..].iter().take_while(move |comment| comment.start < bytes.end).cloned();
        let mut at = bytes.start;
        inside
            .chain(std::iter::once(bytes.end..bytes.end))
            .filter_map(move |comment| source.get(std::mem::replace(&mut at, comment.end)..comment.start))
    }

    /// Whether a row holds anything but comments and white space.
    pub fn has_code(&self, text: &Text, row: u32) -> bool {
        self.code_in(text.as_str(), text.start_of(row)..text.start_of(row + 1)).any(|code| !code.trim().is_empty())
    }
}

struct Walk<'a, 't> {
    language: &'a Language,
    text: &'t Text,
    exported: foldhash::HashSet<&'t str>,
    outline: Outline,
    ancestors: Vec<Node<'t>>,
    /// What stood before each ancestor.
    leads: Vec<Option<Lead>>,
    /// The open entities, each with the depth of its node.
    owners: Vec<(usize, usize)>,
    lead: Option<Lead>,
}

impl<'t> Walk<'_, 't> {
    /// Records what `node` is, and says whether to look inside it.
    fn visit(&mut self, node: Node<'t>, touched: &impl Fn(Range<u32>) -> bool) -> bool {
        let kind = node.kind();
        let source = self.text.as_str();
        if kind.ends_with("comment") || self.language.attributes.contains(&kind) {
            self.note_lead(node, !kind.ends_with("comment"));
            return false;
        }
        if node.child_count() == 0 {
            return false;
        }
        let lead = self.lead.filter(|lead| lead.attributes_start.is_some() && lead.reaches(source, node.start_byte()));
        let site = Site {
            node,
            source,
            ancestors: &self.ancestors,
            exported: &self.exported,
            owner: self.owners.last().map(|&(_, index)| &self.outline.items[index]),
            attributes: lead.and_then(|lead| source.get(lead.attributes_start?..lead.end)).unwrap_or_default(),
        };
        if (self.language.is_docstring)(&site) {
            self.outline.comments.push(node.byte_range());
            return false;
        }
        if !site.is_local() && (self.language.is_import)(&site) {
            let start = lead.and_then(|lead| lead.attributes_start).unwrap_or(node.start_byte());
            self.outline.imports.push(self.rows(start..node.end_byte()));
            return false;
        }
        let Some(found) = (self.language.entity)(&site).filter(|found| is_sound(&site, found)) else { return true };
        let item = self.item(node, found);
        let descend = item.is_container() || touched(item.rows.clone());
        self.owners.push((self.ancestors.len(), self.outline.items.len()));
        self.outline.items.push(item);
        descend
    }

    fn note_lead(&mut self, node: Node<'_>, is_attribute: bool) {
        let source = self.text.as_str();
        let start = node.start_byte();
        let written = source.get(node.byte_range()).unwrap_or_default();
        let end = start + written.trim_end().len();
        if !is_attribute {
            self.outline.comments.push(start..end);
        }
        let attribute = is_attribute.then_some(start);
        let before = source.get(self.text.start_of(self.text.row_of(start))..start).unwrap_or_default();
        // A shebang, and a Rust comment that documents the module, lead nothing.
        let stands_alone = ["#!", "//!", "/*!"].iter().any(|marker| written.starts_with(marker));
        self.lead = match self.lead.filter(|lead| lead.reaches(source, start)) {
            _ if stands_alone => None,
            Some(lead) => Some(Lead { start: lead.start, end, attributes_start: lead.attributes_start.or(attribute) }),
            None => (is_attribute || before.trim_start().is_empty()).then_some(Lead {
                start,
                end,
                attributes_start: attribute,
            }),
        };
    }

    fn rows(&self, bytes: Range<usize>) -> Range<u32> {
        let written = self.text.as_str().get(bytes.clone()).unwrap_or_default();
        let last = bytes.start + written.trim_end().len().saturating_sub(1);
        self.text.row_of(bytes.start)..self.text.row_of(last) + 1
    }

    fn item(&self, node: Node<'t>, found: Found<'t>) -> Item {
        let parent = self.owners.last().map(|&(_, index)| index);
        let owner = parent.map(|index| &self.outline.items[index]);
        let owner_depth = self.owners.last().map_or(0, |&(depth, _)| depth + 1);
        let (mut outer, mut lead) = (node, self.lead);
        for (&wrapper, &before) in self.ancestors.iter().zip(&self.leads).skip(owner_depth).rev() {
            let wraps_one = || {
                wrapper
                    .named_children(&mut wrapper.walk())
                    .filter(|child| child.kind_id() == outer.kind_id())
                    .nth(1)
                    .is_none()
            };
            if !self.language.wrappers.contains(&wrapper.kind()) || !wraps_one() {
                break;
            }
            (outer, lead) = (wrapper, before);
        }
        let lead = lead.filter(|lead| lead.reaches(self.text.as_str(), outer.start_byte()));
        let previous_start = self.outline.items.last().map_or(0, |item| item.bytes.start);
        let start = lead.map_or(outer.start_byte(), |lead| lead.start).max(previous_start);
        let declaration_start = lead.and_then(|lead| lead.attributes_start).unwrap_or(outer.start_byte());

        let name = shortened(&found.name);
        let qualified = match owner {
            Some(owner) if name.contains([' ', '"']) || owner.name.contains([' ', '"']) && !owner.is_container() => {
                format!("{} > {name}", owner.qualified)
            }
            // The methods of `Display for Cart` belong to `Cart`.
            Some(owner) => format!(
                "{}{}{name}",
                owner.qualified.rsplit(" for ").next().unwrap_or_default(),
                self.language.separator
            ),
            None => name.clone(),
        };
        let test = found.for_tests || found.kind == EntityKind::Test || owner.is_some_and(|owner| owner.test);
        Item {
            name,
            qualified,
            kind: found.kind,
            public: found.public
                && !test
                && (found.kind == EntityKind::Route || owner.is_none_or(|owner| owner.public && owner.is_container())),
            test,
            parent,
            rows: self.rows(start..outer.end_byte()),
            bytes: start..outer.end_byte(),
            declaration: declaration_start..found.body.map_or(outer.end_byte(), |body| body.start_byte()),
        }
    }
}

/// An entity whose declaration holds a syntax error may not be one at all.
fn is_sound(site: &Site<'_, '_>, found: &Found<'_>) -> bool {
    let body_start = found.body.map_or(usize::MAX, |body| body.start_byte());
    let node = site.node;
    let broken = || {
        node.children(&mut node.walk())
            .any(|child| child.has_error() && child.end_byte() <= body_start && found.kind != EntityKind::Type)
    };
    !(found.name.trim().is_empty() || node.has_error() && broken())
}

fn shortened(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    match name.char_indices().nth(NAME_CHARS) {
        Some((at, _)) => format!("{}…", &name[..at]),
        None => name,
    }
}
