//! Walks a syntax tree, and asks its language which nodes are entities.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::site::{Found, Site};
use super::{Item, Language, Outline, shortened};
use crate::EntityKind;
use crate::base::limits;
use crate::base::text::Text;

/// Names are cut to this many characters, since a test's title can be a paragraph.
const NAME_CHARS: usize = 80;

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
            let descend = node.is_named() && walk.visit(node, &touched);
            if descend && walk.ancestors.len() >= limits::SYNTAX_DEPTH {
                walk.outline.too_deep.get_or_insert(node.start_position().row as u32);
            } else if descend && cursor.goto_first_child() {
                walk.ancestors.push(node);
                walk.leads.push(lead);
                continue;
            }
            loop {
                walk.owners.pop_if(|owner| owner.depth == walk.ancestors.len());
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return walk.finish();
                }
                walk.ancestors.pop();
                walk.leads.pop();
            }
        }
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

/// An entity that the walk is inside.
struct Open {
    /// Of its node.
    depth: usize,
    index: usize,
    section: Option<bool>,
}

struct Walk<'a, 't> {
    language: &'a Language,
    text: &'t Text,
    exported: foldhash::HashSet<&'t str>,
    outline: Outline,
    ancestors: Vec<Node<'t>>,
    /// What stood before each ancestor.
    leads: Vec<Option<Lead>>,
    owners: Vec<Open>,
    lead: Option<Lead>,
}

impl<'t> Walk<'_, 't> {
    fn finish(self) -> Outline {
        let mut outline = self.outline;
        for index in (self.language.private_elsewhere)(&outline, self.text) {
            let end = outline.items[index].bytes.end;
            let with_members = outline.items[index..].iter_mut().take_while(|item| item.bytes.start < end);
            with_members.filter(|item| item.kind != EntityKind::Route).for_each(|item| item.public = false);
        }
        if self.language.component.is_some() {
            super::component::add_sections(&mut outline, self.text);
        }
        outline
    }

    /// Records what `node` is, and says whether to look inside it.
    fn visit(&mut self, node: Node<'t>, touched: &impl Fn(Range<u32>) -> bool) -> bool {
        let kind = node.kind();
        let source = self.text.as_str();
        if kind.ends_with("comment") || self.language.attributes.contains(&kind) {
            self.note_lead(node, !kind.ends_with("comment"));
            return false;
        }
        if kind.ends_with("string") || kind.ends_with("string_literal") || kind == "heredoc_body" {
            let inside = node.start_position().row as u32 + 1..node.end_position().row as u32;
            if inside.start <= inside.end && self.outline.strings.last().is_none_or(|outer| outer.end <= inside.start) {
                self.outline.strings.push(inside);
            }
        }
        if let Some(owner) = self.owners.last_mut().filter(|owner| self.outline.items[owner.index].is_container()) {
            owner.section = (self.language.section)(node, source).or(owner.section);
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
            section: self.owners.last().and_then(|owner| owner.section),
            owner: self.owners.last().map(|owner| &self.outline.items[owner.index]),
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
        self.owners.push(Open { depth: self.ancestors.len(), index: self.outline.items.len(), section: None });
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
        let parent = self.owners.last().map(|owner| owner.index);
        let owner = parent.map(|index| &self.outline.items[index]);
        let owner_depth = self.owners.last().map_or(0, |owner| owner.depth + 1);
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

        let name = shortened(&found.name, NAME_CHARS);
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
