use super::*;

#[test]
fn only_a_licence_that_open_source_satisfies_allows_it() {
    let expression = |text: &str| format!("<license type='expression'>{text}</license>");
    let link = |page: &str| format!("<licenseUrl>{page}</licenseUrl>");
    for (metadata, refusal) in [
        (expression("MIT"), None),
        (expression("BUSL-1.1 OR (Apache-2.0 WITH LLVM-exception AND BSD-3-Clause)"), None),
        (expression("GPL-2.0+"), None),
        (link("https://licenses.nuget.org/(MIT%20OR%20BUSL-1.1)"), None),
        (expression("MIT AND BUSL-1.1"), Some("cannot be satisfied")),
        (expression("CC-BY-NC-4.0"), Some("cannot be satisfied")),
        (expression("LicenseRef-Ours"), Some("cannot be satisfied")),
        (expression("MIT-ish"), Some("cannot be read")),
        (expression(&"(".repeat(100_000)), Some("cannot be read")),
        (expression("") + &link("https://licenses.nuget.org/MIT"), Some("cannot be read")),
        (
            "<license type='file'>EULA.txt</license>".to_owned() + &link("https://licenses.nuget.org/MIT"),
            Some("the file EULA.txt"),
        ),
        (link("https://licenses.nuget.org.example.org/MIT"), Some("the link")),
        (String::new(), Some("states no licence")),
    ] {
        let nuspec =
            Nuspec::read(format!("<package xmlns='urn:a'><metadata>{metadata}</metadata></package>").as_bytes())
                .unwrap();
        match (nuspec.licence.allows_decompiling(), refusal) {
            (Ok(_), None) => {}
            (Err(why), Some(reason)) if why.contains(reason) => {}
            (found, _) => panic!("{metadata:.200}: {found:?}"),
        }
    }
}

#[test]
fn the_newest_framework_is_chosen() {
    let mut folders = vec![
        "portable-net45+win8",
        "net40",
        "net472",
        "netstandard2.0",
        "netcoreapp3.1",
        "net8.0",
        "net10.0-windows",
        "net10.0",
    ];
    while let Some(&newest) = folders.last() {
        let names = folders
            .iter()
            .rev()
            .flat_map(|folder| [format!("lib/{folder}/A.dll"), format!("lib/{folder}/de/A.resources.dll")]);
        let names: Vec<String> = names.chain(["ref/net11.0/A.dll".to_owned(), "lib/net11.0/_._".to_owned()]).collect();
        assert_eq!(decompile::newest_assemblies(&names), [format!("lib/{newest}/A.dll")]);
        folders.pop();
    }
}

/// `ilspycmd` is a script here, which writes what it was given, and whether it reached the stand-in, as C#.
#[cfg(target_os = "linux")]
#[test]
fn the_decompiler_gets_our_names_and_no_network_and_only_its_csharp_is_kept() {
    use std::os::unix::fs::PermissionsExt;

    let home = tempfile::tempdir().unwrap();
    let world =
        world_with(&[("HOME", home.path().to_str().unwrap()), ("PATH", "/usr/bin:/bin"), ("API_KEY", "canary")]);
    let decompile = |licence: &str| {
        let entries = [("lib/net6.0/Old.dll", b"old".to_vec()), ("lib/net8.0/--help $(x).dll", b"new".to_vec())];
        let lock = publish(&world, licence, &entries);
        world.fetcher.decompile(&world.offer(&[("packages.lock.json", &lock)], "Acme.Retry")?)
    };
    assert!(decompile(MIT).unwrap_err().to_string().contains("dotnet tool install --global ilspycmd"));

    let (script, port) =
        (home.path().join(".dotnet/tools/ilspycmd"), world.registry.address().replace("http://127.0.0.1:", ""));
    std::fs::create_dir_all(script.parent().unwrap()).unwrap();
    let install = |body: &str| {
        // Another thread's child could hold a file that this process wrote open, and so keep it from running.
        let written =
            std::process::Command::new("sh").args(["-c", "printf '%s' \"$1\" >\"$0\""]).arg(&script).arg(body).status();
        assert!(written.unwrap().success());
        std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    };
    install(&format!(
        "#!/bin/bash\nmkdir $4/Inner\n(: <>/dev/tcp/127.0.0.1/{port}) && network=reached || network=none\n\
         echo \"$* $(cat $5) $network key=$API_KEY\" >$4/Inner/Seen.cs\ntouch $4/a.csproj\nln -s $0 $4/Link.cs\n"
    ));
    // Outside the sandbox, the same script does reach the stand-in.
    let outside =
        std::process::Command::new(&script).args(["-", "-", "-", ".", "/dev/null"]).current_dir(home.path()).status();
    assert!(outside.unwrap().success());
    assert!(std::fs::read_to_string(home.path().join("Inner/Seen.cs")).unwrap().contains("reached"));

    assert!(matches!(decompile("<license type='file'>EULA</license>"), Err(Error::Refused(_))));
    let source = decompile(MIT).unwrap();
    assert_eq!(files(&source), ["--help $(x)/Inner/Seen.cs"]);
    assert_eq!(source.library().evidence, Some(second_look_core::Evidence::Decompiled));
    let seen = std::fs::read_to_string(format!("{}/{}", source.library().folder, files(&source)[0])).unwrap();
    assert_eq!(seen, "--disable-updatecheck --project --outputdir source-1 assembly-1.dll new none key=\n");

    let before = world.on_disk();
    install("#!/bin/sh\ntouch $4/Half.cs\necho broken >&2\nexit 1\n");
    assert!(decompile("<license type='expression'>ISC</license>").unwrap_err().to_string().contains("(broken)"));
    assert_eq!(world.on_disk(), before);
}
