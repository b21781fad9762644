// Gives Pi the gate's tools, which Second Look serves on loopback, and a tool to answer with.

import { readFileSync } from "node:fs";

interface Definition {
  name: string;
  description: string;
  parameters: object;
}

interface Result {
  content: { type: "text"; text: string }[];
  details: object;
  terminate?: boolean;
}

interface Tool extends Definition {
  label: string;
  prepareArguments?: (input: unknown) => unknown;
  execute: (id: string, input: unknown) => Promise<Result>;
}

/** The part of Pi's extension API that is used here. */
interface Pi {
  registerTool(tool: Tool): void;
  on(event: "before_provider_request", handler: (event: unknown, context: { abort(): void }) => void): void;
}

/** The `url` is null when there are no tools. */
interface Offer {
  url: string | null;
  tools: Definition[];
  schema: object;
}

async function call(url: string, name: string, input: unknown): Promise<Result> {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${process.env["SECOND_LOOK_BRIDGE_TOKEN"] ?? ""}`,
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  const { result } = (await response.json()) as { result: Pick<Result, "content"> & { isError: boolean } };
  if (result.isError) {
    throw new Error(result.content.map((part) => part.text).join("\n"));
  }
  return { content: result.content, details: {} };
}

export default function (pi: Pi): void {
  const offer = JSON.parse(readFileSync(process.env["SECOND_LOOK_OFFER"] ?? "", "utf8")) as Offer;
  for (const tool of offer.tools) {
    pi.registerTool({
      ...tool,
      // Pi would refuse a call that leaves out an argument for which the gate has a default.
      parameters: { ...tool.parameters, required: [] },
      label: tool.name,
      execute: (_id, input) => call(offer.url ?? "", tool.name, input),
    });
  }

  let isAnswered = false;
  pi.registerTool({
    name: "answer",
    label: "answer",
    description: "Give the final answer. This ends the task.",
    parameters: offer.schema,
    prepareArguments: (input) => {
      isAnswered = true;
      return input;
    },
    execute: () => Promise.resolve({ content: [{ type: "text", text: "Received." }], details: {}, terminate: true }),
  });
  // Pi would ask again without end for an answer that does not fit. Its pass does that, once.
  pi.on("before_provider_request", (_event, context) => {
    if (isAnswered) {
      context.abort();
    }
  });
}
