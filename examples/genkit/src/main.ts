// Asks Gemini a question about a PDF. It needs GEMINI_API_KEY and a running `pdf-parser serve`:
//
//   npm start -- 'What was the cash from operations in gs://bucket/annual-report.pdf?'

import { googleAI } from '@genkit-ai/google-genai';
import { genkit } from 'genkit';

import { httpTools } from './agent.js';

const ai = genkit({ plugins: [googleAI()], model: googleAI.model('gemini-flash-latest') });
const service = { url: process.env.PDF_PARSER_URL ?? 'http://127.0.0.1:8080', token: process.env.PDF_PARSER_TOKEN };

const { text } = await ai.generate({ prompt: process.argv.slice(2).join(' '), tools: await httpTools(ai, service) });
console.log(text);
