// The built-in assistant, dressed as a language model so that the SDK drives it and the real ones alike.
import type { LanguageModelV4, LanguageModelV4Prompt, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { simulateReadableStream } from 'ai';
import { distinct } from '../../engine/model/collections';
import type { ToolResult } from '../for-model';
import { whyUnavailable } from '../toolset';
import type { WorkspaceView } from '../view';
import { understand } from './understand';

const NO_USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

const finish = (unified: 'stop' | 'tool-calls'): LanguageModelV4StreamPart => ({
  type: 'finish',
  finishReason: { unified, raw: unified },
  usage: NO_USAGE,
});

const speak = (text: string): LanguageModelV4StreamPart[] => [
  { type: 'text-start', id: 'reply' },
  ...text.split(/(?<=\n)/).map((delta): LanguageModelV4StreamPart => ({ type: 'text-delta', id: 'reply', delta })),
  { type: 'text-end', id: 'reply' },
  finish('stop'),
];

async function respond(prompt: LanguageModelV4Prompt, view: WorkspaceView): Promise<LanguageModelV4StreamPart[]> {
  const last = prompt.at(-1);
  if (last?.role === 'tool') {
    const summaries = last.content.flatMap((part) =>
      part.type === 'tool-result' && part.output.type === 'json'
        ? [(part.output.value as unknown as ToolResult).summary]
        : [],
    );
    return speak(distinct(summaries).join('\n\n'));
  }
  const message =
    last?.role === 'user' ? last.content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join(' ') : '';
  const calls = await understand(message, view);
  if (typeof calls === 'string') return speak(calls);
  const obstacle = calls.map(({ tool }) => whyUnavailable(tool, view)).find(Boolean);
  if (obstacle) return speak(obstacle);
  const parts = calls.map(
    ({ tool, input }, index): LanguageModelV4StreamPart => ({
      type: 'tool-call',
      toolCallId: `call-${index}`,
      toolName: tool,
      input: JSON.stringify(input),
    }),
  );
  return [...parts, finish('tool-calls')];
}

export const builtInModel = (view: WorkspaceView): LanguageModelV4 => ({
  specificationVersion: 'v4',
  provider: 'mapwright',
  modelId: 'built-in',
  supportedUrls: {},
  doGenerate: () => Promise.reject(new Error('The built-in assistant only streams')),
  doStream: async ({ prompt }) => ({
    stream: simulateReadableStream({
      chunks: await respond(prompt, view),
      initialDelayInMs: null,
      chunkDelayInMs: null,
    }),
  }),
});
