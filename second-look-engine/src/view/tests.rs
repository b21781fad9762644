use serde_json::{Value, json};
use testkit::Repo;

use crate::escape::{is_hidden, visible};
use crate::{Control, Engine, Environment, Overrides};

const CART: &str = "def first():\n    return 1\n\n\ndef total(items):\n    check(items)\n    return sum(items)\n";

/// An engine that has reviewed a commit with an edit, a removal below it, a deleted file and a formatted one.
struct Desk {
    repo: Repo,
    engine: Engine,
    reviewed: Value,
}

impl Desk {
    fn new() -> Self {
        let repo = Repo::new();
        repo.write("cart.py", CART).write("old.py", "def old():\n    pass\n").write("tax.py", "x=1\n").commit("Start");
        let cart = CART.replace("    check(items)\n", "");
        repo.write("cart.py", cart.replace("    return 1\n", "    a = '\u{202e}'\n    b = 2\n    return a\n"));
        repo.remove("old.py").write("tax.py", "x = 1\n").commit("Edit");
        let environment = Environment::empty(repo.path());
        let engine = Engine::new(environment, Overrides::new().data_dir(repo.beside("data"))).unwrap();
        let mut desk = Self { repo, engine, reviewed: Value::Null };
        desk.reviewed = desk.ask("review", json!({}));
        desk
    }

    fn ask(&self, method: &str, params: Value) -> Value {
        serde_json::from_str(&self.engine.handle_json(method, &params.to_string(), &Control::new()).unwrap()).unwrap()
    }

    fn view(&self, options: Value) -> Value {
        self.ask("view", json!({ "review": self.reviewed["id"], "options": options }))
    }
}

fn part<'a>(view: &'a Value, short: &str) -> &'a Value {
    let found = view["parts"].as_array().unwrap().iter().find(|part| part["title"]["short"] == short);
    found.unwrap_or_else(|| panic!("no {short} in {view:#}"))
}

#[test]
fn a_removal_opens_where_it_stood_unless_its_file_is_gone() {
    let view = Desk::new().view(json!({}));
    assert_eq!(part(&view, "total")["opens"], json!({ "path": "cart.py", "side": "head", "line": 8 }));
    assert_eq!(part(&view, "old")["opens"], json!({ "path": "old.py", "side": "base", "line": 1 }));
}

#[test]
fn rows_hold_or_stand_for_every_changed_line() {
    let desk = Desk::new();
    for all in [false, true] {
        let view = desk.view(json!({ "rows": true, "all": all }));
        for part in view["parts"].as_array().unwrap() {
            let is_changed = |row: &Value| row["change"] == "added" || row["change"] == "removed";
            let held = |row: &Value| row["lines"].as_u64().unwrap_or(is_changed(row).into());
            let lines = part["added"].as_u64().unwrap() + part["removed"].as_u64().unwrap();
            assert_eq!(part["rows"].as_array().unwrap().iter().map(held).sum::<u64>(), lines, "{part:#}");
        }
        assert_eq!(part(&view, "formatting")["rows"][0]["kind"], if all { "file" } else { "summary" });
    }
}

#[test]
fn a_lock_file_shows_its_findings_line_and_one_row_for_the_rest_until_it_is_named() {
    let lock = |version: &str, first: &str| {
        let entry = |name: &str, version: &str, hash: &str| {
            format!(
                "[[package]]\nname = {name:?}\nversion = {version:?}\nsource = \"registry+x\"\nchecksum = {hash:?}\n"
            )
        };
        entry("a", "1.0.0", first) + &["b", "c", "d", "e", "f"].map(|name| entry(name, version, version)).concat()
    };
    let mut desk = Desk::new();
    desk.repo.write("Cargo.lock", lock("1.0.0", "aa")).commit("Lock");
    desk.repo.write("Cargo.lock", lock("1.1.0", "bb")).commit("Refresh");
    desk.reviewed = desk.ask("review", json!({}));
    let rows = |options: Value| desk.view(options)["parts"][0]["rows"].as_array().unwrap().clone();
    let added = |rows: &[Value]| rows.iter().filter(|row| row["change"] == "added").count();
    let short = rows(json!({ "rows": true }));
    assert_eq!((added(&short), &short.last().unwrap()["lines"]), (1, &json!(20)));
    assert!(short.iter().any(|row| row["anchors"][0]["kind"] == "finding"));
    assert_eq!(added(&rows(json!({ "rows": true, "all": true }))), 11);
    assert_eq!(added(&rows(json!({ "rows": true, "parts": [desk.view(json!({}))["parts"][0]["id"]] }))), 11);
}

