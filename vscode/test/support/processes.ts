import { execFileSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** Long enough for a machine that is busy with something else. Nothing waits this long unless it fails. */
export const PATIENCE = Number(process.env.PATIENCE_MS ?? 90_000);

/** Tries `check` until it no longer throws. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const end = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
      await setTimeout(100);
    }
  }
}

/** The ids of a process and of all that it has started. */
export function family(id: number): number[] {
  try {
    const lists = readdirSync(`/proc/${id}/task`).map((task) =>
      readFileSync(`/proc/${id}/task/${task}/children`, "utf8"),
    );
    return [id, ...lists.join(" ").split(" ").filter(Boolean).map(Number).flatMap(family)];
  } catch {
    return [];
  }
}

export async function end(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const exited = once(child, "exit");
  for (const id of family(child.pid)) {
    try {
      process.kill(id, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
  await exited;
}

/** A repository on disk, with none of the user's git configuration. */
export class Repo {
  constructor(readonly path: string) {
    mkdirSync(path, { recursive: true });
    if (!existsSync(join(path, ".git"))) this.git("init", "-q", "-b", "main");
  }

  git(...values: string[]): string {
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const identity = ["-c", "user.name=Author", "-c", "user.email=author@example.org"];
    return execFileSync("git", [...identity, ...values], { cwd: this.path, env, encoding: "utf8" });
  }

  write(files: Record<string, string>): this {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), text);
    }
    return this;
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  stage(files: Record<string, string>): this {
    this.write(files).git("add", "--", ...Object.keys(files));
    return this;
  }

  commit(files: Record<string, string>, message = "Start"): this {
    this.stage(files).git("commit", "-q", "-m", message);
    return this;
  }
}
