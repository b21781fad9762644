import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { BASE, LIBRARY, SCENE, SCRIPT } from "../shop";
import type { Editor } from "./editor";
import { Server } from "./server";
import { World } from "./world";

/** Steps that build on each other, each with what it shows. */
export type Flow = Record<string, (stage: Stage) => Promise<void>>;

/** One server, browser and world for a whole run, since starting them takes most of its time. */
export class Stage {
  readonly #checkout = resolve(process.env.CHECKOUT ?? ".");
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "editor-")));
  readonly world = new World(this.#checkout);
  readonly server = new Server(join(this.scratch, "server"));
  #editor: Editor | undefined;

  get editor(): Editor {
    if (!this.#editor) throw new Error("no window is open");
    return this.#editor;
  }

  async start(vsix: string): Promise<void> {
    await this.world.start(this.scratch, BASE, LIBRARY, SCENE);
    this.world.script = SCRIPT;
    // The key is left out, so that it has to come from the editor's secret storage.
    await this.server.start(this.#checkout, vsix, { ...this.world.variables, OPENAI_API_KEY: "" });
  }

  /** Opens a window in place of the last one. */
  async open(path: string): Promise<Editor> {
    await this.#editor?.page.context().close();
    return (this.#editor = await this.server.open(path));
  }

  async stop(): Promise<void> {
    await this.server.stop();
    await this.world.stop();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