#[test]
fn a_hidden_character_is_a_span_of_its_own_and_its_finding_is_anchored() {
    let desk = Desk::new();
    let id = part(&desk.view(json!({})), "first")["id"].clone();
    // A saved review needs no request before it.
    let view = desk.ask("view", json!({ "options": { "parts": [id], "rows": true } }));
    let row = view["parts"][0]["rows"].as_array().unwrap().iter().find(|row| row["head"] == 2).unwrap();
    assert_eq!(row["spans"][1], json!({ "text": "<U+202E>", "role": "hidden" }));
    assert_eq!(row["anchors"], json!([{ "kind": "finding", "id": view["findings"][0]["id"] }]));
}

#[test]
fn the_view_follows_marks_and_tells_only_of_a_second_round() {
    let mut desk = Desk::new();
    let id = part(&desk.view(json!({})), "old")["id"].clone();
    desk.ask("mark", json!({ "review": desk.reviewed["id"], "parts": [id] }));
    let view = desk.view(json!({}));
    assert_eq!(view["opening"]["lines"], json!({ "read": 2, "left": 5, "confirmed": 2, "folded": 0 }));
    assert_eq!(["old", "total", "formatting"].map(|name| part(&view, name)["isLeft"] == true), [false, true, false]);
    desk.ask("mark", json!({ "review": desk.reviewed["id"], "parts": ["first", "total"] }));
    let progress = "Reviewed 7 of 9 lines (77%), in 3 of 4 parts. The rest is confirmed noise.";
    assert_eq!(desk.view(json!({}))["opening"]["progress"], progress);

    desk.repo.write("other.py", "def other():\n    pass\n").commit("Do other work");
    desk.reviewed = desk.ask("review", json!({}));
    let view = desk.view(json!({}));
    assert_eq!((&view["opening"]["news"], &part(&view, "other")["isNew"]), (&Value::Null, &json!(false)));
    assert_eq!(desk.view(json!({ "new": true }))["opening"]["news"]["parts"], 1);
}

/// The extension escapes text before there is any view, so it gets the rule as a regular expression.
/// `tests/hidden.test.mjs` holds that expression to the examples.
#[test]
fn the_schema_is_current_for_hidden_characters() {
    let hidden: Vec<u32> = ('\0'..=char::MAX).filter(|&c| is_hidden(c)).map(u32::from).collect();
    let runs = || hidden.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1]));
    let class: String = runs().map(|(from, to)| format!(r"\u{{{from:x}}}-\u{{{to:x}}}")).collect();
    let spelling = format!(r"(?<=[^\x00-\x7f{class}])[\u200c\u200d\ufe0e\ufe0f]|(?<=\ufe0f)\u200d");
    let edges = runs().flat_map(|(from, to)| [from.saturating_sub(1), from, to, to + 1]).filter_map(char::from_u32);
    let joined = ["a", "é", "\u{202e}", "❤\u{fe0f}"].map(|before| {
        ['\u{200b}', '\u{200c}', '\u{200d}', '\u{fe0e}', '\u{fe0f}'].map(|c| format!("{before}{c}{c}")).join(" ")
    });
    let example = |text: String| json!({ "shown": visible(&text), "text": text });
    let examples: Value = joined.into_iter().chain([edges.collect()]).map(example).collect();
    let file = json!({ "pattern": format!("(?!{spelling})[{class}]"), "examples": examples });
    let escaped = |c: char| match c.is_ascii() && c != '\u{7f}' {
        true => c.to_string(),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\u{unit:04x}")).collect::<Vec<_>>().concat(),
    };
    let text: String = format!("{file:#}\n").chars().map(escaped).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../vscode/shared/hidden-characters.json");
    if std::env::var_os("SECOND_LOOK_GENERATE").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is stale. Run scripts/generate");
}
