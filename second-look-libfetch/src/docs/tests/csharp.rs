use super::*;
use crate::docs::xref;

const PAGES: &str = "https://learn.microsoft.com/dotnet/api";

fn world() -> World {
    let entry = |uid: &str, monikers: &str| {
        let href = format!("{PAGES}/{}", uid.trim_end_matches('*').replace('`', "-").to_lowercase());
        json!({"uid": uid, "href": href, "summary": "{\"uid\": [", "monikers": monikers.split(' ').collect::<Vec<_>>()})
    };
    let references = [
        entry("System.Collections.Generic.List`1", "netframework-4.7.2 netstandard-2.0 net-8.0"),
        entry("System.Text.Json.JsonSerializer", "net-8.0 net-9.0"),
        entry("System.Text.Json.JsonSerializer.Deserialize*", "net-8.0 net-9.0"),
        entry("System.Text.Json.JsonSerializer.DeserializeAll*", "net-9.0"),
        entry("Microsoft.Extensions.Logging.ILogger", "net-8.0-pp net-9.0-pp"),
        json!({"uid": "System.Uri", "href": "https://example.org/", "monikers": ["net-8.0"]}),
    ];
    let (world, map) = (World::new(), json!({"sorted": true, "references": references, "moniker_groups": {}}));
    world.registry.serve("/", testkit::registry::gzip(map.to_string().as_bytes()));
    world
}

fn project(properties: &str) -> String {
    let packages = "<PackageReference Include='Microsoft.Extensions.Logging.Abstractions' Version='9.0.4'/>\
                    <PackageReference Include='Acme.Retry' Version='1.2.0'/>";
    format!("<Project><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{packages}</ItemGroup></Project>")
}

#[test]
fn names_are_linked_at_the_nearest_projects_framework_or_their_packages_version() {
    let world = world();
    let near =
        project("<TargetFrameworks>netstandard2.0;net8.0</TargetFrameworks><ImplicitUsings>enable</ImplicitUsings>");
    let source = "using Microsoft.Extensions.Logging;\nclass A {\n  List<int> F(ILogger log, Uri uri) =>\n    \
                  JsonSerializer.Deserialize<int>(a) ?? JsonSerializer.DeserializeAll(a);\n}\n";
    let files = [
        ("Far.csproj", &*project("<TargetFramework>net9.0</TargetFramework>")),
        ("a/A.csproj", &near),
        ("a/GlobalUsings.cs", "global using System.Text.Json;\n"),
        ("a/x/A.cs", source),
        ("a/B.cs", "using Acme.Retry;\nclass B { Policy policy; Sibling sibling; }\n"),
        ("other/Sibling.cs", "class Sibling { }\n"),
    ];
    let found = links(&world, &files);
    let unlisted = "Microsoft's map does not list it for this version";
    let expected = [
        format!(
            "System.Collections.Generic.List<> .NET net8.0 a/A.csproj [3] -> {PAGES}/system.collections.generic.list-1?view=net-8.0"
        ),
        format!(
            "System.Text.Json.JsonSerializer.Deserialize .NET net8.0 a/A.csproj [4] -> {PAGES}/system.text.json.jsonserializer.deserialize?view=net-8.0"
        ),
        format!(
            "Microsoft.Extensions.Logging.ILogger Microsoft.Extensions.Logging.Abstractions 9.0.4 a/A.csproj [3] -> {PAGES}/microsoft.extensions.logging.ilogger?view=net-9.0-pp"
        ),
        format!("System.Text.Json.JsonSerializer.DeserializeAll .NET net8.0 a/A.csproj [4] -> {unlisted}"),
        format!("System.Uri .NET net8.0 a/A.csproj [3] -> {unlisted}"),
    ];
    let rows = rows(&world, &found);
    assert_eq!((&rows[..5], rows.len()), (&expected[..], 6));
    assert!(rows[5].starts_with("Policy Acme.Retry 1.2.0 a/A.csproj [2]"));
    let [request] = &world.registry.requests()[..] else { panic!() };
    assert_eq!(request.header("accept-encoding"), Some("gzip"));
}

#[test]
fn an_older_framework_has_its_own_view_and_a_missing_map_is_a_note() {
    let project = project("<TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion>");
    let files = [("A.csproj", project.as_str()), ("A.cs", "class A { System.Collections.Generic.List<int> all; }\n")];
    assert!(links(&world(), &files).links[0].url.ends_with("?view=netframework-4.7.2"));
    assert!(links(&World::new(), &files).notes[0].contains("Microsoft's map was not read"));
}

#[test]
fn the_map_is_scanned_in_bounded_memory() {
    use std::io::Read;
    let wanted = ["A".to_owned()].into();
    let endless = br#"{"references": [{"uid": ""#.chain(std::io::repeat(b'a'));
    assert!(xref::scan(endless, &wanted).unwrap_err().to_string().contains("larger than 8 MiB"));
    let map = "\u{feff}{\"references\": [{\"uid\": \"A\", \"monikers\": null}, {\"uid\": \"B\"}]}".as_bytes();
    assert_eq!(xref::scan(map, &wanted).unwrap().len(), 1);
    assert!((0..map.len()).all(|length| xref::scan(&map[..length], &wanted).is_err()));
}
