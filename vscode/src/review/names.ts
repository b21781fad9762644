import type { NamePlace, Start } from "second-look";
import * as vscode from "vscode";

import { joined } from "../../shared/text";
import { describeLines } from "../../shared/words";
import { openLines } from "../editor/opening";
import { fileUri, lineRange, parseUri, SCHEME } from "../editor/uris";
import { forLabel } from "../escape";
import { inform, load } from "../notify";
import type { Store } from "../store";
import type { Session } from "./session";

/** Where the open part's entities are used, and where a line's names are defined. */
export class Names implements vscode.Disposable {
  readonly #store: Store;
  readonly #session: Session;
  readonly #listeners: vscode.Disposable;

  constructor(store: Store, session: Session) {
    this.#store = store;
    this.#session = session;
    this.#listeners = vscode.Disposable.from(
      store.watch(["part", "review"], () => void this.#readUses()),
      vscode.languages.registerDefinitionProvider(
        { scheme: SCHEME },
        { provideDefinition: (document, position) => this.#provide(document, position) },
      ),
    );
  }

  /** With no word, it offers every name on the line. */
  async goToDefinition(at: Start, word: string | null): Promise<void> {
    const items = (await this.#definitions(at, word)).map((place) => ({
      label: forLabel(place.name),
      description: forLabel(joined(describeLines(place.path, place.line), place.note)),
      detail: forLabel(place.text),
      place,
    }));
    if (items.length === 0) void inform("no definition was found. Locals and names from libraries have none.");
    const isPlain = items.length < 2 && !items[0]?.place.note;
    const { place } = (isPlain ? items[0] : await vscode.window.showQuickPick(items, { title: "Definitions" })) ?? {};
    if (place) await openLines(this.#session, place.path, place.side, place.line);
  }

  /** They come after the part's rows, since many files may have to be read for them. */
  async #readUses(): Promise<void> {
    const { part } = this.#session;
    if (!part || part.uses.length === 0) return;
    const places = await load(() => this.#session.request("uses", (review) => ({ review, part: part.id })));
    if (part === this.#session.part) this.#store.set({ uses: { part: part.id, places } });
  }

  async #provide(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Location[]> {
    const [file, range, { review }] = [
      parseUri(document.uri),
      document.getWordRangeAtPosition(position),
      this.#store.state,
    ];
    if (!file || !range || file.snapshot !== review?.snapshot) return [];
    const at = { path: file.path, side: file.side, line: position.line + 1 };
    const places = await this.#definitions(at, document.getText(range));
    return places.map(({ path, side, line }) => new vscode.Location(fileUri(review, side, path), lineRange(line)));
  }

  async #definitions({ path, side, line }: Start, word: string | null): Promise<NamePlace[]> {
    const places = await this.#session.request("definitions", (review) => ({ review, path, side, line }));
    return places.filter(({ name }) => word === null || name.split(/[.:]/).at(-1) === word);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
