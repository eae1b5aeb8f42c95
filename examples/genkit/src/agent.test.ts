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

// It calls the first tool with the prompt as its arguments, then answers with what it was offered and given.
const gemini = createServer(async (request, response) => {
  const { contents, tools } = (await json(request)) as GeminiRequest;
  const { name, parameters } = tools[0].functionDeclarations[0];
  const { text, functionResponse } = contents[contents.length - 1].parts[0];
  const part = functionResponse
    ? { text: JSON.stringify({ fields: Object.keys(parameters.properties), result: functionResponse.response }) }
    : { functionCall: { name, args: JSON.parse(text ?? '') } };
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }));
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
  const fields = ['file_url', 'page_range', 'password', 'format', 'tables', 'detail', 'strict'];
  assert.deepEqual(JSON.parse(answer).fields, fields);
  assert.match(answer, /<!-- page 1 -->.*\$13,611\.46/);
  assert.match(await ask({ file_url: `${invoice}.absent` }), /NOT_FOUND/);
}

test('by defineTool', async () => checkToolLoop(await httpTools(ai, service)));

test('by MCP', async (context) => {
  const client = mcpClient(service);
  context.after(() => client.disable());
  await checkToolLoop(await client.getActiveTools(ai));
});
