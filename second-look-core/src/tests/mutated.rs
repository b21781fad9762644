//! Small projects in each language and format, reviewed with one file damaged at a time.

use std::collections::BTreeMap;

use testkit::fuzz;

use super::properties::assert_covered;
use crate::testing::changed;
use crate::*;

/// Each file's base and head, by its path.
type Project = BTreeMap<&'static str, [Vec<u8>; 2]>;

/// The files under one folder of `projects.txt`, which has each as a diff.
fn project(folder: &str) -> Project {
    let files = include_str!("projects.txt").split("==> ").filter_map(|file| file.split_once('\n'));
    let sides = |(path, diff)| {
        let change = changed(&[(path, diff)]);
        (
            path,
            Side::BOTH.map(|side| change::snapshot::read_path(change.snapshot(side), &path.into()).unwrap().unwrap()),
        )
    };
    files.filter(|(path, _)| path.starts_with(folder)).map(sides).collect()
}

fn checked(project: &Project, options: &Options) -> Review {
    let side = |side: usize| project.iter().fold(MemorySnapshot::new(), |all, (&path, it)| all.file(path, &*it[side]));
    let change = Change::new(side(0), side(1));
    let review = Review { timings: Timings::default(), ..review(&change, options).unwrap() };
    let lines = |path: &RepoPath| text::decode_text(&project[&*path.lossy()][1]).unwrap().lines().count() as u32;
    for (path, sides) in project {
        if let [Some(base), Some(head)] = sides.each_ref().map(|bytes| str::from_utf8(bytes).ok())
            && [base, head].iter().all(|text| !text.contains('\0') && !text.starts_with('\u{feff}'))
        {
            assert_covered(&review, path, base, head);
        }
    }
    let closed = ClosedFolds::new(&review.folds);
    let folded: u32 = review.folds.iter().map(Fold::folded_lines).sum();
    assert_eq!(folded, review.parts.iter().map(|part| closed.count(part)).sum::<u32>());
    assert!(review.parts.iter().flat_map(|part| &part.uses).all(|used| (1..=lines(&used.path)).contains(&used.line)));
    for mut excerpt in excerpts(&change, &review, &Vec::from_iter(&review.parts), 3, &Cancel::new()).unwrap() {
        closed.close(&mut excerpt, 3, |_, _| Some("quoted\n".to_owned()));
    }
    review
}

fn damage(folder: &str, has_uses: bool) {
    let (whole, cache) = (project(folder), tempfile::tempdir().unwrap());
    let cached = Options::new().cache_dir(cache.path());
    let parts = checked(&whole, &cached).parts;
    assert_eq!(parts.iter().any(|part| !part.uses.is_empty()), has_uses, "{parts:#?}");
    for (path, [_, head]) in &whole {
        let mut round = 0;
        fuzz::bytes(str::from_utf8(head).unwrap(), 6, |mutant| {
            // In turn it is the head, the base, and a file that is not changed.
            let (mut project, sides) = (whole.clone(), [1..2, 0..1, 0..2][round % 3].clone());
            project.get_mut(path).unwrap()[sides].fill(mutant.to_vec());
            let review = checked(&project, &cached);
            assert!(round % 6 < 5 || review == checked(&project, &Options::new()), "the cache changes the review");
            round += 1;
        });
    }
}

#[test]
fn typescript_with_vue_and_svelte() {
    damage("web/", true);
}

#[test]
fn go_and_rust() {
    damage("go/", true);
    damage("rust/", true);
}

#[test]
fn python_with_each_kind_of_fold() {
    let kinds: Vec<FoldKind> = checked(&project("python/"), &Options::new()).folds.iter().map(|it| it.kind).collect();
    assert!([FoldKind::Repeated, FoldKind::Moved, FoldKind::Copied].iter().all(|it| kinds.contains(it)), "{kinds:?}");
    damage("python/", true);
}

#[test]
fn java_and_csharp() {
    damage("java/", true);
    damage("csharp/", true);
}

#[test]
fn terraform_sql_and_notebooks() {
    damage("data/", false);
}

#[test]
fn the_patches_of_other_tools() {
    let edit = "@@ -1,2 +1,2 @@\n a\n-1\n+2\n\\ No newline at end of file\n";
    let samples = [
        format!(
            "diff -r 876a684eb9a7 a\n--- a/a\tFri\n+++ b/a\tSat\n{edit}diff -r 876a684eb9a7 p\nBinary file p has changed\n"
        ),
        format!(
            "Index: a\n====\n--- a\t(revision 4)\n+++ a\t(working copy)\n{edit}\nProperty changes on: a\n____\nAdded: k\n\
             ## -0,0 +1 ##\n+v\nIndex: p.jar\n====\nCannot display: file marked as a binary type.\nIndex: gone (deleted)\n====\n"
        ),
        format!(
            "Only in b: x\ndiff -ru a/é b/é\n--- a/é\n+++ b/é\n{edit}Binary files a/x and y and b/x and y differ\n"
        ),
        format!(
            "diff --git a/old/a b/new/er/a\n--- a/old/a\n+++ b/new/er/a\n{edit}Submodule lib 1234567..89abcde (rewind):\n  < Edit\n\
             diff --git \"a/old/\\303\\251\" b/new/er/to\nsimilarity index 100%\nrename from \"old/\\303\\251\"\nrename to new/er/to\n"
        ),
    ];
    for sample in samples {
        let reviewed = |patch: &[u8]| Change::from_patch(patch, None).map(|it| review(&it, &Options::new()).unwrap());
        assert_eq!(reviewed(sample.as_bytes()).unwrap().parts.iter().map(Part::changed_lines).sum::<u32>(), 2);
        fuzz::bytes(&sample, 60, |mutant| {
            let Ok(review) = reviewed(mutant) else { return };
            assert!(review.files.iter().all(|file| review.parts.iter().any(|part| part.paths.contains(&file.path))));
        });
    }
}
