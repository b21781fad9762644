//! What C cannot test: the header's source, a panic, and the list of error kinds.

use std::ffi::CStr;
use std::path::Path;

use serde_json::{Value, json};

use crate::status::{STATUSES, guarded};
use crate::*;

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(here().join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(here().join("src/lib.rs")).generate();
    bindings.unwrap().write(&mut generated);
    let path = here().join("../include/second_look.h");
    if std::env::var_os("SECOND_LOOK_GENERATE").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == generated, "include/second_look.h is stale. Run `scripts/generate header`");
}

#[test]
fn a_panic_is_a_status() {
    assert_eq!(
        guarded(|| control::run(None, |_| -> status::Result<()> { panic!("on purpose") })),
        sl_status::SL_INTERNAL
    );
    assert!(unsafe { CStr::from_ptr(sl_last_error()) }.to_str().unwrap().contains("report"));
}

#[test]
fn every_kind_of_error_has_a_status_of_its_name() {
    let schema: Value =
        serde_json::from_slice(&std::fs::read(here().join("../schema/responses.json")).unwrap()).unwrap();
    for kind in schema["$defs"]["ErrorKind"]["oneOf"].as_array().unwrap() {
        let status = STATUSES.iter().find(|(.., known)| json!(known) == kind["const"]);
        assert_eq!(status.map(|(_, name, _)| name.to_str().unwrap()), kind["const"].as_str(), "add it to sl_status");
    }
}
