use super::*;
use crate::{MemorySnapshot, review};

fn used(base: MemorySnapshot, head: MemorySnapshot, options: &Options) -> UsedNames {
    let change = Change::new(base, head);
    used_names(&change, &review(&change, options).unwrap(), options).unwrap()
}

/// `name@line` for each name in a new file.
fn names(path: &str, source: &str) -> String {
    let used = used(MemorySnapshot::new(), MemorySnapshot::new().file(path, source), &Options::new());
    let names = used.files.iter().flat_map(|file| &file.names).map(|(name, line)| format!("{name}@{line}"));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn python_names_are_resolved_through_imports() {
    let source = "\
import httpx, os.path
import numpy.linalg as la
from attrs import (define,
    field as f)
from .own import thing
@define
def a(x=f(), y: httpx.URL = None) -> httpx.Response:
    # httpx.comment
    return la.norm(thing.x, f='httpx.text', g=f'{httpx.codes.OK}').httpx.y
def b(httpx):
    httpx.hidden()
httpx.get(httpx)
";
    let expected = "attrs.define@3 attrs.field@4 attrs.define@6 attrs.field@7 httpx.URL@7 httpx.Response@7 \
                    numpy.linalg.norm@9 httpx.codes.OK@9 httpx.get@12";
    assert_eq!(names("a.py", source), expected);
    assert_eq!(names("a.py", &format!("\u{feff}{}", source.replace('\n', "\r\n"))), expected);
}

#[test]
fn rust_names_are_resolved_through_use_trees() {
    let source = "\
use serde_json::{self as json, value::{Map, Value as V}, from_str, de::*};
use std::fmt; use crate::own::Own;
mod log;
#[derive(serde::Serialize)]
struct A { from_str: V }
fn f() -> Map { log::own(); fmt::x(); Own::y(); println!(\"{}\", json::to_string(from_str(a))); Vec::new() }
";
    let expected = "serde_json::value::Map@1 serde_json::value::Value@1 serde_json::from_str@1 serde::Serialize@4 \
                    serde_json::value::Value@5 serde_json::value::Map@6 serde_json::to_string@6 serde_json::from_str@6";
    assert_eq!(names("a.rs", source), expected);
}

#[test]
fn go_names_carry_their_import_path() {
    let source = "\
package a
import (
    \"example.org/go-redis/v9\"
    y \"example.org/yaml.v3\"
)
func f(c *redis.Client) { y.Marshal(c.Get()) }
func g(redis T) { redis.Hidden() }
";
    assert_eq!(names("a.go", source), "example.org/go-redis/v9.Client@6 example.org/yaml.v3.Marshal@6");
}

#[test]
fn csharp_names_are_types_and_their_static_members() {
    let source = "\
global using System.Text.Json;
using static System.Math;
using Clock = System.Diagnostics.Stopwatch;
namespace Acme.Shop;
[Obsolete]
class Cart<T> : IDisposable {
    Dictionary<string, List<T>> Items { get; }
    Task Save(Cart<T> other) {
        Items.Clear(); Own(); Clock.StartNew();
        return JsonSerializer.Deserialize<Order>(new Uri(text).Host);
    }
}
";
    let expected = "ObsoleteAttribute@5 IDisposable@6 Dictionary`2@7 List`1@7 Task@8 \
                    System.Diagnostics.Stopwatch.StartNew@9 JsonSerializer.Deserialize`1@10 Order@10 Uri@10";
    assert_eq!(names("a.cs", source), expected);
    let used = used(MemorySnapshot::new(), MemorySnapshot::new().file("a.cs", source), &Options::new());
    assert_eq!(used.files[0].namespaces, ["System.Text.Json", "System.Math"]);
}

#[test]
fn only_added_lines_count_and_each_unread_file_has_its_reason() {
    let old = "import httpx\nhttpx.get(a)\n";
    let head = ["node_modules/b.py", "skipped/c.py", "d.rb"]
        .iter()
        .fold(MemorySnapshot::new(), |head, path| head.file(*path, format!("x = '{path}'\n")));
    let head = head.file("a.py", format!("{old}httpx.post(a)\n")).file("notes.txt", "httpx.put\n");
    let used = used(MemorySnapshot::new().file("a.py", old), head, &Options::new().exclude("skipped/"));
    assert_eq!(used.files[0].names, [("httpx.post".to_owned(), 3)]);
    let not_read: Vec<String> = used.not_read.iter().map(|file| format!("{}: {}", file.path, file.why)).collect();
    let expected = [
        "d.rb: only Python, C#, Rust and Go are read",
        "node_modules/b.py: it is generated or vendored",
        "skipped/c.py: it is excluded",
    ];
    assert_eq!(not_read, expected);
}
