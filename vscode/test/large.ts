// A large generated change, with edits, removals, renames, a move and a repeated edit.

import type { Repo } from "./support/processes";

const WORDS = ["weight", "price", "height", "depth", "delay", "count", "share", "angle", "speed"];

/** No two bodies are alike, so that each edit is a part of its own. */
function body(name: string, seed: number, by = 0): string {
  const word = WORDS[seed % WORDS.length] ?? "";
  const limits = [1, 2, 3, 4].map((at) => `    ${word} = min(${word}, ${(seed * 4 + at) * 1000 + by * (seed + at)})\n`);
  return `def ${name}(${word}):\n${limits.join("")}    return ${word} * ${seed} + ${by}\n\n\n`;
}

const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Its first edit is in the imports, far from all others. Some functions only lose lines, and some go. */
function long(isAfter: boolean): string {
  const checks = (index: number) =>
    range(5).map((at) => `    assert ${WORDS[index % WORDS.length] ?? ""} != ${index * 10 + at}, "step ${index}"\n`);
  const step = (index: number) => {
    const text = body(`step_${index}`, index, isAfter && index % 20 === 5 ? 1 : 0);
    if (index % 20 === 10) return isAfter ? "" : text;
    return index % 20 === 15 && !isAfter ? text.replace("    return", `${checks(index).join("")}    return`) : text;
  };
  return `import ${isAfter ? "sys" : "os"}\n\n\n${range(200).map(step).join("")}`;
}

const MOVED = (limit: number) =>
  `def settle(ledger, account):\n${WORDS.map((word) => `    ledger.post(account, "${word}", account.${word}_due)\n`).join("")}    return ledger.balance(account) < ${limit}\n\n\n`;

/** The last but one call does not follow the others' edit. */
function calls(isAfter: boolean): string {
  const call = (word: string, index: number) =>
    `def read_${word}(store):\n    return store.${isAfter && index !== 7 ? "load_record" : "fetch_record"}("${word}")\n\n\n`;
  return WORDS.map(call).join("");
}

const helpers = (by: number) =>
  range(8)
    .map((index) => body(`helper_${index}`, 300 + index, index === 6 ? by : 0))
    .join("");

export function commitLargeChange(repo: Repo): Repo {
  repo.commit({
    "steps.py": long(false),
    "tools.py": helpers(0),
    "gone.py": body("gone", 400),
    "books.py": body("opening", 401) + MOVED(10) + body("closing", 402),
    "bank.py": body("deposit", 403),
    "reads.py": calls(false),
    "main.py": "from steps import step_45\n\n\ndef run():\n    return step_45(3)\n",
    "tests/test_steps.py": "from steps import step_45\n\n\ndef test_limit():\n    assert step_45(0) == 1\n",
  });
  repo.git("rm", "-q", "tools.py", "gone.py");
  const after = {
    "steps.py": long(true),
    "kit/helpers.py": helpers(1),
    "books.py": body("opening", 401) + body("closing", 402),
    "bank.py": body("deposit", 403) + MOVED(99),
    "reads.py": calls(true),
    "sums.py": "from steps import step_7, step_8\n\n\ndef both(size):\n    return step_7(size) + step_8(size)\n",
  };
  return repo.commit(after, "Change a lot");
}
