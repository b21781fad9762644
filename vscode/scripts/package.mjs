// Builds the .vsix for this platform.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";

import { buildAddon, bundle, checkout, source } from "./bundle.mjs";

const USAGE = `Usage: scripts/vsix [--addon FILE] [--out FILE]

  --addon FILE  a built addon to pack, in place of a release build
  --out FILE    the default is target/second-look-PLATFORM.vsix`;

/** What the pages bundle, with its licence file. */
const BUNDLED = ["preact/LICENSE", "@vscode/codicons/LICENSE", "@vscode/codicons/LICENSE-CODE"];

function platform() {
  const isMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  return `${isMusl ? "alpine" : process.platform}-${process.arch === "arm" ? "armhf" : process.arch}`;
}

async function pack(addon, out, folder) {
  const copy = await bundle(folder, addon, { isRelease: true });
  // With no `strip`, the addon is only larger. On macOS, stripping would break its signature.
  if (process.platform === "linux") spawnSync("strip", ["--strip-unneeded", copy]);
  for (const name of ["README.md", "CHANGELOG.md", "media"])
    cpSync(join(source, name), join(folder, name), { recursive: true });
  cpSync(join(checkout, "LICENSE"), join(folder, "LICENSE"));
  const notices = BUNDLED.map((name) => `${name}\n\n${readFileSync(join(source, "node_modules", name), "utf8")}`);
  writeFileSync(join(folder, "ThirdPartyNotices.txt"), notices.join("\n\n"));
  const manifest = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, devDependencies: undefined }));
  writeFileSync(join(folder, ".vscodeignore"), "");
  mkdirSync(dirname(out), { recursive: true });
  await createVSIX({
    cwd: folder,
    packagePath: out,
    target: platform(),
    dependencies: false,
    allowMissingRepository: true,
  });
}

const folder = mkdtempSync(join(tmpdir(), "second-look-vsix-"));
try {
  const { values } = parseArgs({
    options: { addon: { type: "string" }, out: { type: "string" }, help: { type: "boolean" } },
  });
  if (values.help) {
    console.log(USAGE);
  } else {
    const out = resolve(values.out ?? join(checkout, "target", `second-look-${platform()}.vsix`));
    await pack(values.addon ? resolve(values.addon) : buildAddon("release"), out, folder);
    const name = out.startsWith(process.cwd()) ? relative(".", out) : out;
    console.log(
      `${name}: ${(statSync(out).size / 1e6).toFixed(1)} MB. Install it with: code --install-extension ${name}`,
    );
  }
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
