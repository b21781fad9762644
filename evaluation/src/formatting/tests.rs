//! A quick sample of the measurement, on one small reformatted file in each language.

use super::*;

fn samples() -> Vec<Pair> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/formatting");
    pairs(&folder.join("base"), &folder.join("head")).unwrap()
}

#[test]
fn every_sample_is_confirmed_and_none_of_its_mutants_is() {
    let samples = samples();
    assert_eq!(samples.len(), 14);
    for pair in &samples {
        let verdict = Verdict::of(&pair.path, &pair.base, &pair.head).unwrap();
        assert_eq!(verdict.left, [], "{}", pair.path);
        let tally = mutants::run(&[pair], 60, 1).unwrap();
        assert!(tally.missed.is_empty() && tally.by_kind.len() >= 5, "{}: {tally}", pair.path);
        assert!(tally.confirmed > 0, "{}: {tally}", pair.path);
    }
}

#[test]
fn python_tells_a_change_from_its_lookalike() {
    let pairs = ["x = (a)", "x = (a,)", "x = (a"].map(|other| ["x = a".to_owned(), other.to_owned()]);
    assert_eq!(python_ast::differ(&pairs).unwrap(), [false, true, true]);
}
