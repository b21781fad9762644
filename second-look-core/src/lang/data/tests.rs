use crate::testing::{diffed, edited};

fn names(path: &str, diff: &str) -> Vec<String> {
    let review = diffed(&[(path, diff)]);
    assert_eq!(review.parts.iter().flat_map(|part| &part.not_done).count(), 0, "{:?}", review.parts);
    let mut names: Vec<String> = review.parts.into_iter().map(|part| part.name).collect();
    names.sort();
    names
}

#[test]
fn json_is_named_by_key_path() {
    let diff = r#"
 {
   "name": "shop",
   "scripts": {
-    "test": "jest"
+    "test": "vitest"
   },
   "exports": {
     "./cart": {
       // For bundlers.
-      "import": "a.js"
+      "import": "b.js"
     }
   }
 }"#;
    assert_eq!(names("package.json", diff), ["exports../cart in package.json", "scripts in package.json"]);
}

#[test]
fn yaml_is_named_by_key_path() {
    let diff = "
-on: push
+on: pull_request
 jobs:
   lint:
     runs-on: linux
-  # Slow.
+  # Quick.
   test:
     steps:
       - run: |
           make
-          make test
+          make check";
    assert_eq!(names("ci.yml", diff), ["jobs.test in ci.yml", "on in ci.yml"]);
}

#[test]
fn toml_is_named_by_key_path() {
    let diff = r#"
 [dependencies]
-serde = { version = "1" }
+serde = { version = "2" }
 
 [tool.black]
 line-length = 80
 
 [tool.ruff]
-select = ["E"]
+select = ["F"]
 
 [[bin]]
-name = "a"
+name = "b""#;
    assert_eq!(names("a.toml", diff), ["bin in a.toml", "dependencies in a.toml", "tool.ruff in a.toml"]);
}

