// The author's side, in a workspace of several repositories.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { TOKEN } from "../shop";
import { button, says, type Editor } from "../support/editor";
import { eventually, Repo } from "../support/processes";
import type { Flow, Stage } from "../support/stage";

const START = '"""Averages."""\n';
const MEAN = `${START}\n\ndef mean(values):\n    token = "${TOKEN}"\n    return sum(values) / len(values)\n`;
const UNSTAGED = "# One.\n# Two.\n# Three.\n";
const FIXED = "    return sum(values) / len(values) if values else 0";

const DEFECT = {
  category: "crash",
  severity: "must-fix",
  path: "stats.py",
  line: 6,
  quote: "return sum(values) / len(values)",
  message: "An empty list divides by zero.",
  trigger: "Nothing checks that there are values.",
  consequence: "The caller gets an exception.",
  verify: "Call it with an empty list.",
  action: "Return 0 for no values.",
  fix: { from: 6, to: 6, original: "    return sum(values) / len(values)", replacement: FIXED },
};

const pageTest = (it: string) => `// The page.\n${it}("has a title", () => expect(title()).toBe("Shop"));\n`;

const repo = ({ scratch }: Stage, name: string) => new Repo(join(scratch, "both", name));
const problems = (editor: Editor) => editor.page.locator(".markers-panel");
const problem = (editor: Editor, text: string) => problems(editor).locator(".monaco-list-row", { hasText: text });

