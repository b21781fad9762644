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
fn pieces_of_one_importance_are_joined_and_the_others_say_what_they_go_with() {
    let change = large(6);
    let agent = Scripted::new(|run, _| groups(&[labels(run)]));
    let (plain, grouped) = (review(&change, &Options::new()).unwrap(), agent.passes(&change, &["grouping"]));
    let levels: Vec<&[Part]> = plain.parts.chunk_by(|a, b| a.importance == b.importance).collect();
    assert!(levels.len() > 1 && grouped.parts.len() == levels.len());
    for (part, pieces) in grouped.parts.iter().zip(levels) {
        assert!(part.importance == pieces[0].importance && part.reason.ends_with(&pieces[0].reason));
        assert_eq!(signal(part, "changed-lines"), Some(pieces.iter().map(Part::changed_lines).sum()));
        assert_eq!(part.grouping, (pieces.len() > 1).then(|| Grouping { by: "scripted".to_owned(), left_over: false }));
    }
    assert_eq!(grouped.parts[1].notes, [format!("the model says that it goes with {}", grouped.parts[0].name)]);
}

#[test]
fn a_wrong_label_costs_only_itself_and_noise_and_withheld_files_are_not_shown() {
    let agent = Scripted::new(|run, _| groups(&[vec![label(run, "total in cart.py"), "P77".to_owned()]]));
    let (plain, grouped) = (review(&shop(), &Options::new()).unwrap(), agent.passes(&shop(), &["grouping"]));
    assert_eq!((grouped.parts, grouped.usage.runs), (plain.parts, 1));
    assert_eq!(grouped.passes[0].notes, ["some of an answer was dropped: it names a part that is not on the list"]);
    let task = agent.prompts()[0].task().to_owned();
    assert!(!task.contains(".env") && !task.contains("node_modules/"), "{task}");
}

#[test]
fn parts_that_stay_alone_are_ranked_as_the_plain_review_ranks_them() {
    for change in [shop(), large(40)] {
        let plain = review(&change, &Options::new()).unwrap();
        let measures = crate::review::pipeline::analysis(&plain, &change, &Options::new()).unwrap();
        assert_eq!(super::join::parts(&plain, &[], &measures).unwrap(), plain.parts);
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
            assert_eq!(now.importance, piece.importance, "seed {seed}: {}", piece.name);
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
    assert!(review.parts.len() < 300);
    assert_eq!(review.passes[0].notes, ["320 of 400 parts were offered, and the rest stay as they are"]);
}
