import type { State } from "../../shared/protocol";
import { hasAgent } from "../../shared/words";
import { Claims } from "../blocks/claims";
import { Button } from "../blocks/controls";
import { Criteria } from "../blocks/criteria";
import { Unexplained } from "../blocks/findings";
import { send } from "../host";

export function ClaimsStep({ state }: { state: State }) {
  return (
    <>
      <Claims state={state} />
      <div class="actions">
        <Button isPrimary onClick={() => send("goTo", "criteria")}>
          Continue
        </Button>
        {hasAgent(state.choice) && (
          <Button icon="selection" isBusy={state.busy.includes("selection")} onClick={() => send("verifySelection")}>
            Verify the selection
          </Button>
        )}
      </div>
    </>
  );
}

export function CriteriaStep({ state }: { state: State }) {
  return (
    <>
      <h3>Criteria</h3>
      <Criteria state={state} />
      <h3>Unexplained changes</h3>
      <Unexplained state={state} />
      <div class="actions">
        <Button isPrimary onClick={() => send("goTo", "comments")}>
          Continue
        </Button>
      </div>
    </>
  );
}
