import type { ModelSettings } from '../../copilot/brain';
import { converse, type Reply } from '../../copilot/converse';
import { OUTCOMES } from './outcomes';
import type { EvalRequest } from './requests';
import { openScene } from './scene';

/** A small model on a processor takes minutes over its first prompt. */
const TIMEOUT_MS = 600_000;

export interface EvalResult {
  request: EvalRequest;
  reply: Reply;
  tools: string[];
  passed: boolean;
}

export async function* evaluate(requests: readonly EvalRequest[], model?: ModelSettings): AsyncGenerator<EvalResult> {
  const viewAt = await openScene();
  for (const request of requests) {
    const [outcome, place, text, attach] = request;
    const view = await viewAt(place, attach);
    const tools: string[] = [];
    const reply = await converse({
      view,
      model,
      history: [{ role: 'user', text }],
      timeoutMs: TIMEOUT_MS,
      onTool: (name) => tools.push(name),
    });
    // A failed turn has no card either, but that is not an answer.
    yield { request, reply, tools, passed: !reply.failure && (await OUTCOMES[outcome](reply.cards, view)) };
  }
}
