//! Uses and definitions.

use testkit::Repo;

use super::{SMALL, User};

fn used() -> Repo {
    let (repo, cart) = (Repo::new(), "from rates import rate\n\n\ndef total(items):\n    return sum(items)\n");
    repo.write("rates.py", "import math\n\n\ndef rate():\n    return 2\n").write("cart.py", cart);
    repo.write("pay.py", "import cart\n\nTOKEN = \"q8Zr4Lw7Xn2Vb9Kd5Ts1\"; cart.total([1])\nsubtotal([2])\n");
    repo.write("test_cart.py", "from cart import total\n\n\ndef test_empty():\n    assert total([]) == 0\n");
    repo.commit("Start");
    repo.write("cart.py", cart.replace("sum(items)", "sum(items) * rate()")).commit("Apply the rate");
    repo
}

#[test]
fn a_use_and_a_definition_are_one_key_away() {
    let repo = used();
    let user = User::at(&repo);
    let mut reading = user.read("HEAD", SMALL);
    reading
        .shows("(* lists the uses)")
        .keys("*")
        .shows("Uses of total")
        .shows("pay.py:3")
        .lacks("q8Zr4")
        .lacks("subtotal");
    reading
        .keys("2")
        .shows("test_cart.py:5")
        .shows("def test_empty")
        .keys("#")
        .shows("cart.py:4")
        .keys("\u{1b}")
        .find("rate()");
    reading.keys("#").shows("rates.py:4").shows("return 2").keys("\u{1b}").is_on("rate()");
}

#[test]
fn show_lists_the_uses_of_a_part() {
    let repo = used();
    let user = User::at(&repo);
    user.cli.review(&["HEAD"]);
    let shown = user.cli.run(&["show", "total"]).stdout;
    assert!(shown.contains("pay.py:3") && shown.contains("total (test, not in this change)"), "{shown}");
    crate::pull_request::assert_says(&shown, &["(not in this change) TOKEN = \"[redacted", "cart.total([1])"]);
}
