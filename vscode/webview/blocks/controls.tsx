import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { sentence, splitAtCode, webAddress } from "../../shared/text";
import { send, useKept } from "../host";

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
}

/** One that is off or busy keeps its place in the tab order, so that the focus is not lost. */
export function Button({ onClick, icon, isPrimary, isBusy = false, isOff = false, children }: ButtonProps) {
  const shown = isBusy ? "loading" : icon;
  return (
    <button
      type="button"
      class={isPrimary ? "button primary" : "button"}
      aria-disabled={isOff || isBusy}
      onClick={() => isOff || isBusy || onClick()}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => unknown }) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} onClick={onClick}>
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

/** One of the engine's messages, with its code spans set as code. */
export function Message({ text }: { text: string }) {
  return <>{splitAtCode(sentence(text)).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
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

interface WriterProps {
  /** Where the text is kept until it is saved or dropped. */
  name: string;
  label: string;
  initial?: string;
  save: string;
  onSave: (text: string) => Promise<boolean>;
  cancel?: string;
  onCancel?: () => unknown;
}

/** A box for a comment's Markdown. What is typed stays until saving has worked. */
export function Writer({ name, label, initial = "", save, onSave, cancel, onCancel }: WriterProps) {
  const [text, setText] = useKept(name, initial);
  const [isSaving, setSaving] = useState(false);
  const isEmpty = text.trim() === "";
  const submit = async () => {
    setSaving(true);
    if (await onSave(text)) setText(undefined);
    setSaving(false);
  };
  const drop = () => {
    setText(undefined);
    onCancel?.();
  };
  return (
    <div class="stack">
      <label class="field">
        {label}
        <textarea
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => {
            if (key === "Enter" && (ctrlKey || metaKey) && !isEmpty && !isSaving) void submit();
          }}
        />
      </label>
      <div class="actions">
        <Button isPrimary={Boolean(onCancel)} isOff={isEmpty} isBusy={isSaving} onClick={submit}>
          {save}
        </Button>
        {onCancel && <Button onClick={drop}>{cancel}</Button>}
      </div>
    </div>
  );
}
