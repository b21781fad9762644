//! Entities that come and go, and what changes in the declarations of those that stay.

use super::{Said, Tells, inside};
use crate::lang::syntax::Item;
use crate::review::parts::Touched;
use crate::review::signals::edit::Reading;
use crate::review::signals::tokens::{is_word, tokens};
use crate::{EntityChange, EntityKind, Side};

/// Languages in which a type stands before its name.
const TYPE_FIRST: &[&str] = &["java", "csharp", "c", "cpp"];
const MODIFIERS: &[&str] =
    &["public", "private", "protected", "internal", "static", "final", "inline", "explicit", "unsafe", "]", ")"];
const QUALITIES: &[&str] = &["async", "static", "abstract", "virtual", "unsafe", "synchronized"];
/// No more of a part's entities than this are spoken of.
const ENTITIES: usize = 20;

struct Parameter<'t> {
    name: &'t str,
    kind: Vec<&'t str>,
    default: &'t [&'t str],
    is_optional: bool,
}

struct Signature<'t> {
    /// What stands before the parameters.
    lead: &'t [&'t str],
    parameters: Vec<Parameter<'t>>,
    returns: &'t [&'t str],
}

pub(super) fn say(reading: &Reading<'_>, said: &mut Said) {
    let entities = &reading.sketch.entities;
    let with = |change: EntityChange| {
        let own = entities.iter().filter(move |entity| entity.change == change).map(|entity| entity.item);
        let outermost = own.clone().map(|item| item.parent).min();
        own.filter(move |item| Some(item.parent) == outermost && noun(item).is_some())
    };
    for (verb, change) in [("removes", EntityChange::Removed), ("adds", EntityChange::Added)] {
        let Some(first) = with(change).min_by_key(|item| !item.public) else { continue };
        let side = if change == EntityChange::Added { Side::Head } else { Side::Base };
        let declared = reading.examined.file.text(side).and_then(|text| text.as_str().get(first.declaration.clone()));
        let is_property = reading.examined.language.is_some_and(|it| matches!(it.name, "csharp" | "kotlin" | "swift"))
            && first.kind == EntityKind::Method
            && declared
                .is_some_and(|text| !text.contains(&format!("{}(", first.name)) && !text.trim_end().ends_with(')'));
        let noun = if is_property { "member" } else { noun(first).unwrap_or_default() };
        let what = format!("{}{noun}", if first.public { "public " } else { "" });
        let is_all = entities.iter().all(|entity| entity.change == change);
        match with(change).count() {
            1 if is_all && change == EntityChange::Added => said.add(Tells::Contract, format!("new {what}")),
            1 => said.add(Tells::Contract, format!("{verb} the {what} `{}`", first.name)),
            _ => said.list(Tells::Contract, verb, with(change).map(|item| item.name.as_str())),
        }
    }
    for entity in entities.iter().filter(|entity| entity.change == EntityChange::Declaration).take(ENTITIES) {
        let before = said.0.len();
        redeclared(reading, entity, said);
        if said.0.len() == before && entity.item.is_called() {
            said.add(Tells::Detail, format!("changes the declaration of `{}`", entity.item.name));
        }
    }
}

fn noun(item: &Item) -> Option<&'static str> {
    Some(match item.kind {
        EntityKind::Function => "function",
        EntityKind::Method => "method",
        EntityKind::Class if item.name.contains(" for ") => "implementation",
        EntityKind::Class | EntityKind::Type => "type",
        EntityKind::Constant => "value",
        EntityKind::Route => "route",
        _ => return None,
    })
}

