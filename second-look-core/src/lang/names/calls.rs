//! Matches a call's arguments with a function's parameters.

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;

use super::symbols::{Arg, Family, Kind, Param, Passing, Role, Term, flag};
use super::values::Value;
use super::{Answer, Ask, File, Id, Resolver};
use crate::lang::mentions::Word;

/// Why a call does not fit a function.
#[derive(Clone, Copy)]
pub(crate) enum Misfit {
    /// It gives nothing for this parameter.
    Lacks(Param),
    TooMany,
    /// It gives this keyword, which the function does not take.
    Keyword(Word),
}

/// The parameter that each argument fills, as far as that is known. The first is the receiver if `gives_receiver`.
pub(crate) fn fit(params: &[Param], args: &[Arg], gives_receiver: bool) -> Result<Vec<Param>, Misfit> {
    let params: Vec<&Param> = params.iter().filter(|it| gives_receiver || it.passing != Passing::Receiver).collect();
    let like = |passing: Passing| params.iter().position(|param| param.passing == passing);
    let by_place =
        |at: &usize| matches!(params[*at].passing, Passing::Receiver | Passing::Positional | Passing::Either);
    let (mut places, mut filled, mut is_spread) = ((0..params.len()).filter(by_place), Vec::new(), false);
    for arg in args {
        is_spread |= arg.is_spread;
        let by_name = |param: &&Param| {
            param.name == arg.keyword && matches!(param.passing, Passing::Either | Passing::Keyword | Passing::Rest)
        };
        filled.push(match arg.keyword {
            Word::NONE if is_spread => continue,
            Word::NONE => places.find(|at| !filled.contains(at)).or(like(Passing::Rest)).ok_or(Misfit::TooMany)?,
            name => params.iter().position(by_name).or(like(Passing::Keywords)).ok_or(Misfit::Keyword(name))?,
        });
    }
    let is_needed = |param: &Param| !param.is_optional && !matches!(param.passing, Passing::Rest | Passing::Keywords);
    match (0..params.len()).find(|at| !is_spread && is_needed(params[*at]) && !filled.contains(at)) {
        Some(lacking) => Err(Misfit::Lacks(*params[lacking])),
        None => Ok(filled.into_iter().map(|at| *params[at]).collect()),
    }
}

fn words(names: &str) -> HashSet<Word> {
    names.split(' ').map(Word::of).collect()
}

static NUMBERS: LazyLock<HashSet<Word>> =
    LazyLock::new(|| words("byte sbyte short ushort int uint long ulong char float double decimal"));

/// The other types of Java and C# from which nothing inherits.
static FINAL: LazyLock<HashSet<Word>> = LazyLock::new(|| words("boolean bool String string []"));

/// The types to or from which some of those convert unasked.
static WIDE: LazyLock<HashSet<Word>> = LazyLock::new(|| {
    words(
        "Boolean Byte Character Short Integer Long Float Double Number CharSequence Comparable Serializable \
        Int32 Int64 Span ReadOnlySpan Memory ReadOnlyMemory Array IEnumerable ICollection IList IReadOnlyList dynamic",
    )
});

