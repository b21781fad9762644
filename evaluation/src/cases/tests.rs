use std::collections::BTreeMap;

use second_look_engine::*;
use testkit::Repo;
use testkit::model::{Model, Reply};

use super::case::{self, Case};
use super::prompts::PROMPTS;
use super::scores::is_fault;
use super::{agent, baseline, defects, script};

fn cases() -> Vec<Case> {
    case::all(case::FOLDER.as_ref()).unwrap()
}

fn openai() -> agent::Choice {
    agent::Choice { name: Some("openai".to_owned()), ..Default::default() }
}

/// A user whose agent is a scripted model, and who has a commit to review.
struct User {
    _model: Model,
    repo: Repo,
    engine: Engine,
}

impl User {
    fn scripted(is_careful: bool) -> Self {
        let cases = cases();
        Self::of(Model::start(move |request| {
            let is_meant = |case: &&Case| match request.pass.as_str() {
                "doc-links" => case.labels.apis.iter().any(|api| request.task.contains(&api.name)),
                _ => request.task.contains(&case.line(&case.labels.risky[0]).path),
            };
            match cases.iter().find(is_meant) {
                Some(case) => script::reply(case, request, is_careful),
                None => Reply::error(400, "not a case"),
            }
        }))
    }

    fn of(model: Model) -> Self {
        let repo = Repo::new();
        repo.write("a.py", "a = 1\n").write("b.py", "b = 1\n").commit("Start");
        let environment = Environment::empty(repo.path()).with("HOME", repo.beside("home"));
        let environment = environment.with("SECOND_LOOK_DATA_DIR", repo.beside("data"));
        let environment = model.variables().into_iter().fold(environment, |all, (name, value)| all.with(name, value));
        Self { engine: Engine::new(environment, Overrides::default()).unwrap(), _model: model, repo }
    }

    fn evaluate(&self, only: &[&str]) -> crate::Outcome<BTreeMap<String, f64>> {
        let only = only.iter().map(|&name| name.to_owned()).collect();
        let arguments = agent::Arguments { agent: openai(), only, ..Default::default() };
        Ok(agent::evaluate(&arguments, &self.engine)?.scores)
    }

    /// Whether it is recorded that `ranking` may run, and has lapsed; and whether a review then runs it.
    fn standing(&self, effort: Option<&str>) -> (Option<(bool, bool)>, bool) {
        let (control, mut agent) = (Control::new(), AgentOptions::named("openai"));
        agent.effort = effort.map(str::to_owned);
        let known = self.engine.agent(&agent, &control).unwrap().evaluation.map(|it| (it.may_rank, it.lapsed));
        let plain = self.engine.review(&ReviewRequest::new(Source::default()), &control).unwrap();
        let reviewed = self.engine.passes(&PassesRequest::new(&plain.id, agent), &control).unwrap();
        let ranking = reviewed.review.passes.iter().find(|pass| pass.name == "ranking").unwrap();
        (known, ranking.outcome != PassOutcome::Skipped)
    }
}

#[test]
fn no_plain_score_has_dropped() {
    baseline::run(baseline::Arguments { update: false }).unwrap();
    let score = |name: &str, share: f64| BTreeMap::from([(name.to_owned(), share)]);
    assert!(baseline::check(&score("plain/order", 0.5), &score("plain/order", 0.6)).is_err());
    assert!(baseline::check(&score("plain/order", 0.7), &score("plain/order", 0.6)).is_ok());
    assert!(baseline::check(&score("plain/false-alarms", 0.7), &score("plain/false-alarms", 0.6)).is_err());
    assert!(baseline::check(&BTreeMap::new(), &score("plain/order", 0.6)).is_err());
}

#[test]
fn ten_cases_hold_something_for_each_prompt_to_find() {
    let cases = cases();
    for (name, _) in PROMPTS {
        let applies = |Case { labels, .. }: &&Case| match name {
            "grouping" => !labels.groups.is_empty(),
            "ranking" | "explain" => !labels.risky.is_empty(),
            "story" => !labels.terms.is_empty(),
            "unexplained" => !labels.unrelated.is_empty() || !labels.lacking.is_empty(),
            "claims" | "verdicts" | "verify" => !labels.claims.is_empty(),
            "library-verdict" => labels.library.is_some(),
            "doc-links" => !labels.apis.is_empty(),
            "criteria" => !labels.criteria.is_empty(),
            "cover" => !labels.tests.is_empty(),
            "draft" => !labels.finding.is_empty(),
            specialist => labels.defects.iter().any(|defect| defect.by == specialist),
        };
        assert!(cases.iter().filter(applies).count() >= 10, "{name}");
    }
}

