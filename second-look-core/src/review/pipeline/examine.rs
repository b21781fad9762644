//! Does all that needs a file's trees at once, so that only one file's are alive on each thread.
//!
//! The result depends on little but the file's two versions, so it is kept in the cache. A review after one more edit
//! then parses only the edited file.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Deserialize;

use crate::base::digest::Digest;
use crate::base::limits;
use crate::change::diff::ChangedFile;
use crate::change::settings::Settings;
use crate::checks::outcome::Outcome;
use crate::checks::secrets::Masker;
use crate::checks::{proof, rules, secrets};
use crate::lang::examined::{Examined, Parsed};
use crate::lang::names::{self, Symbols};
use crate::lang::stash::{self, Stash};
use crate::{Cancel, Change, FileContent, Noise, Options, Result, Side, Stage};

/// What each file showed alone, by the file's index.
#[derive(Default)]
pub(super) struct EachFile<'a> {
    pub files: Vec<Examined<'a>>,
    pub proofs: Vec<proof::Evidence>,
    pub rules: Vec<rules::Evidence>,
    pub secrets: Vec<Outcome>,
    pub symbols: Vec<[Option<Symbols>; 2]>,
}

/// What the checks saw in one file's trees.
type Seen = (proof::Evidence, rules::Evidence, [Option<Symbols>; 2]);

/// An entry of the cache.
#[derive(Deserialize)]
struct Kept {
    parsed: Parsed,
    proofs: proof::Evidence,
    rules: rules::Evidence,
    base_symbols: Option<Symbols>,
    /// Those of the head have an entry of their own, since a later change may leave the file alone.
    has_head_symbols: bool,
    /// Whether the scan for secrets found nothing on either side.
    is_clean: bool,
}

/// A changed file, with what the cache has of it.
struct Waiting<'a> {
    examined: Examined<'a>,
    key: Option<Digest>,
    kept: Option<Kept>,
}

struct Examiner<'a> {
    crates: proof::Crates<'a>,
    symbols: names::Store,
    stash: Stash,
    masker: &'a Masker,
    cancel: &'a Cancel,
    /// Held while a large file's trees are alive.
    large: Mutex<()>,
}

/// It scans the change for secrets on the way, and gives what hides them.
pub(super) fn examine<'a>(
    change: &'a Change,
    changed: &'a [ChangedFile],
    labels: Vec<Option<Noise>>,
    settings: &Settings,
    options: &Options,
) -> Result<(EachFile<'a>, &'a Masker)> {
    let (stash, cancel) = (Stash::new(change, options, "edits"), &options.cancel);
    let waiting = |(index, (file, label)): (usize, (&'a ChangedFile, Option<Noise>))| {
        // A file does not escape the rules by moving into an excluded folder.
        let excluded = settings.excludes(&file.path) && file.old_path().is_none_or(|old| settings.excludes(old));
        let examined = Examined::new(index, file, label, excluded);
        let key = key(&examined);
        Waiting { kept: key.as_ref().and_then(|key| stash.get(key)), examined, key }
    };
    let waiting: Vec<Waiting<'a>> = changed.iter().zip(labels).enumerate().map(waiting).collect();
    let clean: Vec<bool> = waiting.iter().map(|it| it.kept.as_ref().is_some_and(|kept| kept.is_clean)).collect();
    let masker = &**change.masker_knowing(changed, &clean, cancel)?;

    let (crates, symbols) = (proof::Crates::new(&*change.head), names::Store::new(change, options));
    let (examiner, done) =
        (Examiner { crates, symbols, stash, masker, cancel, large: Mutex::default() }, AtomicUsize::new(0));
    let one = |Waiting { mut examined, key, kept }: Waiting<'a>| {
        cancel.check()?;
        let recalled = kept.and_then(|kept| examiner.recall(&mut examined, kept));
        let seen = recalled.unwrap_or_else(|| examiner.look(&mut examined, key));
        let secrets = secrets::examine(&examined, masker);
        options.report(Stage::Parsing, done.fetch_add(1, Ordering::Relaxed) + 1, changed.len());
        Ok((examined, seen, secrets))
    };
    let results: Vec<_> = waiting.into_par_iter().with_max_len(1).map(one).collect::<Result<_>>()?;
    let mut each = EachFile::default();
    for (examined, (proofs, rules, symbols), secrets) in results {
        each.files.push(examined);
        each.proofs.push(proofs);
        each.rules.push(rules);
        each.secrets.push(secrets);
        each.symbols.push(symbols);
    }
    Ok((each, masker))
}

/// All that a file's entry depends on. An excerpt's hunks do not follow from its text, so it has no entry.
fn key(examined: &Examined<'_>) -> Option<Digest> {
    let file = Some(examined.file).filter(|file| file.content == FileContent::Text)?;
    let mut key = stash::key(examined.languages().into_iter().flatten());
    for version in [&file.base, &file.head] {
        match version {
            Some(version) => key.add(version.entry.path.as_bytes()).add(version.digest.as_bytes()),
            None => key.add(""),
        };
    }
    key.add(postcard::to_allocvec(&(&examined.noise, examined.excluded)).ok()?);
    Some(key)
}

