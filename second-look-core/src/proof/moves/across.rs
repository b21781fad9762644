//! Whether an entity means the same in another file.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::candidates::Candidate;
use super::entity::Placed;
use super::within::Order;
use crate::examined::Examined;
use crate::proof::code::{Binding, Code, EVERYWHERE, Family, Origin, Parsed, Usage};
use crate::role::Role;
use crate::text::words;
use crate::{EntityKind, Side};

/// Names that mean something else in each file, unless they follow a dot.
const OWN_NAMES: &[&str] = &["__name__", "__file__", "__doc__", "__package__", "__spec__", "__path__"];
/// Text that means something else in each file.
const OWN_FILE: &[&str] = &[
    "__module__",
    "__all__",
    "__getattr__(name",
    "globals()",
    "import.meta",
    "__filename",
    "module.exports",
    "export default",
    "self::",
    "super::",
    "(super)",
    "module_path!",
    "file!",
    "__FILE__",
    "#file",
    "fileprivate",
];
/// Text that means something else in each folder.
const OWN_FOLDER: &[&str] =
    &["__dirname", "require(", "import(", "from .", "include_str!", "include_bytes!", "include!"];
/// How a line starts that changes the meaning of its whole file.
const FILE_DIRECTIVES: &[&str] = &[
    "from __future__",
    "\"use ",
    "'use ",
    "//go:build",
    "// +build",
    "import \"C\"",
    "#![cfg",
    "#nullable",
    "#define",
    "#undef",
    "#pragma pack",
    "using namespace",
    "@file:",
    "pytestmark",
    "// @ts-nocheck",
    "/** @jsx",
    "/* eslint-disable",
    "# mypy:",
];
/// Exports that a web framework looks for in one file, so that the file says what they do.
const ENTRY_POINTS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS action actions getServerSideProps getStaticPaths \
    getStaticProps generateMetadata generateStaticParams load loader middleware";
/// Text that prepares each Python test of its file.
const TEST_SETUP: &[&str] = &["autouse", "def setup_function", "def setup_module", "def setUpModule"];
/// Go builds a file whose name ends in one of these only for that system.
const GO_SYSTEMS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 \
    windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm test";

/// The top-level names that the change takes from one module to another.
pub(super) struct Relocations<'a>(HashMap<&'a str, Vec<[Origin; 2]>>);

impl<'a> Relocations<'a> {
    pub fn of(candidates: &[Candidate], parsed: &Parsed<'a>) -> Self {
        let mut relocations: HashMap<&str, Vec<[Origin; 2]>> = HashMap::new();
        for candidate in candidates.iter().filter(|candidate| candidate.files[0] != candidate.files[1]) {
            let [Some(from), Some(to)] = Side::BOTH.map(|side| parsed.get(candidate.files[side as usize], side)) else {
                continue;
            };
            let item = &from.outline.items[candidate.items[0]];
            if item.parent.is_none() {
                relocations.entry(&item.name).or_default().push([from, to].map(|c| c.imports.module.join(&item.name)));
            }
        }
        Self(relocations)
    }

    fn are_one(&self, name: &str, old: &Origin, new: &Origin) -> bool {
        old.is(new) || self.0.get(name).into_iter().flatten().any(|[from, to]| old.is(from) && new.is(to))
    }
}

pub(super) struct Across<'c> {
    pub placed: [Placed<'c>; 2],
    /// The head of the file that it leaves.
    pub left: Option<&'c Code<'c>>,
    /// The base of the file that it enters.
    pub entered: Option<&'c Code<'c>>,
    pub relocations: &'c Relocations<'c>,
}

