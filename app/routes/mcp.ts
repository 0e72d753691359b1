import { endpoint } from '../server/handlers.server';
export const action = endpoint('assistant', async (scope, { request }) => {
  // The protocol's way to say that there is no stream to listen to, and no session to end.
  if (request.method !== 'POST') return new Response(null, { status: 405, headers: { Allow: 'POST' } });
  return (await import('../api/mcp')).answerMcp(scope, request);
});

export const loader = action;
