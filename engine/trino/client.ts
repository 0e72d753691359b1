// Trino's client protocol. Its makers' library has no time limit, does not retry, and hides a query's progress.
import got, { HTTPError, RequestError } from 'got';
import { Refusal } from '../model/refusal';

interface QueryResults {
  nextUri?: string;
  data?: unknown[][];
  updateCount?: number;
  stats: { progressPercentage?: number };
  error?: { message: string; errorName: string };
}

export interface Answer {
  rows: unknown[][];
  /** How many rows the statement wrote. */
  written: number;
}

/** The errors that a query ends with when a node goes away under it. */
const LOST_NODE = new Set([
  'REMOTE_HOST_GONE',
  'REMOTE_TASK_ERROR',
  'REMOTE_TASK_MISMATCH',
  'TOO_MANY_REQUESTS_FAILED',
  'PAGE_TRANSPORT_ERROR',
  'PAGE_TRANSPORT_TIMEOUT',
  'SERVER_SHUTTING_DOWN',
  'NO_NODES_AVAILABLE',
]);

export class LostNode extends Refusal {}

/** Runs one statement. `address` is `TRINO_URL`, and `source` the name that Trino lists the query under. */
export async function runOnTrino(
  address: string,
  source: string,
  statement: string,
  onProgress?: (percent: number) => void,
): Promise<Answer> {
  const { origin, pathname, username, password } = new URL(address);
  const user = decodeURIComponent(username) || 'mapwright';
  const http = got.extend({
    headers: {
      'x-trino-user': user,
      'x-trino-catalog': pathname.slice(1),
      'x-trino-source': source,
      authorization: password
        ? `Basic ${Buffer.from(`${user}:${decodeURIComponent(password)}`).toString('base64')}`
        : undefined,
    },
    timeout: { request: 60_000 },
    retry: { limit: 3, methods: ['GET', 'POST'], statusCodes: [429, 502, 503, 504], backoffLimit: 1_000 },
  });
  const rows: unknown[][] = [];
  try {
    // A statement starts only once its `nextUri` is asked for, so sending it twice runs it once.
    let results = await http.post(`${origin}/v1/statement`, { body: statement }).json<QueryResults>();
    for (let written = 0; ; results = await http.get(results.nextUri).json<QueryResults>()) {
      const { error, data = [], stats } = results;
      if (error && LOST_NODE.has(error.errorName))
        throw new LostNode(
          `Trino lost a node (${error.errorName}). Load again once the cluster is whole.`,
          'unavailable',
        );
      if (error) throw new Refusal(`Trino stopped with ${error.errorName}: ${error.message}`, 'unavailable');
      rows.push(...data);
      written = results.updateCount ?? written;
      if (!results.nextUri) return { rows, written };
      onProgress?.(Math.floor(stats.progressPercentage ?? 0));
    }
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const cause =
      error instanceof HTTPError
        ? `answered with status ${error.response.statusCode}`
        : `cannot be reached (${error.code})`;
    throw new Refusal(`Trino at ${origin} ${cause}.`, 'unavailable');
  }
}
