// Finds and loads the native addon.

import { createRequire } from "node:module";
import { resolve } from "node:path";

import { messageOf, SecondLookError } from "./error.js";

/** The native end of a connection: `Channel` in the crate. */
export interface Channel {
  send(message: string): void;
  take(): string | null;
  close(): void;
}

interface Addon {
  Channel: new (initialize: string, wake: () => void) => Channel;
}

const loaded = new Map<string, Addon>();

/** The addon in `file`, else in `SECOND_LOOK_ADDON`, else in this platform's package. */
export function loadAddon(file?: string): Addon {
  const named = file ?? process.env.SECOND_LOOK_ADDON;
  const path = named ? resolve(named) : packagedAddon();
  let addon = loaded.get(path);
  if (!addon) {
    const module = { exports: {} as Partial<Addon> };
    try {
      process.dlopen(module, path);
    } catch (cause) {
      throw new SecondLookError("io", `cannot load the addon ${path}: ${messageOf(cause)}`, { cause });
    }
    if (!module.exports.Channel) {
      throw new SecondLookError("invalid", `${path} is not the addon of Second Look. Name another file`);
    }
    addon = { Channel: module.exports.Channel };
    loaded.set(path, addon);
  }
  return addon;
}

/** This platform, as the names of native npm packages spell it. */
export function platform(): string {
  const system = `${process.platform}-${process.arch}`;
  if (process.platform === "linux") {
    // Without this, making the report can wait on DNS.
    const reports = process.report as NodeJS.ProcessReport & { excludeNetwork?: boolean | undefined };
    const before = reports.excludeNetwork;
    reports.excludeNetwork = true;
    const { header } = reports.getReport() as { header: { glibcVersionRuntime?: string } };
    reports.excludeNetwork = before ?? false;
    return `${system}-${header.glibcVersionRuntime ? "gnu" : "musl"}`;
  }
  return process.platform === "win32" ? `${system}-msvc` : system;
}

let packaged: string | undefined;

function packagedAddon(): string {
  if (packaged === undefined) {
    const name = `second-look-${platform()}`;
    try {
      packaged = createRequire(__filename).resolve(name);
    } catch (cause) {
      const next = "Install second-look with its optional dependencies, or set SECOND_LOOK_ADDON to a built addon";
      throw new SecondLookError("not-found", `the package ${name} is not installed. ${next}`, { cause });
    }
  }
  return packaged;
}
