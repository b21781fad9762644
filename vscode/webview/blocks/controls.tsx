import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { sentence, splitAtCode, webAddress } from "../../shared/text";
import { send } from "../host";

export type Tone = "good" | "bad" | "warn" | "info" | "quiet";

/** A state as it is shown. Its colour is never the only sign of it. */
export interface Look {
  icon: string;
  tone: Tone;
  words: string;
}

interface Children {
  children?: ComponentChildren;
}

export function Icon({ name, tone }: { name: string; tone?: Tone | undefined }) {
  return (
    <span class={`codicon codicon-${name} ${name === "loading" ? "spin" : ""} ${tone ?? ""}`} aria-hidden="true" />
  );
}

interface ButtonProps extends Children {
  onClick: () => unknown;
  icon?: string;
  isPrimary?: boolean;
  isBusy?: boolean;
  isOff?: boolean;
  /** The commands that press it, by their names after `secondLook.`. */
  command?: string;
}

/** The second click of a double click would land on whatever the first one has moved there. */
function isRepeat({ detail }: MouseEvent): boolean {
  return detail > 1;
}

/** One that is off or busy keeps its place in the tab order, so that the focus is not lost. */
export function Button({ onClick, icon, isPrimary, isBusy = false, isOff = false, command, children }: ButtonProps) {
  const shown = isBusy ? "loading" : icon;
  return (
    <button
      type="button"
      class={isPrimary ? "button primary" : "button"}
      aria-disabled={isOff || isBusy}
      data-command={command}
      onClick={(event) => isOff || isBusy || isRepeat(event) || onClick()}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  command,
  onClick,
}: Pick<ButtonProps, "onClick" | "command"> & { icon: string; label: string }) {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      data-command={command}
      onClick={(event) => isRepeat(event) || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

/** It has no `href`: the extension decides what opens. */
export function Link({ onClick, title, children }: Children & { onClick: () => unknown; title?: string }) {
  return (
    <span
      class="link"
      role="link"
      tabIndex={0}
      title={title}
      onClick={onClick}
      onKeyDown={({ key }) => key === "Enter" && onClick()}
    >
      {children}
    </span>
  );
}

export function WebLink({ url, children }: Children & { url: string | null }) {
  const address = url === null ? undefined : webAddress(url);
  if (!address) return <span>{children}</span>;
  return (
    <Link title={address} onClick={() => send("openUrl", address)}>
      {children}
    </Link>
  );
}

export function Badge({ tone, icon, children }: Children & { tone?: Tone; icon?: string }) {
  return (
    <span class="badge">
      {icon && <Icon name={icon} tone={tone} />}
      {children}
    </span>
  );
}

export function Status({ look }: { look: Look }) {
  return (
    <strong class="status">
      <Icon name={look.icon} tone={look.tone} />
      {look.words}
    </strong>
  );
}

const NOTICE_ICONS: Record<Tone, string> = { good: "pass", bad: "error", warn: "warning", info: "info", quiet: "info" };

export function Notice({ tone = "quiet", icon, children }: Children & { tone?: Tone; icon?: string }) {
  return (
    <div class={`notice notice-${tone}`} role={tone === "bad" ? "alert" : icon === "loading" ? "status" : undefined}>
      <Icon name={icon ?? NOTICE_ICONS[tone]} tone={tone} />
      <div>{children}</div>
    </div>
  );
}

/** Text with its code spans set as code. */
export function Coded({ text }: { text: string }) {
  return <>{splitAtCode(text).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

/** One of the engine's messages. */
export function Message({ text }: { text: string }) {
  return <Coded text={sentence(text)} />;
}

export function Notices({ tone = "quiet", texts }: { tone?: Tone; texts: (string | null | undefined)[] }) {
  return (
    <>
      {texts.map(
        (text) =>
          text && (
            <Notice tone={tone}>
              <Message text={text} />
            </Notice>
          ),
      )}
    </>
  );
}

/** Its content is built only once it is opened. */
export function Folded({ summary, children }: Children & { summary: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
