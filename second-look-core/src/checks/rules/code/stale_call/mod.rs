//! A call that fitted a function's parameters in the base, and does not in the head.

#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::defined::{Defined, place, subject};
use crate::base::text::{counted, word_at};
use crate::checks::outcome::{Hit, Note, Place, Rule};
use crate::checks::rules::whole::is_telling;
use crate::checks::rules::{Check, Whole};
use crate::lang::examined::Examined;
use crate::lang::mentions::{Word, is_common_method};
use crate::lang::names::symbols::{Arg, Expr, Family, Kind, Param, Passing, flag};
use crate::lang::names::{Answer, Id, Misfit, Use, fit};
use crate::{Result, Severity, Side};

// Never must-fix, which can stop a commit: calls are resolved without a compiler.
static RULE: Rule = Rule {
    name: "code/stale-call",
    severity: Severity::ShouldFix,
    why: "A call that no longer fits its function fails to build, or fails when it runs, and the diff does not show it.",
    check: "Does that call mean this function? It was resolved by scopes, imports and stated types, not by a compiler.",
    action: "Update those calls, or keep the old form working, as a default value does.",
};

pub(in crate::checks::rules) static CHECK: Check = Check { settle, ..Check::of(&RULE) };

/// What is wrong with a call.
#[derive(Clone, Copy)]
enum Fault {
    Misfit(Misfit),
    /// The argument that was for the first parameter now fills the second.
    Shifted(Word, Param),
}

/// A function whose parameters the change alters.
struct Altered<'a> {
    head: &'a Defined<'a>,
    id: Id,
    /// Its forms in the base. A class with no constructor has none.
    old: Vec<(&'a Defined<'a>, Id)>,
}

fn params(id: &Id) -> &[Param] {
    id.file.params_of(id.def())
}

/// Stands for all of a function that decides which calls fit.
fn shape(id: &Id) -> Vec<(Word, Passing, bool)> {
    params(id).iter().map(|param| (param.name, param.passing, param.is_optional)).collect()
}

/// A function's name and its type's, which stay the same if it moves to another file.
fn known_as(id: &Id) -> (Word, Option<Word>) {
    (id.def().name, id.file.holder(id.def()).map(|holder| id.file.type_name(holder)))
}

fn functions<'a>(side: &'a Defined<'a>) -> impl Iterator<Item = Id> + 'a {
    let all = (0..side.file.defs.len() as u32).map(|def| side.id(def));
    all.filter(|id| id.def().kind == Kind::Function && id.def().name != Word::NONE && !id.def().is(flag::PROPERTY))
}

