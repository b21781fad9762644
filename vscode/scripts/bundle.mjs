// Bundles the extension and its pages, and puts the addon beside them.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

export const source = resolve(dirname(fileURLToPath(import.meta.url)), "..");
export const checkout = dirname(source);

/** Builds the addon with cargo, and gives its file. */
export function buildAddon(profile) {
  const command = ["build", "--locked", "--package", "second-look-node", "--profile", profile];
  const output = execFileSync(
    process.env.CARGO ?? "cargo",
    [...command, "--message-format", "json-render-diagnostics"],
    {
      cwd: checkout,
      encoding: "utf8",
      maxBuffer: Infinity,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const messages = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const artifact = messages.findLast(
    ({ target }) => target?.kind.includes("cdylib") && target.name === "second_look_node",
  );
  return artifact.filenames.find((file) => /\.(so|dylib|dll)$/.test(file));
}

/** Writes `dist/` in `folder`. */
export async function bundle(folder, addon, { isRelease }) {
  if (!existsSync(addon))
    throw new Error(`there is no addon at ${addon}. Build it with \`cargo build -p second-look-node\``);
  const dist = join(folder, "dist");
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist, { recursive: true });
  const common = {
    absWorkingDir: source,
    bundle: true,
    minify: isRelease,
    sourcemap: !isRelease && "inline",
    logLevel: "warning",
  };
  await Promise.all([
    build({
      ...common,
      entryPoints: ["src/extension.ts"],
      outfile: join(dist, "extension.js"),
      platform: "node",
      target: "node20",
      external: ["vscode"],
    }),
    build({
      ...common,
      entryPoints: ["webview/main.tsx"],
      outdir: join(dist, "page"),
      target: "chrome130",
      loader: { ".ttf": "file" },
    }),
  ]);
  const copy = join(dist, `second-look.${process.platform}-${process.arch}.node`);
  copyFileSync(addon, copy);
  return copy;
}
