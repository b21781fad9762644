//! Retries, the cache, the budget and the limit on concurrency.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::testing::Scripted;
use super::{Question, Stop};
use crate::testing::snapshot;
use crate::*;

const QUESTION: Question = Question { name: "sum", version: 2, instructions: "Add." };

#[derive(Deserialize, JsonSchema)]
struct Answer {
    total: u32,
    unit: Option<Unit>,
}

#[derive(Deserialize, JsonSchema)]
enum Unit {
    /// Documented.
    Metre,
    Foot,
}

fn ask_about(agent: &Arc<Scripted>, options: SessionOptions, other: &str) -> (Result<u32, Stop>, PassReport) {
    let change = Change::new(snapshot(&[("b.txt", other)]), snapshot(&[("a.py", "x = 1\n"), ("b.txt", other)]));
    let (_, session) = agent.session(&change, options);
    let (work, mut task) = (session.work("sum"), session.gate.task());
    task.say("Two and two.").reading(session.gate.files(Side::Head));
    let check = |answer: Answer| match answer.total {
        4 if answer.unit.is_none() => Ok(4),
        wrong => Err(vec![format!("the total is wrong: {wrong}")]),
    };
    let result = work.ask(&QUESTION, &task, check).map(|checked| checked.value);
    (result, work.finish(PassOutcome::Accepted, None))
}

fn ask(agent: &Arc<Scripted>, options: SessionOptions) -> (Result<u32, Stop>, PassReport) {
    ask_about(agent, options, "")
}

#[test]
fn the_schema_is_one_that_strict_apis_take() {
    let unit = json!({"anyOf": [{"type": "string", "enum": ["Foot", "Metre"]}, {"type": "null"}]});
    let properties = json!({"total": {"type": "integer"}, "unit": unit});
    let expected = json!({"type": "object", "properties": properties, "required": ["total", "unit"], "additionalProperties": false});
    assert_eq!(super::answer::schema::<Answer>(), expected);
}

#[test]
fn a_bad_answer_is_retried_once_with_its_problems_named() {
    for (bad, problem) in [
        ("four", "not a JSON object"),
        ("{\"total\": }", "not valid JSON"),
        ("{}", "answer.total is missing"),
        ("{\"total\": -4}", "does not fit"),
        ("{\"total\": 4, \"unit\": \"Mile\"}", "answer.unit must be one of"),
        ("{\"total\": 5}", "the total is wrong: 5"),
    ] {
        let agent = Scripted::replying(move |_, earlier| {
            Ok(Reply::new(if earlier == 0 { bad } else { "```json\n{\"total\": 4}\n```" }))
        });
        let (result, report) = ask(&agent, SessionOptions::new().account("work"));
        let stamp = &report.stamps[0];
        assert_eq!(
            (result, stamp.runs, stamp.prompt.as_str(), stamp.account.as_deref()),
            (Ok(4), 2, "sum@2", Some("work"))
        );
        assert!(agent.prompts()[1].task().contains(problem), "{}", agent.prompts()[1].task());
    }
}

#[test]
fn a_slip_of_form_that_has_one_reading_costs_no_run() {
    for slip in ["{\"total\": 4, \"more\": 1}", "{\"total\": \"4\"}", "In `f() {}` it is four.\n{\"total\": 4}"] {
        let agent = Scripted::replying(move |_, _| Ok(Reply::new(slip)));
        assert_eq!((ask(&agent, SessionOptions::new()).0, agent.prompts().len()), (Ok(4), 1), "{slip}");
    }
}

#[test]
fn a_second_bad_answer_is_reported_without_what_it_made_up() {
    let agent = Scripted::new(|_, _| json!({"total": 777}));
    let (result, _) = ask(&agent, SessionOptions::new());
    assert_eq!(
        (result, agent.prompts().len()),
        (Err(Stop("the answer failed its check twice: the total is wrong".into())), 2)
    );
}

#[test]
fn no_run_starts_past_the_limit_not_even_a_retry() {
    let agent = Scripted::new(|_, _| json!({"total": 5}));
    let budget = Budget::new().max_runs(1);
    for _ in 0..2 {
        let (result, _) = ask(&agent, SessionOptions::new().budget(budget.clone()));
        assert!(result.unwrap_err().0.contains("limit of 1 agent run is"));
    }
    assert_eq!((agent.prompts().len(), budget.used().runs), (1, 1));
}

