import * as vscode from "vscode";

/** A thread as it should be. `T` is what its commands need to know of it. */
export interface ThreadSpec<T> {
  key: string;
  subject: T;
  uri: vscode.Uri;
  /** None puts it on the whole file. */
  range: vscode.Range | undefined;
  label: string;
  /** What the manifest's menus match. */
  context: string;
  comments: vscode.Comment[];
  canReply?: boolean;
  isCollapsed?: boolean;
  isResolved?: boolean;
}

/** One kind of thread. It changes only the threads that differ, so that none loses its state or a half-written edit. */
export class Threads<T> implements vscode.Disposable {
  readonly controller: vscode.CommentController;
  readonly #shown = new Map<string, { thread: vscode.CommentThread; subject: T; content: string }>();

  constructor(id: string, label: string) {
    this.controller = vscode.comments.createCommentController(`secondLook.${id}`, label);
  }

  show(specs: ThreadSpec<T>[]): void {
    const placed = new Map(specs.map((spec) => [JSON.stringify([spec.key, spec.uri.toString(), spec.range]), spec]));
    for (const [key, { thread }] of this.#shown) {
      if (placed.has(key)) continue;
      thread.dispose();
      this.#shown.delete(key);
    }
    for (const [key, spec] of placed) {
      const shown = this.#shown.get(key);
      const content = JSON.stringify([spec.label, spec.context, spec.comments.map(contentOf)]);
      const thread = shown?.thread ?? this.#create(spec);
      if (shown?.content !== content) {
        Object.assign(thread, { label: spec.label, contextValue: spec.context, comments: spec.comments });
      }
      this.#shown.set(key, { thread, subject: spec.subject, content });
    }
  }

  subjectOf(thread: vscode.CommentThread): T {
    const found = [...this.#shown.values()].find((shown) => shown.thread === thread);
    if (!found) throw new Error("that thread is no longer in the review");
    return found.subject;
  }

  expand(subject: T): void {
    for (const shown of this.#shown.values()) {
      if (shown.subject === subject) shown.thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    }
  }

  threadOf(comment: vscode.Comment): vscode.CommentThread | undefined {
    return [...this.#shown.values()].find(({ thread }) => thread.comments.includes(comment))?.thread;
  }

  #create({ uri, range, canReply = false, isCollapsed, isResolved }: ThreadSpec<T>): vscode.CommentThread {
    // The editor takes no range for a thread on a file, though its types do not say so.
    const thread = this.controller.createCommentThread(uri, range as vscode.Range, []);
    const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;
    thread.canReply = canReply;
    thread.collapsibleState = isCollapsed ? Collapsed : Expanded;
    if (isResolved) thread.state = vscode.CommentThreadState.Resolved;
    return thread;
  }

  dispose(): void {
    this.controller.dispose();
  }
}

function contentOf({ body, label, contextValue }: vscode.Comment): unknown {
  return [typeof body === "string" ? body : body.value, label, contextValue];
}

/** Paragraphs of Markdown in which others' text is already escaped. It is untrusted, so no command link works. */
export function paragraphs(...all: (string | false | null | undefined)[]): vscode.MarkdownString {
  return new vscode.MarkdownString(all.filter(Boolean).join("\n\n"));
}