fn redeclared(reading: &Reading<'_>, entity: &Touched<'_>, said: &mut Said) {
    let (Some(was), Some(language)) = (entity.was, reading.examined.language) else { return };
    let (item, language) = (entity.item, language.name);
    if was.name != item.name {
        said.add(Tells::Contract, format!("renames `{}` to `{}`", was.name, item.name));
    }
    if was.public != item.public {
        let word = if matches!(language, "javascript" | "typescript" | "tsx" | "go") { "exported" } else { "public" };
        said.add(Tells::Contract, format!("{} {word}", if item.public { "now" } else { "no longer" }));
    }
    let [old, new] = [(Side::Base, was), (Side::Head, item)].map(|(side, item)| -> Vec<&str> {
        let source = reading.examined.file.text(side).map_or("", |text| text.as_str());
        let code = reading.examined.outline(side).code_in(source, item.declaration.clone());
        code.flat_map(str::lines).flat_map(tokens).collect()
    });
    let (old_marks, new_marks) = (marks(&old), marks(&new));
    said.list(Tells::Danger, "no longer marked", old_marks.iter().copied().filter(|it| !new_marks.contains(it)));
    said.list(Tells::Logic, "now marked", new_marks.iter().copied().filter(|it| !old_marks.contains(it)));
    let Some((before, after)) = signature(&old, was, language).zip(signature(&new, item, language)) else { return };
    for word in QUALITIES.iter().filter(|word| before.lead.contains(word) != after.lead.contains(word)) {
        said.add(Tells::Contract, format!("{} {word}", if after.lead.contains(word) { "now" } else { "no longer" }));
    }
    parameters(&before.parameters, &after.parameters, language, said);
    if before.returns != after.returns {
        said.add(Tells::Logic, "changes its return type");
    }
}

/// The names of the decorators and attributes that lead a declaration.
fn marks<'t>(mut tokens: &[&'t str]) -> Vec<&'t str> {
    let mut marks = Vec::new();
    loop {
        let bracket = usize::from(tokens.first() == Some(&"#"));
        tokens = match tokens {
            ["@", rest @ ..] if !rest.is_empty() => {
                let name = rest.chunks(2).take_while(|pair| pair.get(1) == Some(&".")).count() * 2;
                marks.extend(rest.get(name));
                let arguments = inside(rest, name + 1).filter(|_| rest[name + 1] == "(");
                rest.get(name + 1 + arguments.map_or(0, |tokens| tokens.len() + 2)..).unwrap_or_default()
            }
            _ if tokens.get(bracket) == Some(&"[")
                && let Some(inner) = inside(tokens, bracket) =>
            {
                marks.extend(inner.iter().take_while(|token| !matches!(**token, "(" | "=")).last());
                &tokens[bracket + inner.len() + 2..]
            }
            _ => return marks,
        };
    }
}

