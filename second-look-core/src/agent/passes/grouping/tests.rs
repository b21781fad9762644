use serde_json::{Value, json};

use crate::agent::passes::overview::testing::{label, labels, large, shop};
use crate::agent::session::testing::Scripted;
use crate::*;

fn groups(groups: &[Vec<String>]) -> Value {
    json!({ "groups": groups.iter().map(|parts| json!({ "parts": parts })).collect::<Vec<_>>() })
}

fn signal(part: &Part, key: &str) -> Option<u32> {
    part.signals.iter().find(|signal| signal.key == key)?.value
}

#[test]
fn joined_pieces_get_a_name_signals_and_a_rank_and_the_rest_is_not_grouped() {
    let agent = Scripted::new(|run, _| {
        let named = |names: &[&str]| names.iter().map(|name| label(run, name)).collect();
        groups(&[named(&["test_total", "checkout in", "total in cart.py"])])
    });
    let (plain, grouped) = (review(&shop(), &Options::new()).unwrap(), agent.passes(&shop(), &["grouping"]));
    let part = grouped.parts.iter().find(|part| part.pieces.len() == 3).unwrap();
    assert!(part.name.contains("checkout") && part.name.ends_with(" and test_total in 3 files"), "{}", part.name);
    assert_eq!(part.grouping, Some(Grouping { by: "scripted".to_owned(), left_over: false }));
    let pieces = || plain.parts.iter().filter(|piece| part.pieces.contains(&piece.id));
    assert_eq!(signal(part, "changed-lines"), Some(pieces().map(Part::changed_lines).sum()));
    // The test's comparison is not counted.
    assert_eq!(signal(part, "conditions"), Some(1));
    assert_eq!(signal(part, "mentions"), pieces().filter_map(|piece| signal(piece, "mentions")).max());
    assert!(part.reason.starts_with("changed code, new test code"), "{}", part.reason);
    assert_eq!(part.importance, Importance::MustReview);

    let rest = grouped.parts.iter().find(|part| part.grouping.as_ref().is_some_and(|it| it.left_over)).unwrap();
    assert_eq!(rest.name, "not grouped: TIMEOUT in mail.py");
    let task = agent.prompts()[0].task().to_owned();
    assert!(!task.contains(".env") && !task.contains("node_modules/"), "{task}");
    assert_eq!(grouped.parts.last(), plain.parts.last());
}

#[test]
fn parts_that_stay_alone_are_ranked_as_the_plain_review_ranks_them() {
    for change in [shop(), large(40)] {
        let plain = review(&change, &Options::new()).unwrap();
        let measures = crate::review::pipeline::analysis(&plain, &change, &Options::new()).unwrap();
        assert_eq!(super::join::parts(&plain, Vec::new(), &measures).unwrap(), plain.parts);
    }
}

#[test]
fn any_grouping_keeps_each_line_in_one_part_and_ids_do_not_depend_on_its_order() {
    let change = large(8);
    let plain = review(&change, &Options::new()).unwrap();
    let lines = |review: &Review| {
        let ranges = review.parts.iter().flat_map(|part| &part.lines);
        let mut lines: Vec<_> =
            ranges.flat_map(|it| (it.from..=it.to).map(|line| (it.path.clone(), it.side, line))).collect();
        lines.sort();
        lines
    };
    for seed in 0..20 {
        let [one, other] = [false, true].map(|is_reversed| {
            let agent = Scripted::new(move |run, _| {
                let (mut random, mut all) = (fastrand::Rng::with_seed(seed), vec![Vec::new(); 7]);
                labels(run).into_iter().for_each(|label| all[random.usize(..7)].push(label));
                all.pop();
                all.iter_mut().filter(|_| is_reversed).for_each(|group| group.reverse());
                groups(&all)
            });
            agent.passes(&change, &["grouping"])
        });
        assert_eq!(one.passes[0].outcome, PassOutcome::Accepted);
        assert!(one.parts.len() < plain.parts.len() && one.parts.is_sorted_by_key(|part| part.importance));
        assert_eq!(lines(&one), lines(&plain), "seed {seed}");
        for piece in &plain.parts {
            let now = one.parts.iter().find(|part| part.id == piece.id || part.pieces.contains(&piece.id)).unwrap();
            assert!(now.importance <= piece.importance, "seed {seed}: {}", piece.name);
        }
        assert_eq!(one.parts, other.parts, "seed {seed}");
    }
}

#[test]
fn a_large_change_takes_four_prompts_which_keep_code_with_its_tests() {
    let agent = Scripted::new(|run, _| groups(&labels(run).chunks(2).map(<[String]>::to_vec).collect::<Vec<_>>()));
    let review = agent.passes(&large(200), &["grouping"]);
    assert_eq!(agent.prompts().len(), 4);
    for prompt in agent.prompts() {
        let has = |path: String| prompt.task().contains(&path);
        assert!((0..200).all(|n| has(format!("src/unit{n}.py")) == has(format!("test_unit{n}.py"))));
    }
    assert_eq!(review.parts.len(), 400 - 160);
    assert_eq!(review.passes[0].notes, ["320 of 400 parts were offered, and the rest stay as they are"]);
}

#[test]
fn a_part_that_stays_alone_keeps_its_importance_however_few_parts_are_left() {
    let (change, plain) = (large(6), review(&large(6), &Options::new()).unwrap());
    let must = plain.parts.iter().take_while(|part| part.importance == Importance::MustReview).count();
    let agent = Scripted::new(move |run, _| {
        let labels = labels(run);
        groups(&labels[..must].chunks(1).chain([&labels[must..]]).map(<[String]>::to_vec).collect::<Vec<_>>())
    });
    let grouped = agent.passes(&change, &["grouping"]);
    assert!(must > grouped.parts.len().div_ceil(3));
    assert!(plain.parts[..must].iter().all(|part| grouped.parts.contains(part)));
}
