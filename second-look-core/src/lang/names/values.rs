//! Works out the type of an expression, as far as stated types and constructors tell it.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::symbols::{Expr, FILE, Family, Kind, Param, Role, Term, flag};
use super::{Answer, Ask, File, Id, Package, Resolver};
use crate::lang::mentions::Word;

/// A type, or a value of it.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Unknown,
    Null,
    /// A type of the language or of a library.
    Outside(Word),
    /// A class, or a module.
    Type(Id),
    /// The bases of a class.
    Above(Id),
    Package(Package),
    /// A type with its first and its last argument.
    Generic(Arc<[Value; 3]>),
}

/// What a well-known name of a standard library does with the type that it is given.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// A wrapper whose members are those of what it holds.
    Transparent,
    /// A method that gives the same again.
    Same,
    /// A method that gives what a container holds.
    Unwraps,
    /// A method that gives an item, or in Rust an `Option` of one.
    Item,
    /// A Rust method that gives a `Result` of the same.
    Wraps,
}

static KNOWN: LazyLock<HashMap<Word, Known>> = LazyLock::new(|| {
    let rows = [
        (
            Known::Transparent,
            "Box Rc Arc Cow Pin Mutex RwLock RefCell MutexGuard LazyLock Lazy Promise PromiseLike Awaitable Task \
             ValueTask Nullable NonNullable Readonly Partial Required Omit Pick ClassVar Final Annotated Type type",
        ),
        (
            Known::Same,
            "clone cloned copied to_owned as_ref as_mut as_deref borrow borrow_mut iter iter_mut into_iter rev \
             map_err context with_context ok ok_or ok_or_else take ConfigureAwait default iterator",
        ),
        (Known::Unwraps, "unwrap expect unwrap_or unwrap_or_else unwrap_or_default orElse orElseThrow"),
        (Known::Item, "get get_mut first last next pop peek poll find First Single Last"),
        (Known::Wraps, "lock"),
    ];
    rows.into_iter().flat_map(|(known, names)| names.split(' ').map(move |name| (Word::of(name), known))).collect()
});

impl Value {
    /// The type without its arguments.
    pub fn base(&self) -> &Self {
        if let Self::Generic(parts) = self { &parts[0] } else { self }
    }

    pub fn name(&self) -> Option<Word> {
        match self.base() {
            Self::Outside(name) => Some(*name),
            Self::Type(class) => Some(class.def().name),
            _ => None,
        }
    }

    /// As the type of a value, which no namespace is.
    fn into_type(self) -> Self {
        if let Self::Package(Package::Namespace(_, name)) = self { Self::Outside(name) } else { self }
    }

    fn holding(item: Self) -> Self {
        Self::Generic(Arc::new([Self::Outside(Word::NONE), item.clone(), item]))
    }
}

