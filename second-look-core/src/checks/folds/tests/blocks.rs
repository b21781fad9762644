use super::{Case, TOTAL, signed};
use crate::*;

const KEPT: &str = " def other():\n     return 1\n \n \n";

fn moved(new: &str) -> Case {
    Case::new(&[("cart.py", &format!("{KEPT}{}", signed("-", TOTAL))), ("sums.py", &signed("+", new))])
}

#[test]
fn both_ends_of_a_move_are_one_part_with_nothing_to_read() {
    let case = moved(TOTAL);
    assert_eq!(case.summaries(), ["total (9 lines) moved from cart.py:5 to sums.py:1"]);
    assert_eq!((case.review.parts.len(), case.in_sight().len()), (1, 0));
    assert!(case.review.parts[0].noise.is_none());
}

#[test]
fn only_the_edits_inside_a_move_are_read() {
    let case = moved(&TOTAL.replace(">=", ">").replace("def total", "def gross"));
    assert_eq!(case.review.parts.len(), 1);
    let mut lines = case.in_sight();
    lines.sort_unstable();
    let wanted = [
        "+def gross(cart, region):",
        "+if net > cart.free_shipping_from:",
        "-def total(cart, region):",
        "-if net >= cart.free_shipping_from:",
    ];
    assert_eq!(lines, wanted);
}

#[test]
fn a_line_that_leaves_its_branch_on_the_way_is_read() {
    let case = moved(&TOTAL.replace("    return", "        return"));
    assert!(case.in_sight().contains(&"+return round(net * (1 + rate) + shipping, 2)".to_owned()));
}

#[test]
fn a_block_under_a_new_condition_says_so() {
    let (header, body) = TOTAL.split_once('\n').unwrap();
    let diff = format!(" {header}\n{}+    if cart.is_open:\n{}", signed("-", body), signed("+    ", body));
    let case = Case::new(&[("cart.py", &diff)]);
    assert_eq!(case.summaries(), ["8 lines indented further at cart.py:3 in total, now under `if cart.is_open`"]);
    assert_eq!(case.in_sight(), ["+if cart.is_open:"]);
}

#[test]
fn reordered_statements_stay_in_sight() {
    let first = "    check_access(user, document)\n    audit.record(user, document)\n";
    let second = "    body = store.read(document)\n    body = decode_all(body)\n    send_to_client(user, body)\n";
    let diff =
        format!(" def serve(user, document):\n{}{}{}", signed("-", first), signed(" ", second), signed("+", first));
    assert_eq!(Case::new(&[("serve.py", &diff)]).summaries(), [""; 0]);
}

#[test]
fn prose_moves_too() {
    let section = "## Paying\n\nWe take cards and transfers.\nA transfer takes two days to arrive.\n\n";
    let other =
        "## Shipping\n\nParcels leave on weekdays.\nThey arrive within a week.\nIslands take longer.\nAsk us.\n\n";
    let diff = format!("{}{}{}", signed("-", section), signed(" ", other), signed("+", section));
    let case = Case::new(&[("help.md", &diff)]);
    assert_eq!((case.review.folds[0].kind, case.in_sight().len(), case.review.parts.len()), (FoldKind::Moved, 0, 1));
}

#[test]
fn sorted_imports_and_lists_fold_but_a_call_s_arguments_do_not() {
    let imports = "-import { z } from './z'\n-import { y } from './y'\n import { a } from './a'\n import { b } from './b'\n \
                   import { c } from './c'\n+import { y } from './y'\n+import { z } from './z'\n";
    assert_eq!(Case::new(&[("main.ts", imports)]).summaries(), ["imports change places, in 1 file"]);

    let items = "-    pear,\n-    plum,\n     apple,\n     fig,\n     lime,\n+    pear,\n+    plum,\n";
    let within = |open: &str, close: &str| Case::new(&[("a.py", &format!(" x = {open}\n{items} {close}\n"))]);
    assert_eq!(within("[", "]").summaries(), ["the list under `x = [` is sorted, in 1 file"]);
    assert_eq!(within("mix(", ")").summaries(), [""; 0]);
}

