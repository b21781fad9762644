// Prints one line for each part of a change: node review.mjs REPO TARGET

import { Engine, SecondLookError } from "second-look";

const [repo = ".", name = "HEAD"] = process.argv.slice(2);
const stop = new AbortController();
process.once("SIGINT", () => stop.abort());

// Text from a change may hold a terminal's escape codes.
const text = (value) => value.replace(/[\p{Cc}\p{Cf}]/gu, (character) => encodeURIComponent(character));

try {
  const { review } = await new Engine().review(
    { source: { repo, target: { kind: "named", name } } },
    { signal: stop.signal, onEvent: (event) => event.event === "note" && console.error(text(event.message)) },
  );
  for (const part of review.parts) {
    console.log([part.importance, part.name, part.reason].map(text).join("\t"));
  }
} catch (error) {
  if (!(error instanceof SecondLookError)) throw error;
  console.error(`${error.code}: ${text(error.message)}`);
  process.exitCode = 1;
}