impl Resolver<'_> {
    pub(super) fn value(self, file: &Arc<File>, expr: Expr) -> Value {
        match file.term(expr) {
            Term::Unknown | Term::Root | Term::Specifier(_) | Term::Children => Value::Unknown,
            Term::Bare => Value::Null,
            Term::BuiltIn(name) => Value::Outside(name),
            Term::Super(class) => Value::Above(Id::new(file, class)),
            term => {
                let (values, key) = (&self.names.values[self.side as usize], (file.number, expr.0));
                if let Some(known) = values.borrow().get(&key) {
                    return known.clone();
                }
                self.deeper(Value::Unknown, || {
                    let value = self.evaluate(file, term);
                    // A name that is still being looked up may yet be found.
                    if value != Value::Unknown || !matches!(term, Term::Ref(_) | Term::Generic(_)) {
                        values.borrow_mut().insert(key, value.clone());
                    }
                    value
                })
            }
        }
    }

    fn evaluate(self, file: &Arc<File>, term: Term) -> Value {
        match term {
            Term::Def(def) => self.held(&Id::new(file, def)),
            Term::Ref(number) => self.named(file, number),
            Term::Call(number) => self.returned(file, number),
            Term::Generic([base, first, last]) => {
                let base = self.value(file, base).into_type();
                let is_wrapper = |name: &Word| {
                    KNOWN.get(name) == Some(&Known::Transparent)
                        || file.family == Family::Python && *name == Word::of("Optional")
                };
                let argument = |expr: Expr| self.value(file, expr).into_type();
                match base.base() {
                    Value::Outside(name) if is_wrapper(name) => argument(first),
                    // An argument is worked out only if the type may be a container.
                    Value::Type(_) | Value::Unknown => base,
                    base => Value::Generic(Arc::new([base.clone(), argument(first), argument(last)])),
                }
            }
            Term::First(whole) => self.argument(self.value(file, whole), 1),
            Term::Last(whole) => self.argument(self.value(file, whole), 2),
            Term::Up(levels) => self.python_package(file, levels),
            Term::Crate => self.crate_root(file).map_or(Value::Unknown, |root| Value::Type(Id::new(&root, FILE))),
            Term::Parent(module) => match self.value(file, module) {
                Value::Type(module) => self.parent_module(&module).map_or(Value::Unknown, Value::Type),
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        }
    }

    fn argument(self, whole: Value, which: usize) -> Value {
        match whole {
            Value::Generic(parts) => parts[which].clone(),
            // A named list of Go, or a tuple struct of Rust.
            Value::Type(class) => match self.value(&class.file, class.def().value) {
                Value::Generic(parts) => parts[which].clone(),
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        }
    }

    fn named(self, file: &Arc<File>, number: u32) -> Value {
        let reference = file.reference(number);
        match self.answer(file, number) {
            Answer::Sure(ids) => self.agreed(&ids, |id| self.held(id)),
            Answer::Package(package) => Value::Package(package),
            Answer::Missing { .. }
                if reference.of == Expr::BARE && matches!(file.family, Family::Java | Family::CSharp) =>
            {
                Value::Package(Package::Namespace(Word::NONE.then(reference.name), reference.name))
            }
            Answer::Missing { .. } if reference.of == Expr::BARE => Value::Outside(reference.name),
            // A member of something from outside is a type only if it is written as one.
            Answer::Outside if self.is_path(file, number) => Value::Outside(reference.name),
            _ => Value::Unknown,
        }
    }

    /// Whether a name is imported or reached through imports, and not through a value.
    fn is_path(self, file: &Arc<File>, number: u32) -> bool {
        let reference = file.reference(number);
        match file.term(reference.of) {
            Term::Ref(before) if !matches!(reference.role, Role::Type | Role::Import) => {
                matches!(self.answer(file, before), Answer::Outside) && self.is_path(file, before)
            }
            Term::Bare => true,
            _ => matches!(reference.role, Role::Type | Role::Import),
        }
    }

    /// What all of these give. A stated type settles it, and null says nothing.
    fn agreed(self, ids: &[Id], value: impl Fn(&Id) -> Value) -> Value {
        let is_settled = |id: &&Id| match id.def().kind {
            Kind::Function => id.def().is(flag::PROPERTY),
            Kind::Variable => id.def().is(flag::STATED) && id.def().value != Expr::UNKNOWN,
            _ => id.file.family != Family::Python || ids.iter().all(|id| id.def().kind != Kind::Variable),
        };
        if let Some(settled) = ids.iter().find(is_settled) {
            return value(settled);
        }
        // A name that is set many times over is not worth following.
        let mut values = ids.iter().filter(|_| ids.len() <= 6).map(value).filter(|value| *value != Value::Null);
        let first = values.next().unwrap_or(Value::Unknown);
        if first != Value::Unknown && values.all(|other| other == first) { first } else { Value::Unknown }
    }

    /// The value of a name that means this definition.
    fn held(self, id: &Id) -> Value {
        let def = id.def();
        match def.kind {
            Kind::Module | Kind::Type if def.inner.is_some() => Value::Type(id.clone()),
            Kind::Function if !def.is(flag::PROPERTY) => Value::Unknown,
            Kind::Variable if def.is(flag::FIXTURE) => self.fixture(id),
            _ => self.own_value(id),
        }
    }

    fn own_value(self, id: &Id) -> Value {
        let (values, key) = (&self.names.values[self.side as usize], (id.file.number, !id.number));
        if let Some(known) = values.borrow().get(&key) {
            return known.clone();
        }
        // A value that is made from itself finds this.
        values.borrow_mut().insert(key, Value::Unknown);
        let value = self.value(&id.file, id.def().value).into_type();
        values.borrow_mut().insert(key, value.clone());
        value
    }

    fn returned(self, file: &Arc<File>, number: u32) -> Value {
        let (reference, answer) = (file.reference(number), self.answer(file, number));
        let result = |id: &Id| match id.def().kind {
            Kind::Type => self.held(id),
            Kind::Function if !id.def().is(flag::PROPERTY) => self.own_value(id),
            _ => Value::Unknown,
        };
        if !answer.ids().is_empty() {
            return self.agreed(answer.ids(), result);
        }
        let (of, is_rust) = (self.value(file, reference.of), file.family == Family::Rust);
        match (KNOWN.get(&reference.name), &of) {
            (_, Value::Null) | (_, Value::Package(_)) => Value::Unknown,
            (Some(Known::Same), _) => of,
            (Some(Known::Wraps), _) if is_rust => Value::holding(of),
            (Some(Known::Unwraps), Value::Generic(parts)) => parts[1].clone(),
            (Some(Known::Item), Value::Generic(parts)) if is_rust => Value::holding(parts[2].clone()),
            (Some(Known::Item), Value::Generic(parts)) => parts[2].clone(),
            _ => Value::Unknown,
        }
    }

    pub(super) fn type_of(self, function: &Id, param: &Param) -> Value {
        self.value(&function.file, param.ty).into_type()
    }

    pub(super) fn type_of_argument(self, file: &Arc<File>, argument: Expr) -> Value {
        self.value(file, argument).into_type()
    }

    /// pytest fills a test's parameter from the fixture of its name, in the file or in a `conftest.py` above it.
    fn fixture(self, param: &Id) -> Value {
        let (home, name) = (&param.file, param.def().name);
        let own = home.owners(param.def().scope).next().map(|function| Id::new(home, function));
        let shared = home.path.folders().filter_map(|folder| self.file(&folder.join("conftest.py")));
        let in_file = |file: Arc<File>| {
            let found = self.declared_in(&file, FILE, Ask::new(name, Role::Value, &file));
            found.sure().iter().find(|id| id.def().is(flag::FIXTURE) && Some(*id) != own.as_ref()).cloned()
        };
        std::iter::once(home.clone()).chain(shared).find_map(in_file).map_or(Value::Unknown, |it| self.own_value(&it))
    }
}
