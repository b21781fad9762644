use std::collections::{HashMap, HashSet};
use std::io::Write;

use super::built;
use crate::docs::sphinx::Inventory;
use crate::{Error, Result};

fn read(bytes: &[u8], wanted: &HashSet<&str>) -> Result<HashMap<String, String>> {
    let objects = Inventory::open(bytes)?.objects(wanted)?;
    Ok(objects.into_iter().map(|(name, object)| (name, object.address)).collect())
}

fn inventory(body: &[u8]) -> Vec<u8> {
    let header = b"# Sphinx inventory version 2\n# Project: a\n# Version: 1.0\n# The rest is zlib.\n".to_vec();
    let mut packed = flate2::write::ZlibEncoder::new(header, flate2::Compression::fast());
    packed.write_all(body).unwrap();
    packed.finish().unwrap()
}

#[test]
fn reads_what_sphinx_reads() {
    for version in ["23.1", "8.5.x"] {
        let bytes = built(&format!("{version}.inv"));
        let expected: HashMap<String, String> = serde_json::from_slice(&built(&format!("{version}.json"))).unwrap();
        let wanted = expected.keys().map(String::as_str).chain(["fetchkit_open", "index", "a"]).collect();
        assert_eq!(read(&bytes, &wanted).unwrap(), expected);
        assert_eq!((Inventory::open(bytes.as_slice()).unwrap().version.as_str(), expected.len()), (version, 11));
    }
}

#[test]
fn what_is_written_is_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (mut body, mut expected) = (String::new(), HashMap::new());
        for number in 0..random.usize(..30) {
            let name = format!("{}.n{number}", random.choice(["a", "é", "a.$", "py:x"]).unwrap());
            let page = random.choice(["", "a.html#", "b/#x-"]).unwrap();
            let (end, is_python) = (random.choice(["$", name.as_str()]).unwrap(), random.bool());
            let kind = if is_python { "py:class" } else { "std:label" };
            body += &format!(
                "{name} {kind} {} {page}{end} A title{}",
                random.i8(-1..3),
                random.choice(["\n", "\r\n"]).unwrap()
            );
            expected.insert(name.clone(), is_python.then(|| format!("{page}{name}")));
        }
        let found = read(&inventory(body.as_bytes()), &expected.keys().map(String::as_str).collect()).unwrap();
        assert_eq!(found, expected.into_iter().filter_map(|(name, address)| Some((name, address?))).collect());
    }
}

#[test]
fn damage_is_an_error_or_harmless() {
    let (whole, wanted) = (built("23.1.inv"), HashSet::from(["fetchkit.get", "fetchkit.Client"]));
    let expected = read(&whole, &wanted).unwrap();
    for length in 0..whole.len() {
        assert!(read(&whole[..length], &wanted).is_err(), "cut at {length}");
    }
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..testkit::fuzz::rounds(3000) {
        let mut mutant = whole.clone();
        mutant[random.usize(..whole.len())] = random.u8(..);
        assert!(read(&mutant, &wanted).ok().is_none_or(|found| found == expected));
        let noise: Vec<u8> = (0..200).map(|_| random.choice(*b"  \n$-1py:a\xff").unwrap()).collect();
        assert!(read(&inventory(&noise), &wanted).unwrap().is_empty());
    }
}

#[test]
fn a_bomb_is_refused() {
    let line = [vec![b'a'; 60_000], vec![b'\n']].concat();
    assert!(matches!(read(&inventory(&line.repeat(1200)), &HashSet::new()), Err(Error::TooLarge(_))));
    assert!(read(&inventory(&[b'a'; 100_000]), &HashSet::new()).unwrap_err().to_string().contains("longer than"));
}
