//! A module that is moved or removed while other files still import it, or whose own imports no longer lead where
//! they did.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::RULE;
use crate::checks::outcome::{Hit, Note, Place};
use crate::checks::rules::Whole;
use crate::checks::rules::code::defined::{place, subject};
use crate::lang::examined::Examined;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{FILE, Family, Role, Term};
use crate::lang::names::{Answer, Built, File, Package, family_of, module_word};
use crate::{RepoPath, Result, Severity, Side};

pub(super) fn hits(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let own = || whole.files.iter().filter(|examined| examined.noise.is_none());
    let mut hits = importers(whole, own().collect())?;
    for examined in own().filter(|examined| examined.language.is_some()) {
        whole.cancel.check()?;
        hits.extend(own_imports(whole, examined));
    }
    hits.extend(unbuilt(whole));
    Ok(hits)
}

/// The path that imports of a file name: in Go, its folder.
fn imported_as(path: &RepoPath, family: Family) -> RepoPath {
    path.parent().filter(|_| family == Family::Go).unwrap_or(path.clone())
}

/// The module or folder that an answer is.
fn module_path(answer: &Answer) -> Option<RepoPath> {
    match answer {
        Answer::Package(Package::Folder(folder)) => Some(folder.clone()),
        _ => answer.sure().first().filter(|id| id.number == FILE).map(|id| id.file.path.clone()),
    }
}

fn importers(whole: &Whole<'_>, files: Vec<&Examined<'_>>) -> Result<Vec<Hit>> {
    let (base, head) = (whole.names.on(Side::Base), whole.names.on(Side::Head));
    let (mut gone, mut searches) = (HashMap::default(), BTreeMap::new());
    for examined in files {
        let Some(old) = examined.file.base.as_ref().map(|base| &base.entry.path) else { continue };
        let Some(family) = family_of(old).filter(|it| !matches!(it, Family::Java | Family::CSharp)) else { continue };
        if examined.file.head.is_none() || examined.file.old_path().is_some() {
            let module = imported_as(old, family);
            searches.entry((module_word(&module), module.parent())).or_insert((family, old));
            gone.entry(module).or_insert(examined);
        }
    }
    let (mut stale, mut seen) = (BTreeMap::<usize, (Vec<_>, Severity)>::new(), HashSet::default());
    for (&(word, _), &(family, old)) in &searches {
        whole.cancel.check()?;
        let (users, is_complete) = head.holding_near(family, word, old);
        let unseen = users.iter().filter(|file| seen.insert((file.number, word)));
        for found in unseen.flat_map(|file| head.references(file, word).into_iter().flatten()) {
            if !matches!(found.reference().role, Role::Import | Role::Type) {
                continue;
            }
            let severity = match head.answer(&found.file, found.number) {
                Answer::Missing { is_open: false } => Severity::ShouldFix,
                // An installed package, or a folder that the build names, may have it.
                Answer::Missing { .. } | Answer::Outside => Severity::Suggestion,
                _ => continue,
            };
            // A moved file's own imports are judged apart.
            let has_stayed = whole.base_of(&found.file.path).is_none_or(|was| was.path == found.file.path);
            let was = module_path(&base.answer(&found.file, found.number)).filter(|_| has_stayed);
            let Some(examined) = was.and_then(|was| gone.get(&was)) else { continue };
            // A package that moves as a whole is found in its new place by some setting.
            let keeps_its_name = examined.file.head.is_some() && module_word(&examined.file.path) == word;
            if severity == Severity::ShouldFix || family != Family::Python || !keeps_its_name {
                let (places, worst) = stale.entry(examined.index).or_insert((Vec::new(), severity));
                *worst = severity.min(*worst);
                places.push(place(&found));
            }
        }
        let examined = gone[&imported_as(old, family)];
        if !is_complete && !stale.contains_key(&examined.index) {
            let text = "too much code mentions its name to check all of it for old imports".to_owned();
            whole.notes.borrow_mut().push(Note { place: Place::file(examined.index), text });
        }
    }
    let hit = |(index, (mut places, severity)): (usize, (Vec<(RepoPath, u32)>, Severity))| {
        let file = whole.files[index].file;
        places.dedup_by(|next, first| next.0 == first.0);
        let users = subject(places, ["still uses", "still use"]);
        let message = match file.old_path() {
            Some(old) => format!("{old} is moved, but {users} its old path"),
            None => format!("{} is removed, but {users} it", file.path),
        };
        Hit { severity, ..RULE.hit(Place::file(index), "", message) }
    };
    Ok(stale.into_iter().map(hit).collect())
}

