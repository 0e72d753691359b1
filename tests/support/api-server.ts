import { once } from 'node:events';
import { createServer } from 'node:http';

/** A JSON API on loopback. `answer` gets the query and gives a body, or answers through `response` and gives nothing. */
export async function startApi(answer, host = '127.0.0.1') {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, api.url);
    const query = Object.fromEntries(url.searchParams);
    requests.push({ path: url.pathname, query, headers: request.headers, at: Date.now() });
    const body = answer(query, { response, path: url.pathname, count: requests.length });
    if (body !== undefined) response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, host), 'listening');
  const api = {
    requests,
    url: `http://${host}:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