impl Examiner<'_> {
    fn look(&self, examined: &mut Examined<'_>, key: Option<Digest>) -> Seen {
        let is_large = |side| examined.file.text(side).is_some_and(|it| it.as_str().len() > limits::SIDE_BY_SIDE_BYTES);
        let _alone = Side::BOTH.into_iter().any(is_large).then(|| self.large.lock());
        let trees = examined.parse(self.cancel);
        let proofs = proof::examine(examined, &trees, &self.crates, self.cancel);
        let rules = rules::examine(examined, &trees);
        let [base, head] = names::examine(examined, &trees, &self.symbols, self.cancel);
        let versions = || [&examined.file.base, &examined.file.head].into_iter().flatten();
        // An entry quotes names and lines, which could hold a secret. A cancelled parse looks like one that failed.
        let may_keep = versions().all(|version| self.masker.shows_all(version)) && !self.cancel.is_cancelled();
        if let Some(key) = key.filter(|_| may_keep) {
            let is_clean = versions().all(|version| self.masker.is_clean(version));
            // The fields of `Kept`, in order.
            self.stash.put(&key, &(examined.parsed(), &proofs, &rules, &base, head.is_some(), is_clean));
        }
        (proofs, rules, [base, head])
    }

    fn recall(&self, examined: &mut Examined<'_>, kept: Kept) -> Option<Seen> {
        let proofs = kept.proofs.recalled(examined, &self.crates)?;
        let head = match examined.file.head.as_ref().filter(|_| kept.has_head_symbols) {
            Some(head) => Some(self.symbols.get(&head.entry)?),
            None => None,
        };
        examined.recall(kept.parsed);
        Some((proofs, kept.rules.recalled(examined), [kept.base_symbols, head]))
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use crate::testing::changed;
    use crate::{Options, Review, Timings, review};

    const FORMATTED: (&str, &str) = ("m.py", " def f():\n-    return g(1,2)\n+    return g(1, 2)");
    const SKIPPED: (&str, &str) = ("test_m.py", " import pytest\n+@pytest.mark.skip\n def test_f():\n     assert f()");
    const BROKEN: (&str, &str) = ("n.js", " function a() {\n-  return 1\n+  return ) 1\n }\n function b() {}");
    const RENAMED: (&str, &str) = ("p.py", "-def old():\n+def new():\n     return 1");
    const CALLER: (&str, &str) = ("q.py", " from p import old\n old()");

    /// The review with a cache, which must be the same as without, and whether a changed file was parsed for it.
    fn cached(files: &[(&str, &str)], cache: &Path) -> (Review, bool) {
        let [kept, fresh] =
            [Options::new().cache_dir(cache), Options::new()].map(|it| review(&changed(files), &it).unwrap());
        let json =
            |review: &Review| serde_json::to_value(Review { timings: Timings::default(), ..review.clone() }).unwrap();
        assert_eq!(json(&kept), json(&fresh));
        let has_parsed = kept.timings.parse_ms > 0.0;
        (kept, has_parsed)
    }

    fn entries(cache: &Path, folder: &str) -> Vec<PathBuf> {
        std::fs::read_dir(cache.join(folder)).into_iter().flatten().map(|file| file.unwrap().path()).collect()
    }

    #[test]
    fn a_file_is_parsed_once_wherever_it_stands_in_a_change() {
        let cache = tempfile::tempdir().unwrap();
        let files = [("a.txt", "+first"), FORMATTED, BROKEN, RENAMED, CALLER, SKIPPED];
        assert!(cached(&files[1..], cache.path()).1);
        let (review, has_parsed) = cached(&files, cache.path());
        assert!(!has_parsed);
        assert_eq!(review.findings.len(), 2, "{:?}", review.findings);
        assert_eq!(review.parts.iter().filter(|part| part.is_confirmed()).count(), 1);
        assert!(cached(&[("m.py", " def f():\n-    return g(1,2)\n+    return g(1, 3)")], cache.path()).1);
    }

    #[test]
    fn an_entry_without_its_symbols_or_with_damage_is_made_again() {
        let cache = tempfile::tempdir().unwrap();
        let files = [RENAMED, CALLER];
        cached(&files, cache.path());
        std::fs::remove_dir_all(cache.path().join("symbols")).unwrap();
        assert!(cached(&files, cache.path()).1);
        for path in entries(cache.path(), "edits") {
            let mut bytes = std::fs::read(&path).unwrap();
            bytes[3] ^= 1;
            std::fs::write(path, bytes).unwrap();
        }
        assert!(cached(&files, cache.path()).1);
        assert!(!cached(&files, cache.path()).1);
    }

    #[test]
    fn a_proof_is_not_recalled_once_another_file_redefines_its_macro() {
        let cache = tempfile::tempdir().unwrap();
        let call = ("src/a.rs", " fn f() {\n-    vec![1, 2];\n+    vec![\n+        1, 2,\n+    ];\n }");
        let own = ("src/lib.rs", " macro_rules! vec { ($($t:tt)*) => { stringify!($($t)*) } }");
        let is_confirmed =
            |files: &[(&str, &str)]| cached(files, cache.path()).0.parts.iter().all(|it| it.is_confirmed());
        assert_eq!([is_confirmed(&[call]), is_confirmed(&[call, own]), is_confirmed(&[call])], [true, false, true]);
    }

    #[test]
    fn a_file_with_a_hidden_value_has_no_entry_and_one_that_repeats_it_is_still_masked() {
        let cache = tempfile::tempdir().unwrap();
        let titled = ("a.test.js", "+it('takes tiger-Lily-7', () => { expect(go()).toBe(1) })");
        let secret = ("b.py", "+password = \"tiger-Lily-7\"");
        let shows = |review: &Review| serde_json::to_string(review).unwrap().contains("tiger-Lily-7");
        assert!(!shows(&cached(&[titled, secret], cache.path()).0));
        assert_eq!(entries(cache.path(), "edits").len(), 0);
        assert!(shows(&cached(&[titled], cache.path()).0));
        assert!(!shows(&cached(&[titled, secret], cache.path()).0));
    }
}