impl Resolver<'_> {
    /// Whether a call passes its receiver among its arguments, as `Cart.total(cart)` does.
    pub fn gives_receiver(self, file: &Arc<File>, call: u32, function: &Id) -> bool {
        let reference = file.reference(call);
        match file.term(reference.of) {
            _ if function.def().is(flag::CLASS_METHOD) || reference.name != function.def().name => false,
            _ if file.family == Family::Rust => reference.is_path,
            Term::Bare => file.family == Family::CSharp,
            Term::Ref(of) => self.answer(file, of).sure().iter().any(|id| id.def().kind == Kind::Type),
            _ => false,
        }
    }

    fn filled(self, function: &Id, ask: Ask<'_>) -> Option<Result<Vec<Param>, Misfit>> {
        let (number, call) = ask.by?;
        let params = function.file.params_of(function.def());
        let has_receiver = params.first().is_some_and(|first| first.passing == Passing::Receiver);
        Some(fit(params, ask.file.args_of(call)?, has_receiver && self.gives_receiver(ask.file, number, function)))
    }

    /// Whether the asking call has the right number of arguments for a function, or is no call.
    pub(super) fn may_take(self, function: &Id, ask: Ask<'_>) -> bool {
        self.filled(function, ask).is_none_or(|filled| filled.is_ok())
    }

    /// Whether a value can be given for a parameter's type. `None` if that is not known.
    pub(super) fn converts(self, value: &Value, wanted: &Value) -> Option<bool> {
        let is_final = |name: &Word| NUMBERS.contains(name) || FINAL.contains(name);
        match (value.base(), wanted.base()) {
            (_, Value::Outside(name)) if [Word::of("Object"), Word::of("object")].contains(name) => Some(true),
            (Value::Null, Value::Outside(name)) if NUMBERS.contains(name) => None,
            (Value::Null, _) => Some(true),
            (Value::Outside(own), Value::Outside(name)) if own == name => match (value, wanted) {
                (Value::Generic(own), Value::Generic(other)) if FINAL.contains(name) => {
                    self.converts(&own[1], &other[1])
                }
                _ => Some(true),
            },
            (Value::Outside(own), Value::Outside(name)) if NUMBERS.contains(own) && NUMBERS.contains(name) => None,
            (Value::Outside(own), Value::Outside(name)) if is_final(own) && is_final(name) => Some(false),
            (Value::Outside(own), Value::Outside(name))
                if (is_final(own) || is_final(name)) && !WIDE.contains(own) && !WIDE.contains(name) =>
            {
                Some(false)
            }
            (Value::Outside(_), Value::Type(_)) => Some(false),
            (Value::Type(class), Value::Type(base)) => {
                Some(self.lineage(class).0.iter().any(|own| own.def().name == base.def().name))
            }
            (Value::Type(class), Value::Outside(name)) if is_final(name) || self.lineage(class).1 => Some(false),
            _ => None,
        }
    }

    /// Narrows functions of one name down to the one that the asking call means.
    pub(super) fn overload(self, found: Answer, ask: Ask<'_>) -> Answer {
        let Answer::Sure(all) = &found else { return found };
        let are_overloads = all.len() > 1 && all.iter().all(|id| id.def().kind == Kind::Function);
        if !are_overloads || !ask.file.family.has_overloads() || ask.role == Role::Import {
            return found;
        }
        let Some(args) = ask.by.and_then(|(_, call)| ask.file.args_of(call)) else {
            return Answer::Likely(all.clone());
        };
        let fitting = all.iter().filter_map(|id| Some((id, self.filled(id, ask)?.ok()?)));
        let fitting: Vec<(&Id, Vec<Param>)> = fitting.collect();
        if let [(only, _)] = fitting[..] {
            return Answer::Sure(vec![only.clone()]);
        }
        let given: Vec<Value> = args.iter().map(|arg| self.type_of_argument(ask.file, arg.value)).collect();
        // Each that may take the arguments, with whether each argument has just its parameter's type.
        let mut left: Vec<(&Id, Vec<Value>)> = Vec::new();
        for (id, params) in &fitting {
            let wanted: Vec<Value> = params.iter().map(|param| self.type_of(id, param)).collect();
            let is_rest = |at: usize| params[at].passing == Passing::Rest;
            let takes = |(at, wanted): (usize, &Value)| is_rest(at) || self.converts(&given[at], wanted) != Some(false);
            left.extend(wanted.iter().enumerate().all(takes).then_some((*id, wanted)));
        }
        // Where the overloads differ, an argument of just one's type settles it.
        let differ = |at: usize| left.iter().any(|(_, wanted)| wanted.get(at) != left[0].1.get(at));
        let is_exact = |wanted: &[Value]| {
            let same = |at: usize| given[at].name().is_some() && given[at].name() == wanted[at].name();
            (0..wanted.len()).all(|at| !differ(at) || same(at))
        };
        let mut exact: Vec<&Id> = left.iter().filter(|(_, wanted)| is_exact(wanted)).map(|(id, _)| *id).collect();
        if exact.len() > 1 {
            exact.retain(|id| id.file.params_of(id.def()).len() == args.len());
        }
        match exact[..] {
            [only] => Answer::Sure(vec![only.clone()]),
            _ if left.is_empty() => Answer::Likely(all.clone()),
            _ => Answer::Likely(left.into_iter().map(|(id, _)| id.clone()).collect()),
        }
    }

    /// What a call runs: the function that it names, or the constructor of the class that it does.
    pub fn callee(self, file: &Arc<File>, call: u32) -> Answer {
        let (answer, reference) = (self.answer(file, call), file.reference(call));
        match answer.sure().first() {
            Some(class) if class.def().kind == Kind::Type && reference.args.is_some() => {
                let name = file.family.constructor();
                let ask = Ask { name, role: Role::Function, file, by: Some((call, reference)) };
                self.overload(self.in_type(class, ask), ask)
            }
            _ => answer,
        }
    }
}
