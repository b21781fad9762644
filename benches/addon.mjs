// Times a repeated small review through the addon beside starting the command line, and measures the event loop's
// delay while the addon reviews 1,000 files.
//
//     cargo build --release -p second-look-cli -p second-look-node && npm run build
//     node benches/addon.mjs [--debug]

import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";

import { Engine } from "../second-look-node/dist/module.mjs";
import { environment, HEAD, repository, root, run } from "../tests/support.mjs";

const isDebug = process.argv.includes("--debug");
const built = (name) => resolve(root, process.env.CARGO_TARGET_DIR ?? "target", isDebug ? "debug" : "release", name);
const [smallRuns, largeRuns] = isDebug ? [10, 1] : [200, 5];

/** A repository whose last commit edits three of the twelve functions in each of `count` Python files. */
function edited(count) {
  const body = (file, index, step) =>
    `def price_${file}_${index}(items, rate):\n    total = sum(item.price for item in items)\n` +
    `    return total * rate + ${index % 4 === 0 ? step : 0}\n`;
  const text = (file, step) => Array.from({ length: 12 }, (_, index) => body(file, index, step)).join("\n\n");
  const files = (step) => Object.fromEntries(Array.from({ length: count }, (_, file) => [`shop/m${file % 20}/f${file}.py`, text(file, step)]));
  return repository(files(0), files(1));
}

const engineIn = (cwd) => new Engine({ addon: built("libsecond_look_node.so"), cwd, env: environment() });

/** The median and the 95th percentile, after three runs to warm up. */
async function timed(work) {
  const times = [];
  for (let round = -3; round < smallRuns; round++) {
    const start = performance.now();
    await work();
    if (round >= 0) times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return [0.5, 0.95].map((share) => `${times[Math.floor(times.length * share)].toFixed(1)} ms`).join(" | ");
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, ${isDebug ? "debug" : "release"} build\n`);

const small = edited(3);
const [engine, env] = [engineIn(small), environment()];
const command = () => JSON.parse(run(built("second-look"), ["review", "HEAD", "--format", "json"], { cwd: small, env }));
console.log(`| a review of 3 files, ${smallRuns} times | median | 95th percentile |\n|---|---|---|`);
console.log(`| through the addon | ${await timed(() => engine.review({ source: HEAD }))} |`);
console.log(`| by starting the command line | ${await timed(command)} |\n`);

const large = edited(1000);
console.log("| a review of 1,000 files, cold | time | JSON | events | longest delay | 99th percentile |\n|---|---|---|---|---|---|");
for (let round = 1; round <= largeRuns; round++) {
  const [cold, delay] = [engineIn(large), monitorEventLoopDelay({ resolution: 1 })];
  let events = 0;
  delay.enable();
  const start = performance.now();
  const reviewed = await cold.review({ source: HEAD }, { onEvent: () => events++ });
  const time = performance.now() - start;
  // The last stall is recorded at the timer's next turn.
  await setTimeout(5);
  delay.disable();
  const delays = [delay.max, delay.percentile(99)].map((nanoseconds) => `${(nanoseconds / 1e6).toFixed(1)} ms`);
  const size = `${(JSON.stringify(reviewed).length / 1e6).toFixed(1)} MB`;
  console.log(`| run ${round} | ${time.toFixed(0)} ms | ${size} | ${events} | ${delays.join(" | ")} |`);
  cold.close();
}
