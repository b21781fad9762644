import type { Probe } from "second-look";

import { valueOf, type Choice, type State } from "../../shared/protocol";
import { joined } from "../../shared/text";
import { AGENTS, agentTitle, hasAgent } from "../../shared/words";
import { Button, Folded, Link, Message, Notice, Notices } from "../blocks/controls";
import { send } from "../host";

export function SetupStep({ state }: { state: State }) {
  const { choice, probe, hasKey } = state;
  const found = valueOf(probe);
  const efforts = [...new Set([...(found?.efforts ?? []), choice.effort])].filter(Boolean);
  return (
    <>
      <label class="field">
        Agent
        <select value={choice.agent} onChange={({ currentTarget }) => send("choose", "agent", currentTarget.value)}>
          {Object.entries(AGENTS).map(([name, { title }]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {!hasAgent(choice) && (
        <Notice>
          With no agent you get the whole plain review: ranked parts, proved noise, findings, comments and sending. An
          agent adds the story, claims and criteria.
        </Notice>
      )}
      {hasAgent(choice) && (
        <>
          <Setting
            label="Model"
            name="model"
            choice={choice}
            placeholder={!choice.model && found?.model ? `Default: ${found.model}` : "The agent's default"}
          />
          <div class="pair">
            <label class="field">
              Effort
              <select
                value={choice.effort}
                onChange={({ currentTarget }) => send("choose", "effort", currentTarget.value)}
              >
                <option value="">Default</option>
                {efforts.map((effort) => (
                  <option key={effort} value={effort}>
                    {effort}
                  </option>
                ))}
              </select>
            </label>
            <Setting label="Account label" name="account" choice={choice} placeholder="Such as work" />
          </div>
          {probe?.state === "loading" && <Notice icon="loading">Probing the agent…</Notice>}
          {probe?.state === "failed" && (
            <Notice tone="bad">
              <p>
                <Message text={probe.error} />
              </p>
              <Link onClick={() => send("probe")}>Probe again</Link>
            </Notice>
          )}
          {found && <Found probe={found} />}
        </>
      )}
      <div class="actions">
        <Button isPrimary onClick={() => send("goTo", state.review ? "parts" : "pick")}>
          Continue
        </Button>
        {AGENTS[choice.agent]?.key && (
          <Button icon="key" onClick={() => send("setKey")}>
            {hasKey ? "Change key" : "Set key"}
          </Button>
        )}
        <Link onClick={() => send("openSettings")}>All settings</Link>
      </div>
    </>
  );
}

function Setting({
  label,
  name,
  choice,
  placeholder,
}: {
  label: string;
  name: keyof Choice;
  choice: Choice;
  placeholder: string;
}) {
  return (
    <label class="field">
      {label}
      <input
        type="text"
        key={choice.agent}
        defaultValue={choice[name]}
        placeholder={placeholder}
        spellcheck={false}
        onChange={({ currentTarget }) => send("choose", name, currentTarget.value)}
      />
    </label>
  );
}

function Found({ probe }: { probe: Probe }) {
  const { evaluation } = probe;
  return (
    <>
      <Notice tone="good">
        <strong>{[agentTitle(probe.agent), probe.version].filter(Boolean).join(" ")} is ready.</strong>
        <p class="small quiet">{joined(probe.login, probe.address)}</p>
      </Notice>
      <Notices tone="warn" texts={probe.warnings} />
      <Notice icon="beaker">
        {!evaluation
          ? "This agent, model and effort have not been evaluated, so the plain ranking stands."
          : evaluation.lapsed
            ? `Evaluated on ${evaluation.date.slice(0, 10)}, with a ranking prompt that has changed since. The plain ranking stands.`
            : `Evaluated on ${evaluation.date.slice(0, 10)}. ${evaluation.mayRank ? "It may rank the parts." : "The plain ranking did better, and stands."}`}
      </Notice>
      {probe.supports.length > 0 && (
        <Folded summary="What the probe found">
          {probe.supports.map((line) => (
            <p class="quiet">
              <Message text={line} />
            </p>
          ))}
        </Folded>
      )}
    </>
  );
}
