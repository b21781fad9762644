//! Reading a fetched library.

use testkit::Repo;
use testkit::registry::{Registry, sha256, zip};

use crate::{Control, Engine, Environment, ErrorKind, FetchRequest, LibraryFileRequest, Overrides, Which};

#[test]
fn a_fetched_librarys_files_are_read_and_nothing_beside_them() {
    let (repo, registry) = (Repo::new(), Registry::start());
    let token = ["ghp", "_", "Zk3vQ9xT1mB7nW5cR2yL8pD4fH6jS0aGuE1i"].concat();
    let wheel = zip(&[("tiny/a.py", format!("key = '{token}'\nb = 2\n")), ("tiny/data/b.so", "\0".to_owned())]);
    repo.write("requirements.txt", format!("tiny==1 --hash=sha256:{}", sha256(&wheel))).commit("Start");
    registry.serve("/tiny/", "<a href='/tiny-1-py3-none-any.whl'>").serve("/tiny-1-py3-none-any.whl", wheel);
    let environment = Environment::empty(repo.path()).with("SECOND_LOOK_REGISTRY_PYTHON", registry.address());
    let engine =
        Engine::new(environment, Overrides::new().cache_dir(repo.beside("cache")).data_dir(repo.beside("data")))
            .unwrap();
    let id = engine.fetch(&FetchRequest::library(Which::last(), "tiny"), &Control::new()).unwrap().library.unwrap().id;

    let read = |id: &str, path: &str| engine.library_file(&LibraryFileRequest::new(id, path), &Control::new());
    let text = read(&id, "tiny/a.py").unwrap().text.unwrap();
    assert!(text.lines().nth(1) == Some("b = 2") && !text.contains(&token), "{text}");
    assert_eq!(read(&id, "tiny").unwrap().entries, ["tiny/a.py", "tiny/data/"]);
    assert_eq!(read(&id, "tiny/data/b.so").unwrap().reason.unwrap(), "it is binary");
    for (id, path) in [(&*id, "../library.json"), ("..", ""), ("gone", "tiny/a.py")] {
        assert_eq!(read(id, path).unwrap_err().kind, ErrorKind::NotFound);
    }
}
