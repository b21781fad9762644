//! Files of which the grammar reads only some: components, and those with a broken function.

use crate::testing::{diffed, edited};

/// Each part's subject, with a tick if it is confirmed and a question mark if something was not done.
fn parts(path: &str, diff: &str) -> Vec<String> {
    let said = |part: crate::Part| {
        let marks = [(part.is_confirmed(), " ✓"), (!part.not_done.is_empty(), " ?")];
        marks.iter().filter(|(holds, _)| *holds).fold(part.subject.unwrap(), |said, (_, mark)| said + mark)
    };
    let mut parts: Vec<String> = diffed(&[(path, diff)]).parts.into_iter().map(said).collect();
    parts.sort();
    parts
}

#[test]
fn a_component_is_read_by_its_scripts() {
    let diff = r#"
 <!-- <script>old(</script> -->
 <template>
-  <b>{{ price }}</b>
+  <i>{{ price }}</i>
   <script>not(code</script>
 </template>

 <script setup lang="ts" generic="T extends List<U>">
 class Cart {
   total(n: number) {
-    return n
+    return n + 1
   }
 }
 function other() {
   go()
-  stop( 1 )
+  stop(1)
 }
 </script>

 <style>
-b { top: 0 }
+i { top: 1px }
 </style>"#;
    for path in ["Cart.vue", "Cart.svelte"] {
        assert_eq!(parts(path, diff), ["Cart.total", "formatting ✓", "style", "template"]);
        assert_eq!(diffed(&[(path, diff)]).files[0].language.as_deref(), path.strip_prefix("Cart."));
    }
    let jsx = " <script lang=\"tsx\">\n function f() {\n-  return <a />\n+  return <b />\n }\n </script>";
    assert_eq!(parts("A.vue", jsx), ["f"]);
}

#[test]
fn no_edit_outside_a_script_is_confirmed() {
    let script = "<script>\nlet a = 1\n</script>\n";
    let pairs = [
        ("<pre>\na\n</pre>\n", "<pre>\n  a\n</pre>\n"),
        ("<pre>\na\n</pre>\n", "<pre>\n\na\n</pre>\n"),
        ("<b>a</b><i>b</i>\n", "<b>a</b> <i>b</i>\n"),
        ("a\n", "  a\n\n"),
        ("{a+b}\n", "{a + b}\n"),
        ("<script lang=\"coffee\">\nf (a)\n</script>\n", "<script lang=\"coffee\">\nf(a)\n</script>\n"),
        ("<script>f(a)</script><b>a</b>\n", "<script>f( a )</script> <b>a</b>\n"),
    ];
    for (base, head) in pairs {
        for [before, after] in [["", ""], [script, ""], ["", script], [script, script]] {
            let review = edited("A.svelte", &[before, base, after].concat(), &[before, head, after].concat());
            assert!(review.parts.iter().all(|part| !part.is_confirmed()), "{before}{head}{after}");
        }
    }
}

#[test]
fn a_syntax_error_costs_only_its_own_function() {
    let rust = " fn a() {\n     let x = become do 1;\n-    go( x );\n+    go(x);\n }\n fn b() {\n     one();\n-    go( 2 );\n+    go(2);\n }";
    assert_eq!(parts("a.rs", rust), ["a ?", "formatting ✓"]);
    let python = " class A:\n     def a(self):\n         x = 1 $ 2\n         return x\n     def b(self):\n         one()\n\
        -        go( 2 )\n+        go(2)";
    assert_eq!(parts("a.py", python), ["formatting ✓"]);
    let newly = " function a() {\n-  go( 1 );\n-  x = 1;\n+  go(1);\n+  x = = 1;\n }\n function b() {\n   one();\n-  go( 2 );\n+  go(2);\n }";
    assert_eq!(parts("a.js", newly), ["a ?", "formatting ✓"]);
}

#[test]
fn an_error_that_may_reach_further_confirms_nothing() {
    let rest = " function b() {\n   one();\n-  go( 2 );\n+  go(2);\n }";
    for broken in ["x = 'a;", "x = (1;", "x = [1);", "if (x) {", "x = = /a;", "x = = <<A;"] {
        let parts = parts("a.js", &format!(" function a() {{\n   {broken}\n }}\n{rest}"));
        assert!(parts.iter().all(|part| !part.contains('✓') && part.ends_with('?')), "{broken}: {parts:?}");
    }
    // The broken function uses `count`, so renaming it elsewhere changes what that means.
    let inner = " (function () {\n-  let count = 1;\n+  let total = 1;\n   function a() { x = = count; }\n-  go(count);\n+  go(total);\n })();";
    assert!(parts("a.js", inner).iter().all(|part| !part.contains('✓')));
}
