// The manual's links lead somewhere, its commands and flags are the command line's, and its guide can be followed.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { environment, folder, program, root, run } from "./support.mjs";

const pages = [
  "README.md",
  ...readdirSync(root).map((folder) => join(folder, "README.md")),
  ...readdirSync(join(root, "docs"), { recursive: true }).map((page) => join("docs", page)),
].filter((page) => page.endsWith(".md") && existsSync(join(root, page)));
const read = (page) => readFileSync(join(root, page), "utf8");
const prose = (page) => read(page).replace(/^```[^]*?^```/gm, "code");
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const isThere = existsSync(join(root, target)) && (!anchor || anchors(target).includes(anchor));
      return isThere ? [] : [`${page}: ${link}`];
    }),
  );
  assert.deepEqual(broken, []);
});

test("no section is empty", () => {
  assert.deepEqual(
    pages.filter((page) => /^(#+) .*\n+\1 /m.test(prose(page))),
    [],
  );
});

test("every command that the manual shows takes its flags", () => {
  const help = (...words) => run(program, [...words, "--help"]);
  const commands = (text) =>
    [...(text.split("Commands:")[1] ?? "").split("\n\n")[0].matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  const isReal = (name) => name !== "help";
  const flags = new Map(
    commands(help())
      .filter(isReal)
      .map((name) => [
        name,
        [
          help(name),
          ...commands(help(name))
            .filter(isReal)
            .map((action) => help(name, action)),
        ].join(),
      ]),
  );
  const shown = pages.flatMap((page) =>
    [...read(page).matchAll(/(?:^|`|\$ |&& |\| )second-look ([a-z]+)([^`\n|>]*)/gm)].map(([, name, rest]) => ({
      page,
      name,
      rest,
    })),
  );
  assert.ok(shown.length > 50);
  const wrong = shown.filter(({ name, rest }) => {
    const used = rest.split(" #")[0].match(/(?<= )--[a-z-]+/g) ?? [];
    return !flags.has(name) || used.some((flag) => !new RegExp(`${flag}(?![a-z-])`).test(flags.get(name)));
  });
  assert.deepEqual(wrong, []);
});

test("the guide's examples run in its practice repository", () => {
  const cwd = join(folder(), "shop");
  run(join(root, "examples/shop.sh"), [cwd]);
  const env = environment({ PATH: `${dirname(program)}:${process.env.PATH}` });
  const examples = ["getting-started", "rounds", "automation"].flatMap((page) => [
    ...read(`docs/guide/${page}.md`).matchAll(/^\$ (.*)\n([^]*?)(?=^\$ |^`{3,}$)/gm),
  ]);
  assert.ok(examples.length > 10);
  for (const [, command, shown] of examples) {
    const { status, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
    assert.equal(status, shown.includes("met --fail-on") ? 3 : 0, `${command}: ${stderr}`);
  }
});
