//! Many processes on one cache and one data folder.

use super::*;

#[test]
fn eight_reviews_at_once_agree_and_lose_nothing() {
    let desk = Desk::new();
    let review = |target: &[&str], has_agent: bool| {
        let review = if has_agent { desk.review(&[], target).json() } else { desk.cli.review(target) };
        assert_eq!(review["parts"], desk.first["parts"]);
        assert_eq!(review["memory"]["problems"], json!([]));
        assert!(!has_agent || review["claims"][0]["quote"] == "Never negative.", "{review:#}");
    };
    for target in [&desk.local()[..], &[PULL]] {
        fs::remove_dir_all(desk.cache()).unwrap();
        std::thread::scope(|scope| {
            for index in 0..8 {
                scope.spawn(move || review(target, index % 2 == 0));
            }
            desk.cli.run(&["comment", "add", "--of", PULL, "-m", "Meanwhile"]).success();
        });
    }
    desk.assert_recovers("eight at once");
    assert_eq!(desk.cli.run(&["comment", "list"]).success().matches("Meanwhile").count(), 2);
}
