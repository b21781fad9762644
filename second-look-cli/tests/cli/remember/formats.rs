//! The files of format 1 that an agent's work leaves. They are never regenerated.

use std::fs;

use second_look_engine::{AgainPass, AgainRun, AgentOptions, Control, Engine, Environment, Overrides};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::store::{FORMAT_1, copy};
use super::*;

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(FORMAT_1).with_file_name(name)
}

fn read(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

/// Each value of `stored` is in `opened`, which may have more fields.
fn assert_whole(opened: &Value, stored: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_whole(&opened[name], field, &format!("{place}/{name}")));
        }
        Value::Array(items) => {
            assert_eq!(opened.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, item)| assert_whole(&opened[at], item, &format!("{place}/{at}")));
        }
        _ => assert_eq!(opened, stored, "{place}"),
    }
}

#[test]
fn a_review_with_the_passes_results_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let cli = Cli::at(folder.path());
    copy(FORMAT_1.as_ref(), &data(&cli));
    let file = data(&cli).join("subjects/pull-12-44880e8bb617e4d7/review.json");
    fs::copy(fixture("review-with-passes.json"), file).unwrap();
    let stored = read("review-with-passes.json");
    assert_whole(&show(&cli, &["--of", "acme/shop#12"]), &stored["data"]["review"], "");
    let shown = cli.run(&["show", "--all", "--of", "acme/shop#12"]).success();
    for phrase in ["A price now has a tax", "C1 verified", "Criteria (1 met)", "a checked fix", "1 manual check"] {
        says(&shown, phrase);
    }
}

#[test]
fn a_saved_run_opens_whole_and_is_tidied() {
    fn opens<T: Serialize + DeserializeOwned>(name: &str) {
        let opened: T = serde_json::from_value(read(name)).unwrap();
        assert_whole(&serde_json::to_value(opened).unwrap(), &read(name), name);
    }
    opens::<AgainRun>("run/result.json");
    opens::<AgainPass>("run/pass-1.json");
    opens::<AgainPass>("run/pass-2.json");

    let (repo, run) = (shop(), read("run/result.json"));
    copy(&fixture("run"), &repo.path().join(".second-look").join(run["id"].as_str().unwrap()));
    assert_eq!(Cli::at(repo.path()).run(&["tidy", "--all", "--format", "json"]).json()["removed"][0], run["id"]);
}

#[test]
fn a_stored_fix_is_undone() {
    let before = "import math\n\ndef mean(items):\n    return sum(items) / len(items)\n\n\
                  def first(items):\n    return items[0]\n\ndef last(items):\n    return items[len(items)]\n";
    let repo = Repo::new();
    repo.write("stats.py", before).commit("Start");
    repo.write("stats.py", before.replace("/ len(items)", "/ max(len(items), 1)"));
    let cli = Cli::at(repo.path());
    // This makes the working tree's folder.
    says(&cli.run(&["fix", "--undo"]).failure(1), "no fix is left");
    let file = subjects(&cli)[0].join("fixes.json");

    fs::write(&file, "{\"vers").unwrap();
    says(&cli.run(&["fix", "--undo"]).failure(1), "is damaged");
    fs::copy(fixture("fixes.json"), file).unwrap();
    cli.run(&["fix", "--undo", read("fixes.json")["data"][0]["id"].as_str().unwrap()]).success();
    assert_eq!(fs::read_to_string(repo.path().join("stats.py")).unwrap(), before);
}

fn engine(data: &std::path::Path) -> (Engine, AgentOptions) {
    let environment = Environment::empty(data).with("OPENAI_BASE_URL", "https://models.example.org/v1");
    let mut agent = AgentOptions::named("openai");
    agent.model = Some("small".to_owned());
    (Engine::new(environment, Overrides::new().data_dir(data)).unwrap(), agent)
}

#[test]
fn a_stored_evaluation_is_known() {
    let folder = tempfile::tempdir().unwrap();
    let ((engine, agent), file) = (engine(folder.path()), folder.path().join("evaluations.json"));
    let known = || engine.agent(&agent, &Control::new()).unwrap().evaluation;
    fs::write(&file, "{\"vers").unwrap();
    assert_eq!(known(), None);

    fs::copy(fixture("evaluations.json"), &file).unwrap();
    let (stored, evaluation) = (read("evaluations.json"), known().unwrap());
    assert_eq!(stored["data"]["runs"][0]["date"], evaluation.date);
    // It matched the plain rank, which counts until the prompt changes.
    assert_ne!(evaluation.may_rank, evaluation.lapsed);

    let later = second_look_engine::EvaluationRun { date: evaluation.date, ..Default::default() };
    engine.record_evaluation(&agent, later, &Control::new()).unwrap();
    let written: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_whole(&written["data"], &stored["data"], "");
}
