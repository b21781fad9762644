// All that the extension talks to, on loopback: GitHub, the model, and a library's index and documentation.

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { deflateSync } from "node:zlib";

import { Repo } from "./processes";

/** A state of the pull request `acme/shop#12`. */
export interface Scene {
  title: string;
  description: string;
  issue: string;
  head: Record<string, string | null>;
  threads: { id: string; path: string; line: number; body: string }[];
  checks: { name: string; passed: boolean; log: string }[];
}

export interface OnGitHub {
  reviews: { state: string; body: string; comments: { path: string; line?: number; body: string }[] }[];
  writes: number;
}

/** The answer of each pass, made from its task. */
export type Script = Record<string, (task: string) => unknown>;

const WHEEL = "tiny_http-1.2.0-py3-none-any.whl";

const INVENTORY = Buffer.concat([
  Buffer.from(
    "# Sphinx inventory version 2\n# Project: tiny-http\n# Version: 1.2.0\n# The remainder of this file is compressed using zlib.\n",
  ),
  deflateSync("tiny_http.get py:function 1 api.html#$ -\n"),
]);

export class World {
  script: Script = {};
  /** The passes that have asked the model, in order. */
  readonly asked: string[] = [];
  /** The paths that the library's site was asked for. */
  readonly visited: string[] = [];
  readonly #files = new Map<string, Buffer | string>();
  readonly #site = createServer(({ url = "" }, response) => {
    this.visited.push(url);
    response.writeHead(this.#files.has(url) ? 200 : 404).end(this.#files.get(url));
  });
  readonly #child;
  readonly #waiting: ((reply: never) => void)[] = [];
  pullRequest = "";
  variables: Record<string, string> = {};

  constructor(checkout: string) {
    this.#child = spawn(join(checkout, "target/debug/examples/editor_world"), { stdio: ["pipe", "pipe", "inherit"] });
    createInterface(this.#child.stdout).on("line", (line) => {
      const message = JSON.parse(line) as { model?: number; pass: string; task: string };
      if (message.model === undefined) this.#waiting.shift()?.(message as never);
      else void this.#answer(message.model, message.pass, message.task);
    });
  }

  get site(): string {
    return `http://127.0.0.1:${(this.#site.address() as AddressInfo).port}`;
  }

  /** `base` gets a `requirements.txt` that pins the library, whose files are `library`. */
  async start(
    scratch: string,
    base: Record<string, string>,
    library: Record<string, string>,
    scene: Scene,
  ): Promise<void> {
    await once(this.#site.listen(0, "127.0.0.1"), "listening");
    new Repo(join(scratch, "library"))
      .commit(library)
      .git("archive", "--format=zip", "-o", join(scratch, WHEEL), "HEAD");
    const wheel = readFileSync(join(scratch, WHEEL));
    this.#files
      .set(`/${WHEEL}`, wheel)
      .set("/simple/tiny-http/", `<a href="/${WHEEL}">`)
      .set("/en/1.2.0/objects.inv", INVENTORY);
    this.#files.set(
      "/pypi/tiny-http/1.2.0/json",
      JSON.stringify({ info: { project_urls: { Documentation: this.site } } }),
    );
    const pin = `tiny-http==1.2.0 --hash=sha256:${createHash("sha256").update(wheel).digest("hex")}\n`;
    const first = { ...scene, base: { ...base, "requirements.txt": pin } };
    const { url, variables } = await this.#ask<{ url: string; variables: Record<string, string> }>(first);
    this.pullRequest = url;
    this.variables = { ...variables, SECOND_LOOK_REGISTRY_PYTHON: `${this.site}/simple` };
  }

  gitHub(action: "look" | "refuseWrites" | "acceptWrites" = "look"): Promise<OnGitHub> {
    return this.#ask({ do: action });
  }

  push(scene: Scene): Promise<OnGitHub> {
    return this.#ask({ do: "push", ...scene });
  }

  /** Keeps the model from answering this pass until the function that it gives is called. */
  hold(pass: string): () => void {
    const answer = this.script[pass];
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    this.script = { ...this.script, [pass]: (task) => released.then(() => answer?.(task)) };
    return release;
  }

  /** It fails if a request did not fit GitHub's published description. */
  async stop(): Promise<void> {
    this.#site.close().closeAllConnections();
    this.#child.stdin.end();
    if (this.#child.exitCode === null) await once(this.#child, "exit");
    if (this.#child.exitCode !== 0) throw new Error("the GitHub stand-in failed");
  }

  #ask<T>(message: object): Promise<T> {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async #answer(model: number, pass: string, task: string): Promise<void> {
    this.asked.push(pass);
    const answer = (await this.script[pass]?.(task)) ?? null;
    if (this.#child.stdin.writable) this.#child.stdin.write(`${JSON.stringify({ do: "answer", model, answer })}\n`);
  }
}
