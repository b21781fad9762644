//! Whatever is done to a file that pins a library, it gives a plain version or a reason.

use second_look_core::Library;

use super::{requirement, snapshot};
use crate::ecosystems::is_plain;
use crate::{Error, Fetcher, Project};

const POM: &str = "<?xml version='1.0'?>\n<project>\n<parent><groupId>org.acme</groupId></parent>\n\
    <properties><tiny>1.2.0</tiny></properties>\n<dependencies>\n<!-- é -->\n<dependency>\n\
    <groupId>${project.groupId}</groupId>\n<artifactId>tiny</artifactId>\n<version>${tiny}</version>\n\
    </dependency>\n</dependencies>\n</project>\n";
const GRADLE: &str = "# note\norg.acme:tiny:1.2.0=runtimeClasspath\norg.acme:other:2.0=testClasspath\nempty=\n";
const GO_MOD: &str = "module example.org/shop\n\nrequire (\n\texample.org/tiny v1.2.0 // indirect\n)\n\n\
    replace example.org/other v1.0.0 => ../other\n";
const CSPROJ: &str = "<Project Sdk='Microsoft.NET.Sdk'>\n<PropertyGroup><Major>1</Major></PropertyGroup>\n\
    <ItemGroup>\n<PackageReference Include='Acme.Tiny' Version='[$(Major).2.0]' />\n</ItemGroup>\n</Project>\n";

fn version(files: &[(&str, &str)], name: &str) -> Option<String> {
    let offer = Fetcher::new("unused").offer(&Project::new(&snapshot(files)), &Library::named(name), None);
    match offer {
        Ok(offer) => offer.shown().version.clone(),
        Err(Error::NotPinned(_)) => None,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_mutated_file_pins_a_plain_version_or_nothing() {
    let sums = format!("example.org/tiny v1.2.0 h1:{0}=\nexample.org/tiny v1.2.0/go.mod h1:{0}=\n", "A".repeat(43));
    let pip = format!("-i https://example.org/simple\n# é\n{}", requirement("tiny[fast]", "1.2.0 ; os_name", b""));
    let projects = [
        ("example.org/tiny", vec![("go.mod", GO_MOD), ("go.sum", sums.as_str())]),
        ("org.acme:tiny", vec![("pom.xml", POM)]),
        ("org.acme:tiny", vec![("gradle.lockfile", GRADLE)]),
        ("tiny", vec![("requirements.txt", pip.as_str())]),
        ("Acme.Tiny", vec![("Shop.csproj", CSPROJ)]),
    ];
    for (name, files) in &projects {
        assert!(version(files, name).is_some_and(|found| found.ends_with("1.2.0")), "{files:?}");
        for (index, (path, sample)) in files.iter().enumerate() {
            testkit::fuzz::text(sample, 150, |mutant| {
                let mut files: Vec<(&str, &str)> = files.clone();
                files[index].1 = mutant;
                let Some(found) = version(&files, name) else { return };
                assert!(is_plain(&found, "._-+!"), "{found}");
                // XML has properties, so its version need not stand in one place.
                assert!(sample.starts_with('<') || mutant.contains(&found), "{path}: {found}");
            });
        }
    }
}