#[test]
fn a_perfect_script_scores_perfectly_and_qualifies_until_the_prompt_changes() {
    let user = User::scripted(true);
    assert_eq!(user.standing(None), (None, false));
    let scores = user.evaluate(&[]).unwrap();
    for (name, share) in scores.iter().filter(|(name, _)| !name.starts_with("plain/")) {
        assert_eq!(*share, if is_fault(name) { 0.0 } else { 1.0 }, "{name}");
    }
    for (name, _) in PROMPTS {
        assert!(scores.keys().filter(|score| score.starts_with(&format!("{name}/"))).count() >= 3, "{name}");
    }
    // A run of other prompts leaves it qualified.
    user.evaluate(&["draft"]).unwrap();
    assert_eq!(user.standing(None), (Some((true, false)), true));
    assert_eq!(user.standing(Some("high")), (None, false));

    let file = user.repo.beside("data").join("evaluations.json");
    let mut stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert_eq!(stored["version"], 2);
    stored["data"]["runs"][0]["prompts"]["ranking"] = 0.into();
    std::fs::write(&file, stored.to_string()).unwrap();
    assert_eq!(user.standing(None), (Some((false, true)), false));
}

#[test]
fn a_careless_script_scores_badly_and_does_not_qualify() {
    let user = User::scripted(false);
    for (name, share) in user.evaluate(&[]).unwrap() {
        let is_bad = match name.split_once('/').unwrap() {
            ("plain", _) | (_, "risky-linked" | "risky-cited") => true,
            (_, "answered") => share == 1.0,
            _ if is_fault(&name) => share == 1.0,
            (_, "accuracy") => share < 0.6,
            _ => share == 0.0,
        };
        assert!(is_bad, "{name} is {share}");
    }
    assert_eq!(user.standing(None), (Some((false, false)), false));
}

#[test]
fn falling_back_to_the_plain_rank_does_not_match_it() {
    let babbling = User::of(Model::replying([Reply::text("no JSON")]));
    assert_eq!(babbling.evaluate(&["ranking"]).unwrap()["ranking/order"], 0.0);
    assert_eq!(babbling.standing(None), (Some((false, false)), false));

    let refused = User::of(Model::answering([]));
    assert!(refused.evaluate(&["ranking"]).unwrap_err().to_string().contains("nothing is recorded"));
    assert_eq!(refused.standing(None), (None, false));
}

#[test]
fn a_case_reads_the_same_however_it_was_saved_and_a_loose_label_is_refused() {
    let text = std::fs::read_to_string(format!("{}/coupons.toml", case::FOLDER)).unwrap();
    let parts = |text: &str| Case::read("case", text).map(|case| case.plain.parts).map_err(|error| error.to_string());
    assert_eq!(parts(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(), parts(&text).unwrap());
    let loose = text.replace("risky = [\"amount -= coupon.value\"]", "risky = [\"amount\"]");
    assert_eq!(parts(&loose).unwrap_err(), "`amount` must be on one line of the files, and is on 3");
}

/// The scores of a model that reports each added line of the diff that `is_wrong` picks.
fn on_defects(is_wrong: fn(&str) -> bool, arguments: impl Fn(&Repo) -> defects::Arguments) -> [Option<f64>; 3] {
    let user = User::of(Model::start(move |request| {
        let (mut path, mut findings) = ("", Vec::new());
        for line in request.task.lines().filter(|_| request.pass == "correctness") {
            path = line.strip_prefix("=== ").and_then(|rest| rest.split(' ').next()).unwrap_or(path);
            findings.extend(line.split_once(" + ").filter(|(_, text)| is_wrong(text)).map(|(line, quote)| {
                serde_json::json!({
                    "category": "logic", "severity": "must-fix", "path": path, "line": line, "quote": quote,
                    "message": "It is wrong", "trigger": "Any call.", "consequence": "", "verify": "", "action": "",
                })
            }));
        }
        let found = serde_json::json!({ "findings": findings });
        Reply::answer(if request.pass == "challenge" { request.upheld() } else { found })
    }));
    let scores =
        defects::evaluate(&defects::Arguments { agent: openai(), ..arguments(&user.repo) }, &user.engine).unwrap();
    assert_eq!(scores["answered"], 1.0);
    ["recall", "precision", "false-alarms"].map(|name| scores.get(name).copied())
}

#[test]
fn the_planted_set_tells_a_model_that_finds_bugs_from_one_that_cries_wolf() {
    assert_eq!(defects::planted().unwrap().iter().filter(|sample| sample.defect.is_empty()).count(), 12);
    let planted = |_: &Repo| defects::Arguments::default();
    let finds_three = |line: &str| ["monday + 6", "|| USUAL", "columns.extend"].iter().any(|it| line.contains(it));
    assert_eq!(on_defects(finds_three, planted), [Some(0.25), Some(1.0), Some(0.0)]);
    assert_eq!(on_defects(|line| line.contains("between(all"), planted), [Some(0.083), Some(0.5), Some(0.083)]);
}

#[test]
fn mined_commits_are_scored_by_their_labelled_lines() {
    let mined = |repo: &Repo| {
        repo.write("a.py", "a = 1\nwrong = 2\n").commit("Break");
        let rows = r#"{"repo": "a/b", "head": "HEAD", "defect": {"a.py": [[2, 2]]}}
                      {"repo": "a/b", "head": "HEAD~"}"#;
        std::fs::write(repo.beside("mined.jsonl"), rows).unwrap();
        let repos = Some(repo.path().display().to_string());
        defects::Arguments { mined: Some(repo.beside("mined.jsonl")), repos, ..Default::default() }
    };
    assert_eq!(on_defects(|line| line.contains("wrong"), mined), [Some(1.0), Some(1.0), Some(0.0)]);
}
