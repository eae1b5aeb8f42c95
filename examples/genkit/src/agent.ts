// Two ways to give a Genkit agent the pdf_parser skill. Its descriptions teach the model to search first, and then
// to read only the page that it needs.

import { createMcpClient } from '@genkit-ai/mcp';
import type { Genkit, JSONSchema7, ToolAction } from 'genkit';

export interface Service {
  url: string;
  token?: string;
}

interface Descriptor {
  name: string;
  description: string;
  inputSchema: JSONSchema7;
}

type Envelope = { status: 'success'; output: string } | { status: 'error'; error_code: string; error_message: string };

/** The skill as a tool of the agent's own, described by the service's descriptor. */
export async function httpTools(ai: Genkit, service: Service): Promise<ToolAction[]> {
  const skill = `${service.url}/v1/skills/pdf_parser`;
  const described = await fetch(skill, { headers: authorization(service) });
  if (!described.ok) throw new Error(await described.text());
  // Genkit's validator throws on a keyword that it does not know, and the descriptor has markers for older callers.
  const withoutMarkers = (key: string, value: unknown) => (key.startsWith('x-') ? undefined : value);
  const { name, description, inputSchema } = JSON.parse(await described.text(), withoutMarkers) as Descriptor;

  const tool = ai.defineTool({ name, description, inputJsonSchema: inputSchema }, async (input: unknown) => {
    const response = await fetch(`${skill}/invoke`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...authorization(service) },
      body: JSON.stringify({ input }),
    });
    const envelope = (await response.json()) as Envelope;
    // An error goes to the model too, which can then correct its call or tell the user.
    return envelope.status === 'success' ? JSON.parse(envelope.output) : envelope;
  });
  return [tool];
}

/** The same skill through MCP, as three tools. Call `disable()` on the client when the agent has finished. */
export function mcpClient(service: Service) {
  return createMcpClient({
    name: 'pdf-parser',
    mcpServer: { url: `${service.url}/mcp`, requestInit: { headers: authorization(service) } },
  });
}

function authorization({ token }: Service): Record<string, string> {
  return token ? { Authorization: `Bearer ${token}` } : {};
}