fn settle(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let sides = whole.files.iter().map(|examined| Side::BOTH.map(|side| Defined::of(whole, examined, side)));
    let sides: Vec<[Option<Defined<'_>>; 2]> = sides.collect();
    let mut elsewhere: HashMap<_, Vec<(&Defined<'_>, Id)>> = HashMap::default();
    for [base, head] in &sides {
        let Some(base) = base else { continue };
        let has_left = |id: &Id| head.as_ref().is_none_or(|head| !head.by_key.contains_key(&base.key(id.number)));
        for id in functions(base).filter(|id| !id.file.is_local(id.def()) && has_left(id)) {
            elsewhere.entry(known_as(&id)).or_default().push((base, id));
        }
    }
    let mut hits: Vec<Hit> = Vec::new();
    for [base, head] in &sides {
        let Some(head) = head.as_ref().filter(|head| !matches!(head.file.family, Family::Other(_))) else { continue };
        let mut forms: HashMap<Word, [Vec<Id>; 2]> = HashMap::default();
        for side in base.iter().chain([head]) {
            functions(side).for_each(|id| forms.entry(side.key(id.number)).or_default()[side.side as usize].push(id));
        }
        for id in functions(head) {
            whole.cancel.check()?;
            let [old, new] = &forms[&head.key(id.number)];
            // Overloads are judged together, at the first, and so many are a generator's.
            if new[0] != id || new.len() + old.len() > 64 {
                continue;
            }
            let old: Vec<_> = match base.as_ref().filter(|_| !old.is_empty()) {
                Some(base) => old.iter().map(|old| (base, old.clone())).collect(),
                None => elsewhere.get(&known_as(&id)).filter(|moved| moved.len() == 1).cloned().unwrap_or_default(),
            };
            let was_implicit = || {
                let class = head.file.holder(id.def()).filter(|_| id.def().name == head.file.family.constructor());
                class.zip(base.as_ref()).is_some_and(|(class, base)| base.by_key.contains_key(&head.key(class)))
            };
            let is_misread = |name: Word| head.file.unread.binary_search(&name).is_ok();
            let names = || old.iter().flat_map(|(_, old)| params(old)).map(|param| param.name).chain([id.def().name]);
            let is_altered = || old.iter().any(|(_, old)| new.iter().all(|new| shape(new) != shape(old)));
            if (is_altered() || old.is_empty() && was_implicit())
                && !names().any(|it| it != Word::NONE && is_misread(it))
            {
                let changed = new.iter().find(|new| old.iter().all(|(_, old)| shape(new) != shape(old)));
                hits.extend(Altered { head, id: changed.unwrap_or(&id).clone(), old }.hit(whole));
            }
        }
    }
    Ok(hits)
}

/// Whether a changed file expects the error that a call gives, as a test of the new parameters does.
fn is_meant_to_fail(whole: &Whole<'_>, call: &Use) -> bool {
    let (row, text) = (call.reference().row, whole.head_of(&call.file.path).and_then(|it| it.file.text(Side::Head)));
    let near = text.map_or("", |text| text.rows(row.saturating_sub(2)..row + 1));
    ["TypeError", "@ts-expect-error", "[call-arg]"].iter().any(|sign| near.contains(sign))
}

impl Altered<'_> {
    fn hit(&self, whole: &Whole<'_>) -> Option<Hit> {
        let (names, def, number) = (whole.names.on(Side::Head), self.id.def(), self.id.number);
        let (candidates, is_complete) = names.candidates(&self.id, false);
        let name = self.head.name(number);
        let is_only_one = is_complete && is_telling(name) && !is_common_method(name) && !def.is(flag::OVERRIDE) && {
            let files = names.mentioning(&self.id, def.name).0;
            files.iter().map(|file| file.named(def.name).len()).sum::<usize>() == 1
        };
        let mut stale: Vec<(Fault, Use, bool)> = Vec::new();
        for call in candidates.into_iter().filter(|it| it.reference().args.is_some() && !is_meant_to_fail(whole, it)) {
            let is_guess =
                || is_only_one && call.reference().of != Expr::BARE && names.knows_owner(&call.file, &self.id);
            let (forms, is_sure) = match names.callee(&call.file, call.number) {
                Answer::Sure(ids) | Answer::Likely(ids) if ids.contains(&self.id) => (ids, true),
                Answer::Unknown if is_guess() => (vec![self.id.clone()], false),
                _ => continue,
            };
            stale.extend(self.fault(whole, &call, &forms).map(|fault| (fault, call, is_sure)));
        }
        let (at, qualified) = (Place::row(self.head.examined.index, Side::Head, def.row), self.head.qualified(number));
        let Some(&(first, ..)) = stale.first() else {
            let text = format!("too much code mentions `{qualified}` to check all of its calls");
            whole.notes.borrow_mut().extend((!is_complete).then_some(Note { place: at, text }));
            return None;
        };
        let is_sure = stale.iter().any(|it| it.2) && !(def.is(flag::LENIENT) && matches!(first, Fault::Misfit(_)));
        let calls = |verbs| subject(stale.iter().map(|(_, call, _)| place(call)).collect(), verbs);
        let spelled = |param: Param| match param.name {
            Word::NONE => "another argument".to_owned(),
            _ => format!("`{}`", word_at(self.head.source(), param.at as usize)),
        };
        let problem = match first {
            Fault::Misfit(Misfit::Lacks(param)) => {
                format!("now needs {}, but {} not pass it", spelled(param), calls(["does", "do"]))
            }
            Fault::Misfit(Misfit::TooMany) => {
                let taken =
                    params(&self.id).iter().filter(|it| matches!(it.passing, Passing::Positional | Passing::Either));
                format!("now takes {}, but {} more", counted(taken.count(), "argument"), calls(["passes", "pass"]))
            }
            Fault::Misfit(Misfit::Keyword(name)) => {
                format!("no longer takes `{}` by name, but {} it", self.old_name(name), calls(["passes", "pass"]))
            }
            Fault::Shifted(name, param) => {
                let passes = calls(["passes", "pass"]);
                format!(
                    "has its parameters in new places, so what {passes} for `{}` now fills {}",
                    self.old_name(name),
                    spelled(param)
                )
            }
        };
        let severity = if is_sure { RULE.severity } else { Severity::Suggestion };
        Some(Hit { severity, ..RULE.hit(at, &qualified, format!("`{qualified}` {problem}")) })
    }

    fn old_name(&self, name: Word) -> &str {
        let mut all = self.old.iter().flat_map(|(base, old)| params(old).iter().map(move |param| (base, param)));
        all.find(|(_, param)| param.name == name).map_or("", |(base, param)| word_at(base.source(), param.at as usize))
    }

    /// `forms` are the functions that the call may mean.
    fn fault(&self, whole: &Whole<'_>, call: &Use, forms: &[Id]) -> Option<Fault> {
        let (names, def) = (whole.names.on(Side::Head), self.id.def());
        let args = call.file.args_of(call.reference())?;
        let gives_receiver = names.gives_receiver(&call.file, call.number, &self.id);
        // A decorator may supply arguments, as a command-line parser does for a call with none.
        let is_wrapped = |id: &Id| id.def().is(flag::WRAPPED);
        if is_wrapped(&self.id)
            && (args.is_empty() || def.is(flag::FIXTURE) || !self.old.iter().all(|(_, old)| is_wrapped(old)))
            || gives_receiver && call.file.family == Family::Go
            // An annotation may generate other overloads.
            || call.file.family == Family::Java && self.id.file.scope(def.scope).is_open
        {
            return None;
        }
        let fitted = |id: &Id| {
            let has_rest = params(id).iter().any(|param| param.passing == Passing::Rest);
            // JavaScript drops the arguments that are too many.
            let kept =
                if id.def().is(flag::LENIENT) && !has_rest { params(id).len().min(args.len()) } else { args.len() };
            fit(params(id), &args[..kept], gives_receiver)
        };
        let before: Vec<Vec<Param>> = self.old.iter().filter_map(|(_, old)| fitted(old).ok()).collect();
        if before.is_empty() && !(self.old.is_empty() && args.is_empty()) {
            return None;
        }
        match (fitted(&self.id), &before[..], forms) {
            _ if forms
                .iter()
                .any(|form| *form != self.id && (form.def().kind != Kind::Function || fitted(form).is_ok())) =>
            {
                None
            }
            (Err(Misfit::Lacks(param)), ..) if def.is(flag::LENIENT) && !self.relies_on(param) => {
                let now: Vec<Param> = params(&self.id).iter().copied().take(args.len()).collect();
                self.shifted(whole, call, args, before.first()?, &now)
            }
            (Err(misfit), ..) => Some(Fault::Misfit(misfit)),
            (Ok(now), [before], [_]) if self.old.len() == 1 => self.shifted(whole, call, args, before, &now),
            _ => None,
        }
    }

    /// An argument of an unchanged call that fills another parameter than it did, because parameters moved.
    fn shifted(&self, whole: &Whole<'_>, call: &Use, args: &[Arg], before: &[Param], now: &[Param]) -> Option<Fault> {
        let row = call.reference().row;
        // Its arguments may each stand on a line of their own.
        let is_edited = |examined: &Examined<'_>| {
            let hunks = &examined.file.hunks;
            let next = hunks.get(hunks.partition_point(|hunk| hunk.head.end <= row));
            next.is_some_and(|hunk| hunk.head.start <= row + args.len() as u32 + 1)
        };
        if whole.head_of(&call.file.path).is_some_and(is_edited) {
            return None;
        }
        let has = |id: &Id, name: Word| params(id).iter().any(|param| param.name == name);
        let is_named_so =
            |arg: &Arg, name: Word| call.file.head_of(arg.value).is_some_and(|it| call.file.reference(it).name == name);
        before.iter().zip(now).zip(args).find_map(|((old, new), arg)| {
            let are_named =
                old.name != new.name && ![old.name, new.name].contains(&Word::NONE) && old.name != Word::of("_");
            let has_moved = has(&self.id, old.name) || self.old.iter().any(|(_, was)| has(was, new.name));
            (are_named && has_moved && new.passing != Passing::Rest && !is_named_so(arg, new.name))
                .then_some(Fault::Shifted(old.name, *new))
        })
    }

    /// Whether a JavaScript function computes with a parameter, and never asks if it was given.
    fn relies_on(&self, param: Param) -> bool {
        let (file, source) = (&self.head.file, self.head.source());
        let name = word_at(source, param.at as usize);
        let is_inside = |&&it: &&u32| file.owners(file.reference(it).scope).any(|owner| owner == self.id.number);
        let around = |&it: &u32| {
            let at = file.reference(it).at as usize;
            (source[..at].trim_end(), source.get(at + name.len()..).unwrap_or_default().trim_start())
        };
        let places: Vec<(&str, &str)> = file.refs_to(param.name).iter().filter(is_inside).map(around).collect();
        let is_tested = |(before, after): &(&str, &str)| {
            ["!", "typeof", "&&", "||", "==", "!=", "??"].iter().any(|sign| before.ends_with(sign))
                || before.ends_with("if (") && after.starts_with(')')
                || ["?", "&&", "||", "=", "!="].iter().any(|sign| after.starts_with(sign))
        };
        let is_handed_on = |(before, after): &(&str, &str)| {
            before.ends_with(['(', ',', '{', ':', '=']) && after.starts_with([')', ',', '}', ';'])
        };
        let is_documented_optional = source.contains(&format!("[{name}")) && source.contains("@param");
        param.name == Word::NONE
            || !places.iter().any(is_tested) && !places.iter().all(is_handed_on) && !is_documented_optional
    }
}
