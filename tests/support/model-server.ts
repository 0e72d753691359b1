import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const chunk = (delta, reason = null) =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 1, model: 'm', choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;

/** Streams these deltas, as OpenAI's chat completions do. */
export const streams =
  (deltas, reason = 'stop') =>
  (response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .end(`${deltas.map((delta) => chunk(delta)).join('')}${chunk({}, reason)}data: [DONE]\n\n`);

export const says = (...pieces) => streams(pieces.map((content) => ({ content })));

export const calls = (...named) =>
  streams(
    named.map(([name, input], index) => ({
      tool_calls: [
        { index, id: `call_${index}`, type: 'function', function: { name, arguments: JSON.stringify(input ?? {}) } },
      ],
    })),
    'tool_calls',
  );

export const fails =
  (status, message = 'no') =>
  (response) =>
    response
      .writeHead(status, { 'Content-Type': 'application/json', 'Retry-After-Ms': '1' })
      .end(JSON.stringify({ error: { message } }));

/** Says something, then hangs, cuts the connection, or ends the body with no finish. */
export const breaksOff = (content, how) => (response) =>
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(chunk({ content }), () => {
    if (how === 'cut') setTimeout(() => response.destroy(), 50);
    if (how === 'end') response.end();
  });

/** A server on loopback that answers each request with the next step of its script; the last step repeats. */
export async function startModelServer(...script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/models') {
      requests.push({ headers: request.headers });
      const isRefused = request.headers.authorization === 'Bearer wrong';
      return isRefused
        ? fails(401, 'bad key: wrong')(response)
        : response
            .writeHead(200, { 'Content-Type': 'application/json' })
            .end('{"object":"list","data":[{"id":"small"},{"id":"large"}]}');
    }
    if (request.url !== '/v1/chat/completions') return fails(404)(response);
    requests.push({ headers: request.headers, body: await json(request) });
    (script.length > 1 ? script.shift() : script[0])(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    requests,
    settings: { model: 'small', baseUrl: `http://127.0.0.1:${server.address().port}/v1` },
    close: () => server.close().closeAllConnections(),
  };
}