const CHECK: &str = "\
def test_card(shop):
    order = shop.order(items=three_items())
    card = shop.method(kind, order.currency)
    receipt = shop.pay(order, card, retries=0)
    assert receipt.total == order.total_with_tax
    assert receipt.state == States.SETTLED
    assert card.charges == [receipt.total]
    assert shop.outbox[-1].subject == \"Your receipt\"
    assert card.is_closed()
";

fn copied(copy: &str) -> Case {
    Case::new(&[("test_pay.py", &format!("{}+\n+\n{}", signed(" ", CHECK), signed("+", copy)))])
}

#[test]
fn a_copy_is_read_as_its_difference() {
    let case = copied(&CHECK.replace("test_card", "test_retry").replace("retries=0", "retries=3"));
    assert_eq!(case.summaries(), ["test_pay.py:12 is a copy of test_card at line 1"]);
    assert_eq!(case.in_sight(), ["+def test_retry(shop):", "+receipt = shop.pay(order, card, retries=3)"]);
}

#[test]
fn the_line_that_a_copy_forgot_to_adapt_stays_in_sight() {
    let case = copied(&CHECK.replace("card", "wire").replace("wire.charges", "card.charges"));
    assert_eq!(case.exceptions(), ["test_pay.py:18 Missed: still has card, where the rest of the copy has wire"]);
    assert!(case.in_sight().contains(&"+assert card.charges == [receipt.total]".to_owned()));
}

#[test]
fn so_does_the_old_word_inside_a_longer_name() {
    let original = CHECK.replace("card.is_closed()", "card.is_closed(cardKey)");
    let copy = original.replace("card", "wire").replace("wireKey", "cardKey");
    let case = Case::new(&[("test_pay.py", &format!("{}+\n+\n{}", signed(" ", &original), signed("+", &copy)))]);
    assert_eq!(case.exceptions(), ["test_pay.py:20 Missed: still has card, where the rest of the copy has wire"]);
    assert!(case.in_sight().contains(&"+assert wire.is_closed(cardKey)".to_owned()));
}

#[test]
fn of_two_new_twins_one_is_read() {
    let case = Case::new(&[("a.py", &signed("+", TOTAL)), ("b.py", &signed("+", TOTAL))]);
    assert_eq!(case.in_sight().len(), TOTAL.lines().count());
}

#[test]
fn a_finding_inside_a_copy_stays_in_sight() {
    let silenced = TOTAL.replace("    rate =", "    audit()  # noqa\n    rate =");
    let case = Case::new(&[("a.py", &signed("+", &silenced)), ("b.py", &signed("+", &silenced))]);
    assert_eq!((case.review.folds.len(), case.review.findings.len()), (1, 2));
    assert_eq!(case.in_sight().iter().filter(|line| *line == "+audit()  # noqa").count(), 2);
}

#[test]
fn a_bracket_that_stays_behind_shows_where_its_block_has_changed() {
    // Each line is indented, and `grant` comes under the test whose closing bracket the diff takes for unchanged.
    let diff = "
 function admit(user, room) {
-  const account = accounts.find(user.name);
-  journal.write('admitting', account.id);
-  if (account.isGuest || account.isBanned) {
-    mailer.warnOwner(room, account.id);
+  if (room.isOpen) {
+    const account = accounts.find(user.name);
+    journal.write('admitting', account.id);
+    if (account.isGuest || account.isBanned) {
+      mailer.warnOwner(room, account.id);
+    permissions.grant(room, account.id);
+    journal.write('admitted', account.id);
+    counters.increase(room.name, 'members');
+    }
   }
-  permissions.grant(room, account.id);
-  journal.write('admitted', account.id);
-  counters.increase(room.name, 'members');
 }
";
    let case = Case::new(&[("a.js", diff)]);
    assert!(case.in_sight().contains(&"+permissions.grant(room, account.id);".to_owned()), "{:?}", case.in_sight());
    assert_eq!(case.review.folds.len(), 1, "{:?}", case.summaries());
}
