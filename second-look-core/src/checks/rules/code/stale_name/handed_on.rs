//! What a module offered without a definition of that name: its default export, and the names of its star imports.

use super::RULE;
use crate::Side;
use crate::checks::outcome::{Hit, Place};
use crate::checks::rules::Whole;
use crate::checks::rules::code::defined::{Defined, place, subject};
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{EXPORTS, Expr, FILE, Family, Kind};
use crate::lang::names::{Answer, Id, Use, module_word};

/// No more names of one star import than this are searched for.
const NAMES: usize = 64;

pub(super) fn hits(whole: &Whole<'_>, base: &Defined<'_>, head: &Defined<'_>) -> Vec<Hit> {
    let (old, index) = (&base.file, base.examined.index);
    let mut hits = Vec::new();
    let default = Word::of("default");
    if let (Family::JavaScript, Some(&export), []) =
        (old.family, old.named_in(default, EXPORTS).first(), head.file.named_in(default, EXPORTS))
        && !head.file.may_hide(default)
    {
        let is_of_this = |found: &Use| {
            let module = found.file.head_of(found.reference().of);
            module.is_some_and(|it| whole.names.on(Side::Head).answer(&found.file, it).sure() == [head.id(FILE)])
        };
        let users: Vec<_> =
            stale(whole, base, module_word(&old.path), default).filter(is_of_this).map(|it| place(&it)).collect();
        if !users.is_empty() {
            let message =
                format!("it no longer has a default export, but {} one", subject(users, ["imports", "import"]));
            hits.push(RULE.hit(Place::row(index, Side::Base, old.def(export).row), "default", message));
        }
    }
    for &(_, all) in old.globs.iter().filter(|&&(scope, _)| scope == FILE || scope == EXPORTS) {
        let Some(last) =
            old.head_of(all).filter(|&it| base.examined.file.hunk_at(Side::Base, old.reference(it).row).is_some())
        else {
            continue;
        };
        let answer = whole.names.on(Side::Base).answer(old, last);
        let Some(module) = answer.sure().first().filter(|module| module.number == FILE) else { continue };
        let users: Vec<_> = offered(module)
            .flat_map(|name| stale(whole, base, name, name).filter(|it| comes_from(whole, it, module)).take(1))
            .collect();
        if !users.is_empty() {
            let (from, users) =
                (&module.file.path, subject(users.iter().map(place).collect(), ["still needs", "still need"]));
            let at = Place::row(index, Side::Base, old.reference(last).row);
            hits.push(RULE.hit(at, from.to_string(), format!("it no longer takes in all of {from}, but {users} that")));
        }
    }
    hits
}

fn offered(module: &Id) -> impl Iterator<Item = Word> + '_ {
    let own = module.file.defs.iter().filter(|def| Some(def.scope) == module.def().inner && def.kind != Kind::Impl);
    own.map(|def| def.name).filter(|&name| name != Word::NONE).take(NAMES)
}

/// Whether a reference meant something of a module that still has it. If not, the name's own loss is reported.
fn comes_from(whole: &Whole<'_>, found: &Use, module: &Id) -> bool {
    let is_kept = whole
        .names
        .on(Side::Head)
        .file(&module.file.path)
        .is_some_and(|it| !it.named(found.reference().name).is_empty());
    // What the file reached through its own star import cannot be asked of its new text.
    let is_own_import = found.reference().of == Expr::BARE
        && whole.base_of(&found.file.path).is_some_and(|old| old.globs.len() > found.file.globs.len());
    let was = whole.names.on(Side::Base).answer(&found.file, found.number);
    is_kept && (is_own_import || was.sure().iter().any(|id| id.file.path == module.file.path))
}

/// The references to `name` that mean nothing, in the nearest files that hold `word`.
fn stale<'a>(whole: &'a Whole<'_>, base: &Defined<'_>, word: Word, name: Word) -> impl Iterator<Item = Use> + use<'a> {
    let head = whole.names.on(Side::Head);
    let files = head.holding_near(base.file.family, word, &base.file.path).0;
    let all: Vec<Use> = files.iter().flat_map(|file| head.references(file, name).into_iter().flatten()).collect();
    all.into_iter().filter(move |it| matches!(head.answer(&it.file, it.number), Answer::Missing { is_open: false }))
}
