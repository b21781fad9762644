//! A name or a module that is removed, renamed or moved, while other code still means it.
//!
//! A reference is stale if the resolver finds nothing for it in the head, and found the lost thing in the base.

mod handed_on;
mod moved;
mod overrides;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::defined::{Defined, place, subject};
use crate::checks::outcome::{Hit, Note, Place, Rule};
use crate::checks::rules::whole::is_telling;
use crate::checks::rules::{Check, Whole, listed};
use crate::lang::mentions::{Word, is_common_method};
use crate::lang::names::symbols::{Def, Expr, Family, Kind, Passing, flag};
use crate::lang::names::{Answer, File, Id, Package, Use};
use crate::{Result, Severity, Side};

// Never must-fix, which can stop a commit: names are resolved without a compiler.
static RULE: Rule = Rule {
    name: "code/stale-name",
    severity: Severity::ShouldFix,
    why: "Code that still uses the old name fails to build, or fails when it runs, and the diff does not show that code.",
    check: "Does the name there mean this entity? It was resolved by scopes and imports, not by a compiler.",
    action: "Update those uses, or keep the old name as an alias.",
};

pub(in crate::checks::rules) static CHECK: Check = Check { settle, ..Check::of(&RULE) };

/// What a language or its runtime provides, and projects define until they can rely on that.
const BUILT_IN: &str = "all any ascii bytes callable filter input map max min next open range str zip breakpoint \
    fetch URL URLSearchParams Map Set WeakMap Promise Buffer process performance crypto TextEncoder TextDecoder \
    AbortController Request Response Headers Blob File FormData Event EventTarget structuredClone queueMicrotask \
    Result Option Box default matches toString hashCode equals clone finalize ToString GetHashCode Equals";

/// A definition that the head no longer has under its name.
struct Lost<'a> {
    base: &'a Defined<'a>,
    id: Id,
    /// What stands in its place, with the head that it is in.
    renamed: Option<(&'a Defined<'a>, u32)>,
}

fn settle(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    // Java can use what Kotlin defines, which the resolver does not follow.
    let kotlin = whole.files.iter().filter(|examined| examined.language.is_some_and(|it| it.name == "kotlin"));
    let in_kotlin: foldhash::HashSet<&str> =
        kotlin.flat_map(|it| &it.outline(Side::Head).items).map(|item| &*item.name).collect();
    for examined in whole.files {
        let Some(base) = Defined::of(whole, examined, Side::Base) else { continue };
        let head = Defined::of(whole, examined, Side::Head);
        // The imports of a module that is gone are stale as a whole.
        let goes_by_path = matches!(base.file.family, Family::Python | Family::JavaScript | Family::Rust);
        if head.is_none() && (examined.file.head.is_some() || goes_by_path && whole.is_gone(&base.file.path)) {
            continue;
        }
        hits.extend(head.iter().flat_map(|head| handed_on::hits(whole, &base, head)));
        let (mut unchecked, mut reported) = (Vec::new(), Vec::new());
        let is_ported =
            |lost: &Lost<'_>| base.file.family == Family::Java && in_kotlin.contains(base.name(lost.id.number));
        for lost in lost(&base, head.as_ref()).into_iter().filter(|lost| !is_ported(lost)) {
            whole.cancel.check()?;
            let qualified = base.qualified(lost.id.number);
            if !reported.contains(&qualified) {
                let (hit, is_complete) = lost.hit(whole, &qualified);
                unchecked.extend((hit.is_none() && !is_complete).then(|| base.name(lost.id.number)));
                reported.extend(hit.is_some().then_some(qualified));
                hits.extend(hit);
            }
        }
        if !unchecked.is_empty() {
            let text = format!("too much code mentions {} to check all of it for old uses", listed(&unchecked));
            whole.notes.borrow_mut().push(Note { place: Place::file(examined.index), text });
        }
    }
    hits.extend(moved::hits(whole)?);
    Ok(hits)
}

