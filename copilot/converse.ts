import { isStepCount, type ModelMessage, streamText } from 'ai';
import { languageModel, type ModelSettings } from './brain';
import { builtInModel } from './built-in/model';
import type { Card } from './cards/card';
import type { ToolResult } from './for-model';
import { describeFailure, UNFINISHED } from './model-failure';
import { type CardOutcome, systemPrompt } from './prompt';
import { MOST_BLOCKED_CARDS, toolsFor } from './toolset';
import { Turn } from './turn';
import type { WorkspaceView } from './view';

const MOST_STEPS = 8;
const MOST_RETRIES = 2;
const MOST_OUTPUT_TOKENS = 8_000;
const HISTORY_CHARACTERS = 12_000;
const DEFAULT_TIMEOUT_MS = 180_000;

export interface Said {
  role: 'user' | 'assistant';
  text: string;
}

export interface TurnRequest {
  view: WorkspaceView;
  model?: ModelSettings;
  /** Oldest first, ending with the person's new message. */
  history: Said[];
  outcomes?: CardOutcome[];
  signal?: AbortSignal;
  timeoutMs?: number;
  onText?(delta: string): void;
  onTool?(name: string): void;
}

export interface Reply {
  text: string;
  cards: Card[];
  /** Why the turn ended early, in plain words. Cards made before that still stand. */
  failure?: string;
  /** A fault of ours inside a tool, for the caller's log. */
  fault?: unknown;
}

/** Only words are replayed, so a turn that broke in the middle of a tool call cannot jam the next one. */
function recentMessages(history: readonly Said[]): ModelMessage[] {
  let room = HISTORY_CHARACTERS;
  const recent = history.toReversed().filter(({ text }, index) => {
    room -= text.length;
    return index === 0 || (room >= 0 && text !== '');
  });
  // Some chat templates insist that the person speaks first and that roles alternate.
  const messages: Said[] = [];
  for (const { role, text } of recent.toReversed()) {
    const last = messages.at(-1);
    if (last?.role === role) last.text += `\n\n${text}`;
    else if (last || role === 'user') messages.push({ role, text });
  }
  return messages.map(({ role, text }) => ({ role, content: text }));
}

/** One copilot turn, by either brain. It changes nothing, and does not throw when a model fails. */
export async function converse({
  view,
  model,
  history,
  outcomes = [],
  signal,
  timeoutMs,
  onText,
  onTool,
}: TurnRequest): Promise<Reply> {
  const deadline = AbortSignal.timeout(timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const abortSignal = AbortSignal.any([deadline, ...(signal ? [signal] : [])]);
  const turn = new Turn(view, { model, sampleCount: view.sampleCount, signal: abortSignal });
  const reply: Reply = { text: '', cards: [] };
  const say = (delta: string): void => {
    reply.text += delta;
    onText?.(delta);
  };
  const { stream } = streamText({
    model: model ? await languageModel(model) : builtInModel(view),
    instructions: await systemPrompt(view, outcomes),
    messages: recentMessages(model ? history : history.slice(-1)),
    tools: toolsFor(turn),
    stopWhen: [isStepCount(MOST_STEPS), () => turn.blocked >= MOST_BLOCKED_CARDS || turn.isGoingInCircles],
    maxRetries: MOST_RETRIES,
    maxOutputTokens: MOST_OUTPUT_TOKENS,
    abortSignal,
    // The default logs the whole request, samples and all.
    onError: () => {},
  });

  let [lastSummary, unsaid] = ['', ''];
  try {
    for await (const part of stream) {
      if (part.type === 'text-delta') {
        if (unsaid && reply.text) say('\n\n');
        say(part.text);
        unsaid = '';
      } else if (part.type === 'tool-call') onTool?.(part.toolName);
      else if (part.type === 'tool-result') {
        lastSummary = (part.output as ToolResult).summary;
        unsaid = lastSummary;
      } else if (part.type === 'tool-error' && !part.dynamic) reply.fault = part.error;
      else if (part.type === 'error') reply.failure = describeFailure(part.error);
      else if (part.type === 'finish-step' && part.finishReason === 'error') reply.failure ??= UNFINISHED.error;
      else if (part.type === 'finish') reply.failure ??= UNFINISHED[part.finishReason];
    }
  } catch (error) {
    reply.failure = describeFailure(error);
  }
  if (deadline.aborted) reply.failure = describeFailure(deadline.reason);
  if (signal?.aborted) reply.failure = 'Stopped.';
  if (reply.fault) reply.failure = 'Something went wrong on the server while I worked on that. Nothing was changed.';
  // A model that ran out of steps, or said nothing, leaves the last tool to speak.
  if (unsaid && !reply.failure) say(`${reply.text && '\n\n'}${unsaid}`);
  // Small models sometimes parrot a tool's JSON instead of answering.
  if (lastSummary && /"ok":\s*(?:true|false)/.test(reply.text)) reply.text = lastSummary;
  if (!reply.text && !reply.failure) reply.failure = 'The model gave no answer. Try again, or put it another way.';
  return { ...reply, cards: turn.cards };
}
