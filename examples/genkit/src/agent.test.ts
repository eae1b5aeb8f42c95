// Runs whole tool loops with the real Genkit, a real service at PDF_PARSER_URL, and a stand-in for Gemini.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { after, test } from 'node:test';

import { googleAI } from '@genkit-ai/google-genai';
import { genkit, type ToolAction } from 'genkit';

import { httpTools, mcpClient } from './agent.js';

interface GeminiRequest {
  contents: { parts: { text?: string; functionResponse?: { response: unknown } }[] }[];
  tools: { functionDeclarations: { name: string; parameters: { properties: object } }[] }[];
}

/** The characters of the latest request to the model: the tools, the question and every result so far. */
let contextSize = 0;

// The prompt is the arguments of its first call. If that was a search, it reads the best match's page, as the tools'
// descriptions advise. Then it answers with what it was offered and what it was last given.
function nextPart({ contents, tools }: GeminiRequest): object {
  const tool = (name: string) => tools[0].functionDeclarations.find((tool) => tool.name.endsWith(name));
  const reader = tool('pdf_parser') ?? assert.fail('no tool reads');
  const args = JSON.parse(contents[0].parts[0].text ?? '');
  const results = contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse?.response ?? []));
  if (results.length === 0) return { functionCall: { name: ((args.query && tool('pdf_search')) || reader).name, args } };
  if (results.length === 1 && args.query) {
    const page = Number(/"matches\\*":\[\{\\*"page\\*":(\d+)/.exec(JSON.stringify(results[0]))?.[1]);
    const read = { file_url: args.file_url, page_range: [page - 1, page], format: 'markdown', tables: false };
    return { functionCall: { name: reader.name, args: read } };
  }
  const fields = Object.keys(reader.parameters.properties);
  return { text: JSON.stringify({ fields, calls: results.length, result: results.at(-1) }) };
}

const gemini = createServer(async (request, response) => {
  const body = (await json(request)) as GeminiRequest;
  contextSize = JSON.stringify(body).length;
  response.setHeader('Content-Type', 'application/json');
  const content = { role: 'model', parts: [nextPart(body)] };
  response.end(JSON.stringify({ candidates: [{ content, finishReason: 'STOP' }] }));
});
await once(gemini.listen(0, '127.0.0.1'), 'listening');
after(() => gemini.close());

const baseUrl = `http://127.0.0.1:${(gemini.address() as AddressInfo).port}`;
const ai = genkit({ plugins: [googleAI({ apiKey: 'dummy', baseUrl })], model: googleAI.model('gemini-flash-latest') });
const url = process.env.PDF_PARSER_URL ?? assert.fail('set PDF_PARSER_URL to a service whose --root is fixtures/');
const service = { url, token: process.env.PDF_PARSER_TOKEN };
const invoice = new URL('../../../fixtures/invoice.pdf', import.meta.url).href;

async function checkToolLoop(tools: ToolAction[]): Promise<void> {
  const ask = async (input: object) => (await ai.generate({ prompt: JSON.stringify(input), tools })).text;

  const answer = await ask({ file_url: invoice, page_range: [0, 1], format: 'markdown' });
  const { fields } = JSON.parse(answer) as { fields: string[] };
  for (const field of ['file_url', 'page_range', 'password', 'query', 'outline', 'max_chars', 'attachment']) {
    assert.ok(fields.includes(field), field);
  }
  assert.match(answer, /<!-- page 1 -->.*\$13,611\.46/);
  assert.match(await ask({ file_url: `${invoice}.absent` }), /NOT_FOUND/);

  // One figure from ninety pages, in two calls. English in JSON takes about four characters a token.
  const found = await ask({ file_url: 'annual-report.pdf', query: 'statement of cash flows operating activities' });
  assert.match(found, /"calls":2.*<!-- page 69 -->.*operating activities \| 58,116/);
  console.log(`the model's context has ${contextSize} characters`);
  assert.ok(contextSize < 4 * 5000);
}

test('by defineTool', async () => checkToolLoop(await httpTools(ai, service)));

test('by MCP', async (context) => {
  const client = mcpClient(service);
  context.after(() => client.disable());
  await checkToolLoop(await client.getActiveTools(ai));
});