impl Across<'_> {
    pub fn is_safe_move(&self, files: &[Examined<'_>]) -> bool {
        let [from, to] = self.placed;
        self.files_agree(files)
            && self.owner_spans_files()
            && self.placed.iter().all(|&own| self.is_portable(own))
            && self.is_tested_alike()
            && self.keeps_its_users()
            && self.loads_in_order()
            && self.names_keep_their_meaning()
            && from.item().map(|item| item.test) == to.item().map(|item| item.test)
    }

    /// Whether both files are built and loaded alike.
    fn files_agree(&self, files: &[Examined<'_>]) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        let same = |property: fn(&Code<'_>) -> String| property(from) == property(to);
        let is_in_reach = match from.family {
            Family::Python | Family::JavaScript => true,
            Family::Rust => {
                same(|code| code.path.rsplit_once("src/").map_or(code.folder(), |(root, _)| root).to_owned())
                    && ![from, to].iter().any(|code| is_conditional_module(code, files))
            }
            Family::Go => same(go_systems) && from.imports.module == to.imports.module,
            Family::Java | Family::Kotlin => {
                same(|c| c.folder().to_owned()) && from.imports.module == to.imports.module
            }
            Family::CSharp => from.imports.module == to.imports.module,
            Family::C | Family::Swift => same(|code| code.folder().to_owned()),
            // Which file has loaded, and when, is decided as these run.
            Family::Bash | Family::Php | Family::Ruby => false,
        };
        let is_known = |wildcard: &Origin| {
            from.imports.wildcards.contains(wildcard)
                || from.family == Family::Rust && wildcard.is(&from.imports.module)
        };
        is_in_reach
            && Role::of(&from.path.as_str().into()) == Role::of(&to.path.as_str().into())
            && same(|code| code.path.ends_with(".d.ts").to_string() + code.path.rsplit('.').next().unwrap_or_default())
            && same(directives)
            && !(from.family == Family::Rust && has_rival_traits(from, to))
            && (to.imports.wildcards.iter().all(is_known) || !from.family.has_modules() && self.only_gains_imports())
            && (from.family != Family::Python || from.imports.wildcards == to.imports.wildcards)
    }

    /// With more imports than before, a name that resolved can at worst become ambiguous.
    fn only_gains_imports(&self) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        from.family != Family::C && from.imports.wildcards.is_subset(&to.imports.wildcards)
    }

    /// Two classes of one name in two files are two classes, unless the language joins them.
    fn owner_spans_files(&self) -> bool {
        let own = self.placed[0];
        let Some(owner) = own.scope.owner.map(|owner| &own.code.outline.items[owner]) else { return true };
        let declaration = own.code.source(owner.declaration.clone());
        match own.code.family {
            Family::Rust => owner.kind == EntityKind::Class && owner.parent.is_none(),
            Family::CSharp => words(declaration).any(|word| word == "partial"),
            _ => false,
        }
    }

    fn is_portable(&self, own: Placed<'_>) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        let holds = |texts: &[&str]| texts.iter().any(|text| own.text().contains(text));
        let tokens = &own.code.tokens[own.code.tokens_in(own.slot().bytes.clone())];
        let is_variable = own.code.family == Family::JavaScript
            && own.is_constant()
            && !own.item().is_some_and(|item| words(own.code.source(item.declaration.clone())).any(|w| w == "const"));
        let name = own.name().unwrap_or_default();
        let is_entry_point = match own.code.family {
            Family::JavaScript => ENTRY_POINTS.split(' ').any(|known| known == name),
            Family::C | Family::Rust => name == "main",
            _ => false,
        };
        !own.runs()
            && !is_entry_point
            && !is_variable
            && !holds(OWN_FILE)
            && !OWN_NAMES.iter().any(|name| own.code.uses(name, own.slot().bytes.clone()))
            && (from.folder() == to.folder() || !holds(OWN_FOLDER))
            && !(own.code.family == Family::Python
                && own.text().contains("global ")
                && tokens.iter().any(|t| t.usage == Usage::Outer))
    }

    /// pytest finds a test by its file's name, and prepares it by its file and its folder.
    fn is_tested_alike(&self) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        let is_plain = |code: &Code<'_>| {
            let name = code.path.rsplit('/').next().unwrap_or_default();
            (name.starts_with("test_") || name.ends_with("_test.py"))
                && !TEST_SETUP.iter().any(|setup| code.text.as_str().contains(setup))
        };
        !self.placed[0].is_python_test() || from.folder() == to.folder() && is_plain(from) && is_plain(to)
    }

    /// Whether its own name means it wherever it did, and nowhere else.
    fn keeps_its_users(&self) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        let Some(item) = self.placed[0].item() else { return false };
        let is_block = from.family == Family::Rust && item.kind == EntityKind::Class;
        if item.parent.is_some() || item.kind == EntityKind::Method || is_block || shares_names(from.family) {
            return true;
        }
        let name = item.name.as_str();
        let means = |code: Option<&Code<'_>>, home: &Code<'_>| {
            code.filter(|code| code.uses(name, EVERYWHERE)).is_none_or(|code| match code.imports.of(name) {
                [binding] => {
                    binding.is_import && !binding.is_guarded && binding.origin.is(&home.imports.module.join(name))
                }
                [] => code.imports.wildcards.iter().any(|wildcard| wildcard.is(&home.imports.module)),
                _ => false,
            })
        };
        [from, to].iter().all(|code| code.imports.of(name).len() == 1 && !is_rebound(code, name))
            && means(self.left, to)
            && means(self.entered, from)
    }

    /// Whether, in its new file, it follows what it needs and precedes what needs it.
    fn loads_in_order(&self) -> bool {
        let own = self.placed[1];
        if Order::of(own).is_hoisted() {
            return true;
        }
        let (name, start) = (own.name().unwrap_or_default(), own.slot().bytes.start);
        let is_ready = |needed: &str| {
            own.code.imports.of(needed).iter().all(|binding| binding.at < own.slot().bytes.end)
                || self.placed[0].code.imports.of(needed).iter().any(|old| old.at > self.placed[0].slot().bytes.end)
        };
        let is_used_elsewhere = own.code.uses(name, 0..start) || own.code.uses(name, own.slot().bytes.end..usize::MAX);
        let may_be_called = is_used_elsewhere && !own.is_out_of_early_reach();
        let needs_it = |earlier: Placed<'_>| {
            let is_statement = earlier.item().is_none() && earlier.runs();
            earlier.loads().contains(name) || may_be_called && (is_statement || earlier.may_reach_all())
        };
        own.loads().into_iter().all(is_ready) && !own.siblings().take(own.index).any(needs_it)
    }

    fn names_keep_their_meaning(&self) -> bool {
        let [old, new] = self.placed.map(|own| {
            let header = own.scope.owner.map_or(0..0, |owner| own.code.outline.items[owner].declaration.clone());
            let names = own.code.bare_names(own.slot().bytes.clone()).chain(own.code.bare_names(header));
            // A test's parameters name its fixtures.
            let is_test = own.is_python_test();
            names
                .filter(|(_, token)| is_test || token.usage != Usage::Declared)
                .map(|(name, _)| name)
                .collect::<BTreeSet<_>>()
        });
        old.intersection(&new).all(|name| self.keeps_meaning(name))
    }

    /// JavaScript cannot assign to an import, and `require` copies a variable and does not follow it.
    fn parts_from_variable(&self, name: &str, bindings: [&Binding; 2]) -> bool {
        let is_copied = self.placed.iter().zip(bindings).any(|(own, binding)| {
            binding.is_import && !own.code.source(binding.at..own.code.text.as_str().len()).starts_with("import")
        });
        self.placed.iter().any(|own| {
            let bytes = if is_copied { EVERYWHERE } else { own.slot().bytes.clone() };
            own.code.family == Family::JavaScript && is_assigned(own.code, name, bytes)
        })
    }

    fn keeps_meaning(&self, name: &str) -> bool {
        let [from, to] = self.placed.map(|own| own.code);
        let [old, new] = [from, to].map(|code| -> Vec<&Binding> {
            code.imports.of(name).iter().filter(|binding| binding.is_import || !shares_names(code.family)).collect()
        });
        let stays = |old: &Binding| {
            self.left.filter(|left| matches!(left.imports.of(name), [kept] if kept.is_import == old.is_import))
        };
        match (&old[..], &new[..]) {
            ([], []) => true,
            _ if is_rebound(from, name) || is_rebound(to, name) => false,
            ([old], [new]) if old.is_import != new.is_import && self.parts_from_variable(name, [old, new]) => false,
            ([old], [new]) if new.is_guarded && !old.is_guarded => false,
            ([old], [new]) if !old.is_import && new.is_import && stays(old).is_some() => {
                stays(old).is_some_and(|left| new.origin.is(&left.imports.module.join(name)))
            }
            ([old], [new]) => {
                let is_gone = !old.is_import && old.origin.is(&new.origin);
                !is_gone && self.relocations.are_one(name, &old.origin, &new.origin)
            }
            // A Rust module sees all of its parent's names through `use super::*`.
            ([old], []) if from.family == Family::Rust => stays(old).is_some_and(|left| {
                to.imports.wildcards.iter().any(|wildcard| wildcard.is(&left.imports.module))
                    && (!old.is_import || self.relocations.are_one(name, &old.origin, &left.imports.of(name)[0].origin))
            }),
            _ => false,
        }
    }
}