export const staged: Flow = {
  async "staging reviews each repository, and findings stand at the lines of the file as it is"(stage) {
    const api = repo(stage, "api").commit({ "stats.py": START });
    const web = repo(stage, "web").commit({ "page.test.js": pageTest("it") });
    const workspace = join(stage.scratch, "both.code-workspace");
    const apps = ["one/app", "two/app"].map((name) => repo(stage, name).commit({ "name.txt": name }));
    const folders = [api, web, ...apps].map(({ path }) => ({ path }));
    writeFileSync(workspace, JSON.stringify({ folders, settings: { "secondLook.staged.specialists": true } }));
    stage.world.script = { correctness: () => ({ findings: [DEFECT] }), security: () => ({ findings: [] }) };
    stage.server.set({ "secondLook.agent": "openai", "secondLook.exclude": ["sum.py"] });
    const asked = stage.world.asked.length;
    const editor = await stage.open(workspace);
    await editor.trust();
    await editor.command("Problems: Focus on Problems View");

    api.stage({ "stats.py": MEAN }).write({ "stats.py": UNSTAGED + MEAN });
    web.stage({ "page.test.js": pageTest("it.only") });
    await says(problem(editor, "secret/github-token"), "Second Look", "[Ln 8,");
    await says(problem(editor, "test/focused"), "[Ln 2,");

    await editor.openFile("stats.py");
    await editor.clickLine("# One.");
    await editor.page.keyboard.press("Control+Home");
    await editor.page.keyboard.press("Enter");
    await says(problem(editor, "secret/github-token"), "[Ln 9,");
    await editor.command("File: Revert File");
    await says(problem(editor, "secret/github-token"), "[Ln 8,");
    assert.equal(stage.world.asked.length, asked, "a workspace cannot turn the specialists on");
  },

  async "the same snapshot is not reviewed twice, and unstaging clears its findings"(stage) {
    const [{ editor, server }, api, web] = [stage, repo(stage, "api"), repo(stage, "web")];
    const reviews = () =>
      server
        .log()
        .split("\n")
        .filter((line) => line.includes(`${api.path}: reviewed`)).length;
    api.write({ "notes.txt": "Not staged.\n" });
    await editor.page.locator(".activitybar .badge-content", { hasText: "4" }).waitFor();
    web.git("restore", "--staged", ".");
    await problem(editor, "test/focused").waitFor({ state: "detached" });
    assert.equal(reviews(), 1);
    await editor.command("Second Look: Review staged change");
    await editor.choose("/api");
    await eventually(() => assert.equal(reviews(), 2));
    await problem(editor, "secret/github-token").waitFor();
  },

  async "specialists run once turned on, and an answer for an older snapshot is dropped"(stage) {
    const [{ editor, world }, api] = [stage, repo(stage, "api")];
    const script = world.script;
    world.script = {
      ...script,
      correctness: () => ({ findings: [{ ...DEFECT, message: "This is of the older snapshot." }] }),
    };
    const [release, asked] = [world.hold("correctness"), world.asked.length];
    await editor.turnOn("secondLook.staged.specialists");
    await eventually(() => assert(world.asked.includes("correctness", asked)));

    world.script = script;
    api
      .stage({ "stats.py": MEAN.replace(/token = .*/, '"""The mean."""') })
      .write({ "stats.py": UNSTAGED + api.read("stats.py") });
    await says(problem(editor, "An empty list divides"), "[Ln 9,");
    release();
    await editor.clickLine("return sum(values)");
    await editor.page.keyboard.press("Control+Home");
    await editor.page.keyboard.press("Enter");
    await says(problem(editor, "An empty list divides"), "[Ln 10,");
    assert.equal(await problem(editor, "older snapshot").or(problem(editor, "secret/github-token")).count(), 0);
    await editor.command("File: Revert File");
    await says(problem(editor, "An empty list divides"), "[Ln 9,");
  },

  async "a quick fix is previewed, and then is an unsaved edit"(stage) {
    const [{ editor }, api] = [stage, repo(stage, "api")];
    const [onDisk, inIndex] = [api.read("stats.py"), api.git("write-tree")];
    const preview = async () => {
      await editor.clickLine("return sum(values)");
      await editor.command("Quick Fix...");
      await editor.page.locator(".action-widget .monaco-list-row", { hasText: "Preview the fix" }).waitFor();
      await editor.page.keyboard.press("Enter");
      await says(editor.tab, "staged ↔ fixed");
      await editor.line("if values else 0").waitFor();
      await editor.page.getByPlaceholder("Enter applies this fix").waitFor();
    };
    await editor.line("The mean.").waitFor();
    await editor.picture("staged");
    await preview();
    assert.equal(
      await editor.page.locator(".monaco-diff-editor .view-line", { hasText: "# One." }).count(),
      0,
      "it shows staged content",
    );
    await editor.picture("staged-fix");
    await editor.clickLine("if values else 0");
    await editor.page.getByPlaceholder("Enter applies this fix").click();
    await editor.page.keyboard.press("Escape");
    await editor.line("if values else 0").waitFor({ state: "detached" });

    await preview();
    await editor.choose("Apply the fix");
    await editor.page.locator(".tab.active.dirty", { hasText: "stats.py" }).waitFor();
    await editor.line("if values else 0").waitFor();
    assert.deepEqual([api.read("stats.py"), api.git("write-tree")], [onDisk, inIndex]);
    await editor.page.keyboard.press("Control+S");
    await eventually(() => assert.equal(api.read("stats.py"), onDisk.replace(DEFECT.fix.original, FIXED)));
    assert.equal(api.git("write-tree"), inIndex);
  },

  async "looking again reports, and a finding can be dismissed"({ editor }) {
    await editor.command("Second Look: Look again");
    await editor.choose("/api");
    await editor.choose("Only review");
    await says(editor.notifications, /Looked again: \d passes, 1 open finding/);
    await editor.picture("staged-again");
    await editor.clickLine("return sum(values)");
    await editor.command("Quick Fix...");
    await editor.page.locator(".action-widget .monaco-list-row", { hasText: "Dismiss this finding" }).waitFor();
    await editor.page.keyboard.press("ArrowDown");
    await editor.page.keyboard.press("Enter");
    await problem(editor, "An empty list divides").waitFor({ state: "detached" });
  },

  async "looking again writes a fix, which its notification or a command undoes"(stage) {
    const [{ editor, world }, web] = [stage, repo(stage, "web")];
    const [script, before] = [world.script, MEAN.replace(/token = .*/, '"""The mean."""')];
    const after = before.replace(DEFECT.fix.original, FIXED);
    const inIndex = web.stage({ "stats.py": before }).git("write-tree");
    world.script = { ...script, correctness: (task) => ({ findings: task.includes(FIXED) ? [] : [DEFECT] }) };
    const undos = [
      () => button(editor.notifications, "Undo the fixes").click(),
      () => editor.command("Second Look: Undo the last written fixes").then(() => editor.choose("/web")),
    ];
    for (const undo of undos) {
      await editor.command("Second Look: Look again");
      await editor.choose("/web");
      await editor.choose("Review and fix");
      await says(editor.notifications, "0 open findings, 1 fixed", "not staged");
      await says(problem(editor, "An empty list divides"), "still staged");
      assert.deepEqual([web.read("stats.py"), web.git("write-tree")], [after, inIndex]);
      await editor.picture("staged-fixed");
      await undo();
      await says(editor.notifications, "Undid the fixes in stats.py");
      assert.equal(web.read("stats.py"), before);
      await problem(editor, "still staged").waitFor({ state: "detached" });
      await says(problem(editor, "An empty list divides"), "[Ln 6,");
      await editor.command("Notifications: Clear All Notifications");
    }
  },

  async "looking again names a refused fix, and writes none under an edit that starts meanwhile"(stage) {
    const [{ editor, world }, web] = [stage, repo(stage, "web")];
    const start = async () => {
      await editor.command("Second Look: Look again");
      await editor.choose("/web");
      await editor.choose("Review and fix");
    };
    const before = web.read("stats.py");
    web.write({ "stats.py": before.replace("sum(values) /", "total(values) /") });
    await start();
    await says(editor.notifications, "a fix was refused");
    await editor.command("Notifications: Clear All Notifications");

    web.write({ "stats.py": before });
    await editor.openFile("page.test.js");
    const [release, asked] = [world.hold("correctness"), world.asked.length];
    await start();
    await eventually(() => assert(world.asked.includes("correctness", asked)));
    await editor.clickLine("The page.");
    await editor.page.keyboard.type("x");
    await says(editor.notifications, "so as not to write under your unsaved edits");
    release();
    assert.equal(web.read("stats.py"), before);
    await editor.command("File: Revert File");
    await editor.command("Notifications: Clear All Notifications");
    web.git("rm", "-qf", "stats.py");
    world.script = { ...world.script, correctness: () => ({ findings: [] }) };
  },

  async "a finding in a UTF-16 file stands at its line, and a dismissal elsewhere reaches Problems"(stage) {
    const [{ editor, server }, web] = [stage, repo(stage, "web")];
    const text = `\ufeff# One.\n# Two.\n$token = "${TOKEN}"\n`;
    writeFileSync(join(web.path, "setup.ps1"), Buffer.from(text, "utf16le"));
    web.git("add", "setup.ps1");
    await says(problem(editor, "secret/github-token"), "[Ln 3,");
    server.run(web.path, "review", "--staged");
    server.run(web.path, "dismiss", "F1");
    await problem(editor, "secret/github-token").waitFor({ state: "detached" });
  },

  async "an empty Problems says what was set aside or not checked, and choosing an agent starts it"(stage) {
    const [{ editor, world }, web] = [stage, repo(stage, "web")];
    await editor.status.click();
    const agent = (await editor.step("setup")).getByLabel("Agent");
    await agent.selectOption("none");
    await says(await editor.step("setup"), "With no agent");
    web.stage({ "sum.py": "total = 1\n", "mean.py": "def mean(values):\n    return values[0]\n" });
    await problem(editor, "they need an agent").first().waitFor();
    await editor.command("Second Look: Review staged change");
    await editor.choose("/web");
    await says(
      editor.notifications,
      "Not all of 3 staged files",
      "1 finding set aside",
      "it is excluded",
      "need an agent",
    );
    await editor.command("Notifications: Clear All Notifications");
    const asked = world.asked.length;
    await agent.selectOption("openai");
    await eventually(() => assert(world.asked.includes("correctness", asked)));
    await problem(editor, "they need an agent").first().waitFor({ state: "detached" });
    web.git("rm", "-qf", "setup.ps1", "sum.py", "mean.py");
  },
};