#[test]
fn downloads_stop_at_their_limits_unless_they_are_only_counted() {
    let budget = Budget::new().max_downloads(2).max_download_mib(1);
    assert!(budget.start_file().is_ok() && budget.add_bytes(1 << 20).is_ok());
    assert!(budget.start_file().is_err() && budget.add_bytes(1).is_err() && budget.unlimited().start_file().is_ok());
    assert!(budget.start_file().unwrap_err().to_string().contains("max-downloads"));
    assert_eq!((budget.used().files, budget.used().bytes), (2, (1 << 20) + 1));
}

#[test]
fn a_run_that_times_out_keeps_what_it_wrote() {
    let late = |text: &'static str| {
        Scripted::replying(move |_, _| Err(AgentError::new(AgentErrorKind::TimedOut, "late").so_far(Reply::new(text))))
    };
    assert_eq!(ask(&late("{\"total\": 4}"), SessionOptions::new()).0, Ok(4));
    let (result, report) = ask(&late("{\"tot"), SessionOptions::new());
    assert_eq!(
        (result, report.unfinished.as_deref(), report.stamps[0].runs),
        (Err(Stop("late".into())), Some("{\"tot"), 1)
    );
}

#[test]
fn the_cache_answers_only_the_same_input() {
    let folder = tempfile::tempdir().unwrap();
    let options = || SessionOptions::new().cache_dir(folder.path());
    let agent = Scripted::new(|_, _| json!({"total": 4}));
    let is_cached = |options, other| ask_about(&agent, options, other).1.stamps[0].cached;
    assert_eq!(
        [is_cached(options(), "a"), is_cached(options(), "a"), is_cached(options().fresh(true), "a")],
        [false, true, false]
    );
    // The tools could read something else.
    assert_eq!([is_cached(options(), "b"), is_cached(options().exclude("b.txt"), "a")], [false; 2]);
    for file in std::fs::read_dir(folder.path()).unwrap() {
        let path = file.unwrap().path();
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("\"total\":4", "\"total\":5")).unwrap();
    }
    assert_eq!([is_cached(options(), "a"), is_cached(options(), "a")], [false, true]);
}

fn many_batches() -> Change {
    let text = |file| (0..60).map(|n| format!("value{file}_{n} = eval(text_{n})\n")).collect::<String>();
    Change::new(
        MemorySnapshot::new(),
        (0..6).fold(MemorySnapshot::new(), |head, n| head.file(&*format!("f{n}.py"), text(n))),
    )
}

fn specialists(agent: &Arc<Scripted>, options: SessionOptions) -> Result<Review> {
    let (plain, session) = agent.session(&many_batches(), options.prompt_tokens(4_000));
    session.run(&plain, &Background::new(), &Passes::specialists(), |_| {})
}

#[test]
fn passes_and_batches_share_one_limit_on_concurrency() {
    let [now, peak] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let seen = peak.clone();
    let agent = Scripted::new(move |_, _| {
        seen.fetch_max(now.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        // The first runs wait for each other, so the limit is reached however slow the machine is.
        (0..30_000)
            .take_while(|_| seen.load(Ordering::SeqCst) < 3)
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(1)));
        std::thread::sleep(std::time::Duration::from_millis(5));
        now.fetch_sub(1, Ordering::SeqCst);
        json!({"findings": []})
    });
    let review = specialists(&agent, SessionOptions::new().concurrency(3)).unwrap();
    assert!(review.usage.runs >= 12 && review.passes.iter().all(|pass| pass.outcome == PassOutcome::Accepted));
    assert_eq!(peak.load(Ordering::SeqCst), 3);
}

#[test]
fn an_unusable_agent_is_run_once_and_a_panic_is_a_fallback() {
    let agent = Scripted::replying(|_, _| Err(AgentError::new(AgentErrorKind::Unusable, "not signed in")));
    let review = specialists(&agent, SessionOptions::new().concurrency(1)).unwrap();
    assert!(review.usage.runs == 1 && review.passes.iter().all(|pass| pass.reason.as_deref() == Some("not signed in")));
    let review =
        specialists(&Scripted::new(|_, _| panic!("an embedder's fault")), SessionOptions::new().concurrency(1))
            .unwrap();
    assert!(review.passes.iter().all(|pass| pass.outcome == PassOutcome::FellBack));
}

#[test]
fn cancelling_starts_no_further_run() {
    let agent = Scripted::new(|run, _| {
        run.cancel.cancel();
        json!({"findings": []})
    });
    assert!(matches!(specialists(&agent, SessionOptions::new().concurrency(1)), Err(Error::Cancelled)));
    assert_eq!(agent.prompts().len(), 1);
}
