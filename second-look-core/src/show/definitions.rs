//! Where the names on a line are defined.

use std::sync::{Mutex, PoisonError};

use crate::base::text::{Text, word_at};
use crate::lang::names::Names;
use crate::lang::names::symbols::FILE;
use crate::{Change, Options, RepoPath, Result, Side};

/// Where a name is defined.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// The name, as the line that uses it spells it.
    pub name: String,
    /// The file, on the same side as that line.
    pub path: RepoPath,
    /// The line, from 1.
    pub line: u32,
    /// False if it is one of several that the name may mean.
    pub is_sure: bool,
}

/// Looks up definitions in the two snapshots of one change, and remembers the files that it has parsed.
///
/// ```
/// use second_look_core::lines::Definitions;
/// use second_look_core::{Change, MemorySnapshot, Options, Side};
///
/// let base = || MemorySnapshot::new().file("cart.py", "def total(): pass\n");
/// let change = Change::new(base(), base().file("pay.py", "import cart\ncart.total()\n"));
/// let found = Definitions::new(&change, &Options::new())?.on_line(Side::Head, &"pay.py".into(), 2)?;
/// assert_eq!((found[1].name.as_str(), &found[1].path), ("total", &"cart.py".into()));
/// # Ok::<(), second_look_core::Error>(())
/// ```
pub struct Definitions {
    change: Change,
    options: Options,
    names: Mutex<Names>,
}

impl Definitions {
    /// It parses nothing until it is asked.
    pub fn new(change: &Change, options: &Options) -> Result<Self> {
        Ok(Self { change: change.clone(), options: options.clone(), names: Mutex::new(Names::of(change, options)?) })
    }

    /// The definitions of the names on a line, in the line's order. A name that is a local variable, that comes from
    /// a library or that cannot be resolved has none. `path` is the file's on that side.
    pub fn on_line(&self, side: Side, path: &RepoPath, line: u32) -> Result<Vec<Definition>> {
        let names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        names.renew();
        let resolver = names.on(side);
        let Some((entry, file)) = resolver.entry(path).zip(resolver.file(path)) else { return Ok(Vec::new()) };
        let Some(text) = Text::decode(&self.change.snapshot(side).read(&entry)?) else { return Ok(Vec::new()) };
        let masker = self.change.masker(&self.options.cancel)?;
        let mut on_line: Vec<u32> =
            (0..file.refs.len() as u32).filter(|&it| file.reference(it).row + 1 == line).collect();
        on_line.sort_by_key(|&number| file.reference(number).at);
        let mut found: Vec<Definition> = Vec::new();
        for number in on_line.into_iter().take(100) {
            let answer = resolver.answer(&file, number);
            // A call of a class leads to its constructor, if it has one.
            let answer = Some(resolver.callee(&file, number)).filter(|it| !it.ids().is_empty()).unwrap_or(answer);
            let ids = answer
                .ids()
                .iter()
                .filter(|id| id.number == FILE || !id.file.is_local(id.def()) || id.def().inner.is_some());
            for id in ids.take(if answer.sure().is_empty() { 8 } else { 1 }) {
                let written = text.as_str().get(file.reference(number).at as usize..).unwrap_or_default();
                let name = match word_at(written, 0) {
                    "" => String::from_utf8_lossy(id.file.path.name()),
                    name => masker.label(name),
                };
                let (path, line, is_sure) = (id.file.path.clone(), id.def().row + 1, !answer.sure().is_empty());
                let definition = Definition { name: name.into_owned(), path, line, is_sure };
                found.extend((!found.contains(&definition)).then_some(definition));
            }
        }
        Ok(found)
    }
}