fn signature<'t>(tokens: &'t [&'t str], item: &Item, language: &str) -> Option<Signature<'t>> {
    let name = item.identifier().filter(|_| item.is_called())?;
    let is_name = |&at: &usize| tokens[at] == name && (at == 0 || tokens[at - 1] != "@");
    let named = (0..tokens.len()).find(is_name)?;
    let mut angles = 0;
    let open = (named..tokens.len()).find(|&at| {
        angles += i32::from(tokens[at] == "<") - i32::from(tokens[at] == ">");
        tokens[at] == "(" && angles == 0
    })?;
    let list = inside(tokens, open)?;
    let returns = if TYPE_FIRST.contains(&language) {
        Some(&tokens[named.saturating_sub(1)..named]).filter(|last| !last.iter().any(|it| MODIFIERS.contains(it)))
    } else {
        tokens[open + list.len() + 2..].split(|token| matches!(*token, "where" | "=>" | "throws" | ";")).next()
    };
    let mut depth = 0;
    let each = list.split(|token| {
        depth +=
            i32::from(matches!(*token, "(" | "[" | "{" | "<")) - i32::from(matches!(*token, ")" | "]" | "}" | ">"));
        *token == "," && depth == 0
    });
    // A bare `*` or `/` only divides Python's parameters.
    let each = each.filter(|tokens| tokens.iter().any(|token| is_word(token)));
    let mut parameters: Vec<_> = each.map(|tokens| parameter(tokens, language)).collect::<Option<_>>()?;
    // In Go's `a, b int`, both have the type.
    for at in (0..parameters.len()).rev().filter(|_| language == "go") {
        if parameters[at].kind.is_empty() {
            parameters[at].kind = parameters.get(at + 1)?.kind.clone();
        }
    }
    Some(Signature { lead: &tokens[..open], parameters, returns: returns.unwrap_or_default() })
}

/// `None` for a pattern, which has no one name.
fn parameter<'t>(tokens: &'t [&'t str], language: &str) -> Option<Parameter<'t>> {
    let (declared, default) = tokens.split_at(tokens.iter().position(|token| *token == "=").unwrap_or(tokens.len()));
    let lead =
        declared.split(|token| *token == ":").next().filter(|lead| !matches!(lead.first(), Some(&("{" | "("))))?;
    let mut words = lead.iter().copied().filter(|token| is_word(token));
    // Go's parameters need no names, and then a type's package is none.
    if language == "go" && (!is_word(lead.first()?) || lead.get(1) == Some(&".")) {
        return None;
    }
    let name = if language == "go" { words.next() } else { words.next_back() }?;
    let is_spread = lead.iter().any(|token| matches!(*token, ".." | "params" | "vararg") && *token != name);
    let is_starred = matches!(language, "python" | "ruby") && matches!(lead[0], "*" | "&");
    let has_keyword_default = language == "ruby" && declared.len() > lead.len() + 1;
    Some(Parameter {
        name,
        kind: declared.iter().copied().filter(|token| *token != name && *token != "mut").collect(),
        default,
        is_optional: !default.is_empty() || is_spread || is_starred || has_keyword_default || lead.ends_with(&["?"]),
    })
}

fn parameters(old: &[Parameter<'_>], new: &[Parameter<'_>], language: &str, said: &mut Said) {
    fn only<'p, 't>(own: &'p [Parameter<'t>], others: &[Parameter<'_>]) -> Vec<(usize, &'p Parameter<'t>)> {
        own.iter().enumerate().filter(|(_, own)| others.iter().all(|other| other.name != own.name)).collect()
    }
    let (gone, come) = (only(old, new), only(new, old));
    if let ([(from, old)], [(to, new)]) = (&gone[..], &come[..])
        && from == to
    {
        return said.add(Tells::Contract, format!("the parameter `{}` becomes `{}`", old.name, new.name));
    }
    let added = |is_optional| come.iter().filter(move |(_, it)| it.is_optional == is_optional).map(|(_, it)| it.name);
    // JavaScript requires none, and in Rust and Go a receiver is none.
    let required = if language == "javascript" { "adds the parameter" } else { "adds the required parameter" };
    said.nouns(Tells::Contract, required, added(false).filter(|name| *name != "self"));
    said.nouns(Tells::Contract, "removes the parameter", gone.iter().map(|(_, it)| it.name).filter(|it| *it != "self"));
    said.nouns(Tells::Logic, "adds the optional parameter", added(true));
    let kept = || old.iter().filter_map(|old| Some((old, new.iter().position(|new| new.name == old.name)?)));
    if !kept().map(|(_, place)| place).is_sorted() {
        said.add(Tells::Contract, "reorders its parameters");
    }
    let differs = |how: fn(&Parameter<'_>, &Parameter<'_>) -> bool| {
        kept().filter(move |&(old, place)| how(old, &new[place])).map(|(old, _)| old.name)
    };
    said.list(Tells::Contract, "now requires", differs(|old, new| old.is_optional && !new.is_optional));
    said.list(Tells::Logic, "no longer requires", differs(|old, new| !old.is_optional && new.is_optional));
    let same_need = differs(|old, new| old.is_optional == new.is_optional && old.default != new.default);
    said.list(Tells::Contract, "changes the default of", same_need);
    let retyped = differs(|old, new| old.is_optional == new.is_optional && old.kind != new.kind);
    said.list(Tells::Logic, "changes the type of", retyped.filter(|name| *name != "self"));
}