/// Whether every file of a package sees the others' top-level names as its own.
fn shares_names(family: Family) -> bool {
    matches!(family, Family::CSharp | Family::Go | Family::Java)
}

/// An import copies a Python variable, and does not follow it.
fn is_rebound(code: &Code<'_>, name: &str) -> bool {
    code.named(name, EVERYWHERE).iter().any(|&token| code.tokens[token].usage == Usage::Outer)
}

fn is_assigned(code: &Code<'_>, name: &str, bytes: Range<usize>) -> bool {
    code.named(name, bytes).iter().any(|&token| {
        let (before, after) = (code.word(token.wrapping_sub(1)), code.word(token + 1));
        let compares = matches!(after, "==" | "===" | "!=" | "!==" | "<=" | ">=");
        code.tokens[token].usage == Usage::Free
            && (after.ends_with('=') && !compares || [before, after].iter().any(|sign| matches!(*sign, "++" | "--")))
    })
}

/// Whether two Rust files import different things under a name that one of them never writes again.
/// That is a trait, and its methods come unnamed.
fn has_rival_traits(from: &Code<'_>, to: &Code<'_>) -> bool {
    from.imports.names().any(|name| {
        let ([old], [new]) = (from.imports.of(name), to.imports.of(name)) else { return false };
        old.is_import
            && new.is_import
            && !old.origin.is(&new.origin)
            && [from, to].iter().any(|code| code.named(name, EVERYWHERE).len() == 1)
    })
}

fn directives(code: &Code<'_>) -> String {
    let lines = code.text.as_str().lines();
    let found = lines.filter(|line| FILE_DIRECTIVES.iter().any(|start| line.starts_with(start)));
    found.collect::<Vec<_>>().join("\n")
}

fn go_systems(code: &Code<'_>) -> String {
    let name = code.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".go");
    name.split('_').skip(1).filter(|word| GO_SYSTEMS.split_whitespace().any(|system| system == *word)).collect()
}

/// Whether a changed file declares this one as a module under a `cfg`.
fn is_conditional_module(code: &Code<'_>, files: &[Examined<'_>]) -> bool {
    let name = code.path.trim_end_matches(".rs").trim_end_matches("/mod").rsplit('/').next().unwrap_or_default();
    let declaration = format!("mod {name};");
    let texts = files.iter().filter(|other| other.language.is_some_and(|language| language.name == "rust"));
    texts.flat_map(|other| Side::BOTH.map(|side| Some((other.outline(side), other.file.text(side)?)))).flatten().any(
        |(outline, text)| {
            let mut imports = outline.imports.iter().map(|rows| text.rows(rows.clone()));
            imports.any(|import| import.contains(&declaration) && import.contains("#[cfg"))
        },
    )
}