fn lost<'a>(base: &'a Defined<'a>, head: Option<&'a Defined<'a>>) -> Vec<Lost<'a>> {
    let is_kept = |def: u32| head.is_some_and(|head| head.by_key.contains_key(&base.key(def)));
    let mut gone: Vec<u32> = base.by_key.values().map(|defs| defs[0]).filter(|&def| !is_kept(def)).collect();
    gone.retain(|&number| {
        let (def, name) = (base.file.def(number), base.name(number));
        // The members of a type that is gone go with it.
        let is_held = |holder: u32| base.file.def(holder).kind == Kind::Impl || is_kept(holder);
        def.kind != Kind::Namespace
            && def.name == Word::of(name)
            && def.name != base.file.family.constructor()
            && !name.starts_with("__")
            && base.file.unread.binary_search(&def.name).is_err()
            && head.is_none_or(|head| !head.file.may_hide(def.name))
            && !BUILT_IN.split(' ').any(|built_in| built_in == name)
            && base.file.holder(def).is_none_or(is_held)
    });
    gone.sort_unstable();
    let new = head.iter().flat_map(|head| head.by_key.iter().filter(|(key, _)| !base.by_key.contains_key(key)));
    let mut new: Vec<u32> = new.map(|(_, defs)| defs[0]).collect();
    new.sort_unstable_by_key(|&def| head.map(|head| (head.file.def(def).row, def)));
    let successor = |old: u32| {
        let (head, def) = (head?, base.file.def(old));
        let hunk = base.examined.file.hunk_at(Side::Base, def.row)?;
        let in_hunk = &new[new.partition_point(|&it| head.file.def(it).row < hunk.head.start)..];
        let in_hunk = in_hunk.iter().take_while(|&&it| head.file.def(it).row < hunk.head.end).take(8);
        let mut alike = in_hunk.filter(|&&it| head.file.def(it).kind == def.kind && head.home(it) == base.home(old));
        let only = *alike.next().filter(|_| def.kind != Kind::Import && alike.next().is_none())?;
        // Its body stays, or all else on its line does.
        let [before, after] = [(base, old), (head, only)].map(|(side, def)| {
            let text = side.examined.file.text(side.side);
            text.map(|text| text.line(side.file.def(def).row).replace(side.name(def), ""))
        });
        (before == after || hunk.base.len() == 1 && hunk.head.len() == 1).then_some((head, only))
    };
    gone.into_iter().map(|old| Lost { base, id: base.id(old), renamed: successor(old) }).collect()
}

