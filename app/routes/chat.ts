import { createUIMessageStream, createUIMessageStreamResponse } from 'ai';
import { parseOrRefuse } from '~/engine/model/document';
import { chatRequestSchema, startTurn } from '~/services/copilot/chat';
import type { ChatMessage } from '../features/copilot/use-conversation';
import { endpoint, readJson } from '../server/handlers.server';

const id = 'reply';

export const action = endpoint('console', async (scope, { request }) => {
  const answer = await startTurn(scope, parseOrRefuse(chatRequestSchema, await readJson(request)));
  const stream = createUIMessageStream<ChatMessage>({
    async execute({ writer }) {
      writer.write({ type: 'text-start', id });
      await answer({
        signal: request.signal,
        onText: (delta) => writer.write({ type: 'text-delta', id, delta }),
        onTool: (name) => writer.write({ type: 'data-tool', data: name, transient: true }),
      });
      writer.write({ type: 'text-end', id });
    },
    onError(error) {
      scope.log.error(error, 'A copilot turn failed');
      return 'failed';
    },
  });
  return createUIMessageStreamResponse({ stream });
});
