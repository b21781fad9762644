// A real VS Code server with the .vsix installed, and a headless browser, both on loopback alone.

import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { chromium, type Browser } from "playwright-core";

import { Editor } from "./editor";
import { end, eventually, family, PATIENCE } from "./processes";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "telemetry.telemetryLevel": "off",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "remote.autoForwardPorts": false,
  "typescript.tsserver.useSyntaxServer": "always",
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

const KEYS = [{ key: "ctrl+alt+9", command: "secondLook.dismissFinding" }];

export class Server {
  readonly #folder: string;
  #child: ChildProcess | undefined;
  #browser: Browser | undefined;
  #address = "";
  #program = "";

  constructor(folder: string) {
    this.#folder = folder;
  }

  get extensions(): string {
    return join(this.#folder, "extensions");
  }

  get userSettings(): Record<string, unknown> {
    return JSON.parse(readFileSync(join(this.#folder, "data/User/settings.json"), "utf8")) as Record<string, unknown>;
  }

  /** For windows that are opened later. */
  set(settings: Record<string, unknown>): void {
    writeFileSync(join(this.#folder, "data/User/settings.json"), JSON.stringify({ ...this.userSettings, ...settings }));
  }

  /** Writes `config.toml`, for engines that are made later. */
  configure(text: string): void {
    const file = join(this.#folder, "home/.config/second-look/config.toml");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  /** Runs the command line as the editor's user, and gives what it prints. */
  run(cwd: string, ...values: string[]): string {
    const env = { PATH: process.env.PATH, HOME: join(this.#folder, "home") };
    return execFileSync(this.#program, values, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
  }

  /** All that the extension has written to its output channel, in every window. */
  log(): string {
    const files = readdirSync(join(this.#folder, "data/logs"), { recursive: true, encoding: "utf8" });
    const ours = files.filter((file) => file.endsWith("Second Look.log"));
    return ours.map((file) => readFileSync(join(this.#folder, "data/logs", file), "utf8")).join("");
  }

  async start(checkout: string, vsix: string, variables: Record<string, string>): Promise<void> {
    this.#program = join(checkout, "target/debug/second-look");
    const tools = join(checkout, "target/tools/code-server");
    const [home, data] = [join(this.#folder, "home"), join(this.#folder, "data")];
    mkdirSync(home, { recursive: true });
    for (const [scope, settings] of Object.entries({
      User: SETTINGS,
      Machine: { "secondLook.path.pi": "/nowhere/pi" },
    })) {
      mkdirSync(join(data, scope), { recursive: true });
      writeFileSync(join(data, scope, "settings.json"), JSON.stringify(settings));
    }
    writeFileSync(join(data, "User/keybindings.json"), JSON.stringify(KEYS));
    const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}", ...variables };
    // The wrapper script would take another `node`.
    const node = join(tools, "bin/node");
    const entry = [
      join(tools, "share/code-server/out/node/entry.js"),
      "--user-data-dir",
      data,
      "--extensions-dir",
      this.extensions,
    ];
    execFileSync(node, [...entry, "--install-extension", vsix], { env, stdio: "pipe" });

    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const child = (this.#child = spawn(node, [...entry, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], {
      env,
    }));
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
    this.#browser = await chromium.launch({
      executablePath:
        process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      headless: true,
      timeout: PATIENCE,
      args: [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    this.#address = await eventually(
      () => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] ?? assert.fail(`no server:\n${output}`),
    );
  }

  /** Opens a window on a folder or a `.code-workspace` file. It starts in Restricted Mode. */
  async open(path: string): Promise<Editor> {
    assert(this.#browser);
    const context = await this.#browser.newContext({ viewport: { width: 1440, height: 900 } });
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
    await eventually(async () => {
      await page.goto(`${this.#address}/?${kind}=${encodeURIComponent(path)}`);
      // Now and then code-server opens a workspace file with none of its folders.
      const folder = page.locator(".explorer-folders-view .monaco-list-row").first();
      if (kind === "workspace") await folder.waitFor({ timeout: 20_000 });
    });
    return new Editor(page);
  }

  /** How many of the server's processes have the addon in memory. */
  addonsLoaded(): number {
    const hasAddon = (id: number) => {
      try {
        return /second-look\.[\w-]+\.node/.test(readFileSync(`/proc/${id}/maps`, "utf8"));
      } catch {
        return false;
      }
    };
    return family(this.#child?.pid ?? assert.fail("not started")).filter(hasAddon).length;
  }

  async stop(): Promise<void> {
    await this.#browser?.close();
    if (this.#child) await end(this.#child);
  }
}