#[test]
fn markdown_is_named_by_heading() {
    let diff = "
 ---
 title: x
 ---
 # Shop
 
 Install
 -------
 ```sh
 # not a heading
-make
+make all
 ```
 ## 1.2 ##
 ### Fixed
-a
+b";
    assert_eq!(names("README.md", diff), ["1.2 > Fixed in README.md", "Install in README.md"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let files = [
        ("A.JSON", "{\n\"a\": 0,\n\"b\": 1\n}\n"),
        ("A.Yml", "é: 0\nb: 1\n"),
        ("A.TOML", "a = 0\nb = 1\n"),
        ("A.MD", "# b\n1\n"),
    ];
    for (path, text) in files {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(edited(path, &saved, &saved.replace('1', "2")).parts[0].name, format!("b in {path}"));
    }
}

#[test]
fn a_broken_file_says_where() {
    for (path, head, format) in
        [("a.json", "{\n\"a\" 1}", "JSON"), ("a.yml", "a: 1\nb: ]\n", "YAML"), ("a.toml", "a = 1\na = 2\n", "TOML")]
    {
        let review = edited(path, "", head);
        let said = format!("{:?}", review.parts[0].not_done);
        assert!(said.contains(&format!("the head does not parse as {format}, from line 2")), "{said}");
    }
}

#[test]
fn a_file_that_nests_too_deep_names_the_limit() {
    for (path, start, limit) in [("a.json", "", 500), ("a.yml", "a: ", 255), ("a.toml", "a = ", 80)] {
        let left = |depth: usize| {
            let head = format!("{start}{}1{}\n", "[".repeat(depth), "]".repeat(depth));
            format!("{:?}", edited(path, "", &head).parts[0].not_done)
        };
        assert_eq!(left(limit), "[]", "{path}");
        assert!(left(limit + 1).contains(&format!("the head nests past the limit of {limit} levels")), "{path}");
    }
}

#[test]
fn deep_or_random_input_is_reviewed() {
    let pieces = [
        "{", "}", "[", "]", "\"", "'", ":", ": ", ",", "\n", "\n  ", "- ", "a", "é", "1", "#", "=", "|", "&a ", "*a",
        "? ", "\\", "/*", "---", ".",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut texts = vec!["[".repeat(100_000), format!("a = {}", "[".repeat(100_000)), "- ".repeat(50_000)];
    texts.extend(
        (0..testkit::fuzz::rounds(500))
            .map(|_| (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect()),
    );
    for text in &texts {
        for path in ["a.json", "a.yml", "a.toml", "a.md"] {
            assert!(!edited(path, text, &format!("\n{text} ")).parts.is_empty());
        }
    }
}

#[test]
fn terraform_is_named_by_address() {
    let diff = r#"
 # Kept for a year.
 resource "aws_s3_bucket" "logs" {
   name = "${var.prefix == "}" ? "a" : "b"}-$${logs"
   policy = <<-EOT
     } # "
   EOT
-  days = 365
+  days = 30
 }

 variable "zone" {
-  default = "a"
+  default = "b"
 }
+/* { */
+data "aws_ami" "base" {}
 locals {
+  x = 1
 }"#;
    let expected = ["aws_s3_bucket.logs", "data.aws_ami.base", "locals", "var.zone"];
    assert_eq!(names("main.tf", diff), expected.map(|name| format!("{name} in main.tf")));
}

#[test]
fn sql_is_named_by_statement() {
    let diff = r#"
 -- People; and their mail.
 create table if not exists public."users" (
+  mail text default 'a;b',
   id int
 );
 CREATE OR REPLACE FUNCTION touch() RETURNS trigger AS $f$ BEGIN
+  NEW.at = now();
 END; $f$ LANGUAGE plpgsql;
 CREATE TRIGGER audit AFTER UPDATE ON users BEGIN
   IF 1 THEN SELECT 1; END IF;
+  DELETE FROM log;
 END;
+INSERT INTO roles VALUES (1);
+INSERT INTO roles VALUES (2);
 SELECT 1
 GO
+UPDATE [dbo].[orders] SET paid = 0"#;
    let expected = [
        "CREATE FUNCTION touch",
        "CREATE TABLE public.users",
        "CREATE TRIGGER audit",
        "INSERT INTO roles",
        "UPDATE dbo.orders",
    ];
    assert_eq!(names("schema.sql", diff), expected.map(|name| format!("{name} in schema.sql")));
}

/// A notebook whose cells have these lines, and were run from the count `first` on.
fn notebook(first: usize, cells: &[&str]) -> String {
    let cell = |(count, line): (usize, &&str)| {
        let outputs = [serde_json::json!({"output_type": "stream", "text": [format!("run {count}\n")]})];
        serde_json::json!({"cell_type": "code", "execution_count": count, "metadata": {}, "outputs": outputs, "source": [line]})
    };
    let cells: Vec<_> = (first..).zip(cells).map(cell).collect();
    serde_json::to_string_pretty(&serde_json::json!({"cells": cells, "nbformat": 4})).unwrap()
}

#[test]
fn a_notebook_is_read_by_cell_without_what_running_it_wrote() {
    let review =
        edited("n.ipynb", &notebook(1, &["a = 1", "b = 2", "c = 3"]), &notebook(11, &["a = 1", "b = 5", "c = 3"]));
    let parts: Vec<_> = review.parts.iter().map(|it| (&*it.name, it.changed_lines(), it.noise.is_some())).collect();
    assert_eq!(parts, [("cell 2 in n.ipynb", 2, false), ("counters and outputs in n.ipynb", 12, true)]);
    assert!(!review.parts[1].is_confirmed());
}

#[test]
fn a_cell_that_is_taken_out_leaves_the_others_as_they_are() {
    let review = edited("n.ipynb", &notebook(1, &["a = 1", "b = 2", "c = 3"]), &notebook(2, &["b = 2", "c = 4"]));
    let entities = review.parts.iter().flat_map(|part| &part.entities);
    let removed: Vec<_> = entities.filter(|it| it.change == crate::EntityChange::Removed).map(|it| &it.name).collect();
    assert_eq!(removed, ["cell 1 of the base"]);
    assert!(review.parts.iter().any(|part| part.name == "cell 2 in n.ipynb"), "{:#?}", review.parts);
}

#[test]
fn source_cannot_pass_for_output() {
    let one = |count: u32, code: &str| {
        format!("{{\"cells\": [{{\n\"execution_count\": {count}, \"source\": [\"{code}\"]\n}}]}}")
    };
    let nested = |code: &str| format!("{{\"cells\": [{{\"source\": {{\n\"outputs\": \"{code}\"\n}}}}]}}");
    for (base, head) in [(one(1, "a"), one(2, "b")), (nested("a"), nested("b"))] {
        assert!(edited("n.ipynb", &base, &head).parts.iter().all(|part| part.noise.is_none()), "{head}");
    }
}

#[test]
fn a_line_of_a_cell_is_decoded() {
    let decoded = |path: &str, line| super::notebook_line(&path.into(), line);
    assert_eq!(decoded("n.ipynb", r#"  "print(\"é\")\n","#).unwrap(), "  print(\"é\")");
    assert_eq!([r#" "source": "a","#, r#" "a\nb""#].map(|line| decoded("n.ipynb", line)), [None, None]);
    assert_eq!(decoded("n.json", r#""a""#), None);
}

#[test]
fn no_text_makes_these_readers_fail() {
    let pieces = [
        "\"",
        "'",
        "{",
        "}",
        "[",
        "]",
        "(",
        "$",
        "${",
        "$$",
        "<<A",
        "A",
        "\n",
        "\r\n",
        "\\",
        "é",
        "/*",
        "--",
        "#",
        ";",
        ".",
        " ",
        ",",
        ":",
        "CREATE ",
        "END",
        "<script>",
        "</script>",
        "<style",
        ">",
        "<!--",
        "\"cells\":",
        "\"source\":",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for path in ["a.tf", "a.sql", "a.ipynb", "a.vue"].into_iter().cycle().take(1200) {
        let mut text = || (0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let (base, head) = (text(), text());
        assert_eq!(edited(path, &base, &head).parts.is_empty(), base == head, "{base:?} {head:?}");
    }
    for odd in ["[]", "1", "{\"cells\": 1}", "{\"cells\": [1, [], {\"source\": []}, {/* */}]}"] {
        assert_eq!(edited("a.ipynb", "{}", odd).parts.iter().map(|part| part.changed_lines()).sum::<u32>(), 2);
    }
}