/// The first import of a moved file that is written as it was, and now leads nowhere or to another file.
fn own_imports(whole: &Whole<'_>, examined: &Examined<'_>) -> Option<Hit> {
    let (base, head, changed) = (whole.names.on(Side::Base), whole.names.on(Side::Head), examined.file);
    let old_path = changed.old_path().filter(|old| old.parent() != changed.path.parent())?;
    let (old, new) = (base.file(old_path)?, head.file(&changed.path)?);
    let is_relative = |file: &Arc<File>, number: u32| {
        let first = file.steps(file.reference(number).of).last().unwrap_or(number);
        matches!(file.term(file.reference(first).of), Term::Up(_) | Term::Specifier(_) | Term::Children)
    };
    let imports = (0..new.refs.len() as u32).filter(|&it| matches!(new.reference(it).role, Role::Import | Role::Type));
    imports.filter(|&number| is_relative(&new, number)).find_map(|number| {
        let import = new.reference(number);
        let row =
            changed.hunk_at(Side::Head, import.row).is_none().then(|| changed.facing(Side::Head, import.row).start)?;
        let twin = *old.refs_to(import.name).iter().find(|&&it| old.reference(it).row == row)?;
        let was = module_path(&base.answer(&old, twin))?;
        let fate = match head.answer(&new, number) {
            Answer::Missing { is_open: false } => "finds nothing".to_owned(),
            now => {
                // What stands beside it now may be a copy or a shim that came with it.
                let now =
                    module_path(&now).filter(|now| *now != was && !whole.is_gone(&was) && base.entry(now).is_some())?;
                format!("finds {now}")
            }
        };
        let message = format!("from its new folder, its import of {was} {fate}");
        Some(RULE.hit(Place::row(examined.index, Side::Head, import.row), was.to_string(), message))
    })
}

/// Rust code that moves to a file which the compiler never reads. Tests have their own rule.
fn unbuilt(whole: &Whole<'_>) -> Vec<Hit> {
    let is_rust =
        |examined: &&Examined<'_>| examined.language.is_some_and(|it| it.name == "rust") && examined.noise.is_none();
    let lost = |examined: &'_ Examined<'_>| {
        let items = examined.outline(Side::Base).items.iter().enumerate();
        let gone =
            items.filter(|(index, item)| !item.test && examined.matching().counterpart(Side::Base, *index).is_none());
        gone.map(|(_, item)| (Word::of(&item.qualified), examined.index)).collect::<Vec<_>>()
    };
    let homes: HashMap<Word, usize> = whole.files.iter().filter(is_rust).flat_map(lost).collect();
    let hit = |examined: &Examined<'_>| {
        let mut items = examined.outline(Side::Head).items.iter();
        let (item, &from) = items.find_map(|item| Some((item, homes.get(&Word::of(&item.qualified))?)))?;
        let built = |side: Side, file: &Examined<'_>| {
            let names = whole.names.on(side);
            Some(names.built(&names.already_read(&file.file.version(side)?.entry)?))
        };
        (built(Side::Head, examined)? == Built::No && built(Side::Base, &whole.files[from])? == Built::Yes).then(|| {
            let message =
                format!("`{}` moves here, but no `mod` names this file, so it is not compiled", item.qualified);
            RULE.hit(Place::row(examined.index, Side::Head, item.rows.start), &item.qualified, message)
        })
    };
    whole.files.iter().filter(is_rust).filter(|examined| examined.file.base.is_none()).filter_map(hit).collect()
}