impl Lost<'_> {
    /// Its finding, and whether all files that mention the name were read.
    fn hit(&self, whole: &Whole<'_>, qualified: &str) -> (Option<Hit>, bool) {
        let (head, def) = (whole.names.on(Side::Head), self.id.def());
        let (files, mut is_complete) = head.mentioning(&self.id, def.name);
        let (mut stale, mut severity) = (Vec::new(), Severity::Suggestion);
        let is_provided = self.may_be_provided(whole, &files);
        let is_nowhere =
            is_complete && files.iter().all(|file| file.named(def.name).is_empty() && !file.may_hide(def.name));
        for file in files.iter().filter(|_| !is_provided) {
            let references = head.references(file, def.name);
            is_complete &= references.is_some();
            let mut judged =
                references.into_iter().flatten().filter_map(|it| Some((self.judge(whole, &it, is_nowhere)?, it)));
            if let Some((own, found)) = judged.next() {
                severity = severity.min(own);
                stale.push(place(&found));
            }
        }
        let at = Place::row(self.base.examined.index, Side::Base, def.row);
        let fate = match self.renamed {
            Some((head, new)) => format!("is renamed to `{}`", head.name(new)),
            None if def.kind != Kind::Import => "is removed".to_owned(),
            None if self.base.file.family == Family::JavaScript && def.scope != 0 => "is no longer exported".to_owned(),
            None => "is no longer imported here".to_owned(),
        };
        let (problem, severity) = match overrides::problem(whole, self, &files) {
            _ if !stale.is_empty() => {
                (format!("but {} that name", subject(stale, ["still uses", "still use"])), severity)
            }
            Some(found) => found,
            None => return (None, is_complete),
        };
        (Some(Hit { severity, ..RULE.hit(at, qualified, format!("`{qualified}` {fate}, {problem}")) }), is_complete)
    }

    /// Whether a value of the member's type may still have it. In Python and JavaScript the value may be of a
    /// subclass that does, and in Rust a trait may be implemented for any type.
    fn may_be_provided(&self, whole: &Whole<'_>, files: &[Arc<File>]) -> bool {
        let (head, home) = (whole.names.on(Side::Head), &self.id.file);
        let Some(owner) = home.holder(self.id.def()).map(|holder| home.type_name(holder)) else { return false };
        let namesakes =
            files.iter().flat_map(|file| file.named(self.id.def().name).iter().map(|&def| Id::new(file, def)));
        let mut members = namesakes.take(64).filter_map(|id| Some((Id::new(&id.file, id.file.holder(id.def())?), id)));
        members.any(|(holder, member)| match home.family {
            Family::Python | Family::JavaScript => {
                head.lineage(&holder).0.iter().skip(1).any(|base| base.def().name == owner)
            }
            Family::Rust => {
                holder.def().kind == Kind::Type && member.def().kind == Kind::Function && self.renamed.is_none()
            }
            _ => false,
        })
    }

    /// How sure it is that a reference of the head still means the lost definition. `is_nowhere` says that
    /// nothing defines the name any more.
    fn judge(&self, whole: &Whole<'_>, found: &Use, is_nowhere: bool) -> Option<Severity> {
        let (def, name, reference) = (self.id.def(), self.base.name(self.id.number), found.reference());
        let is_member = self.id.file.holder(def).is_some();
        // What overrides nothing, and has a name of its own, is not one that a library's class provides too.
        let marks_overrides = !matches!(self.id.file.family, Family::Python | Family::JavaScript | Family::Other(_));
        let is_own = !def.is(flag::OVERRIDE)
            && !is_common_method(name)
            && (self.renamed.is_some() || is_telling(name) && (marks_overrides || self.inherits_nothing_unseen(whole)));
        // An import in `try` has another in `except`, for when it fails.
        let has_fallback = |import: &Def| found.file.named_in(import.name, import.scope).len() > 1;
        let brings_it = |def: &&Def| def.kind == Kind::Import && found.file.head_of(def.value) == Some(found.number);
        if found.file.family == Family::Python
            && found.is_import()
            && found.file.defs.iter().find(brings_it).is_some_and(has_fallback)
        {
            return None;
        }
        let is_extension = self.id.file.params_of(def).first().is_some_and(|first| first.passing == Passing::Receiver);
        match whole.names.on(Side::Head).answer(&found.file, found.number) {
            Answer::Outside if self.id.file.family == Family::CSharp && is_extension && is_own && is_nowhere => {
                self.was_meant(whole, found).then_some(Severity::Suggestion)
            }
            Answer::Missing { is_open: false } | Answer::Package(Package::Namespace(..)) if !def.is(flag::OVERRIDE) => {
                self.was_meant(whole, found).then_some(Severity::ShouldFix)
            }
            Answer::Missing { .. } if !is_member => self.was_meant(whole, found).then_some(Severity::Suggestion),
            Answer::Missing { .. }
                if is_own
                    && (def.kind == Kind::Function && (marks_overrides || is_nowhere || self.renamed.is_some())
                        || is_nowhere && marks_overrides) =>
            {
                self.was_meant(whole, found).then_some(Severity::ShouldFix)
            }
            // A method on a value whose type is not known, by a name that only this one had.
            Answer::Unknown if is_member && is_nowhere && is_own && is_telling(name) && reference.of != Expr::BARE => {
                let is_called = def.kind == Kind::Function
                    && (reference.args.is_some() || self.renamed.is_some() || !self.id.file.family.crosses_files());
                (is_called && whole.names.on(Side::Head).knows_owner(&found.file, &self.id))
                    .then_some(Severity::Suggestion)
            }
            _ => None,
        }
    }

    fn inherits_nothing_unseen(&self, whole: &Whole<'_>) -> bool {
        let base = whole.names.on(Side::Base);
        base.owner(&self.id).is_some_and(|owner| base.lineage(&owner).1)
    }

    /// Whether the reference, or one like it in its file, meant the lost definition in the base.
    fn was_meant(&self, whole: &Whole<'_>, found: &Use) -> bool {
        let base = whole.names.on(Side::Base);
        let target = match self.id.def().kind {
            Kind::Import => base.imported(&self.id),
            _ => Answer::Sure(vec![self.id.clone()]),
        };
        let means_it = |answer: Answer| answer.ids().iter().any(|id| target.ids().contains(id));
        let receiver = |it: &Use| {
            let of = it.reference().of;
            (of == Expr::BARE, it.file.head_of(of).map(|before| it.file.reference(before).name))
        };
        let is_twin = |old: &Use| receiver(old) == receiver(found) && means_it(base.answer(&old.file, old.number));
        let old_file = || whole.base_of(&found.file.path);
        means_it(base.answer(&found.file, found.number))
            || old_file().is_some_and(|old| {
                base.references(&old, self.id.def().name).into_iter().flatten().any(|it| is_twin(&it))
            })
    }
}
