// Trino's client protocol. Its makers' library has no time limit, does not retry, and hides a query's progress.
import { unescape as unescaped } from 'node:querystring';
import got, { type Got, HTTPError } from 'got';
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

export interface Running {
  /** What `cancel` takes. */
  nextUri: string;
  percent: number;
}

export class Trino {
  private readonly origin: string;
  private readonly http: Got;

  /** `address` is `TRINO_URL`. */
  constructor(address: string, signal?: AbortSignal) {
    const { origin, pathname, username, password } = new URL(address);
    const user = unescaped(username) || 'mapwright';
    const login = Buffer.from(`${user}:${unescaped(password)}`).toString('base64');
    this.origin = origin;
    this.http = got.extend({
      signal,
      headers: {
        'x-trino-user': user,
        'x-trino-catalog': pathname.slice(1),
        // They would slow each write, and leave the least and greatest values in the metastore.
        'x-trino-session': `${pathname.slice(1)}.collect_column_statistics_on_write=false`,
        'x-trino-source': 'mapwright',
        authorization: password ? `Basic ${login}` : undefined,
      },
      timeout: { connect: 10_000, request: 60_000 },
      // A statement starts only once its `nextUri` is asked for, so one that is sent twice runs once.
      retry: { limit: 3, methods: ['GET', 'POST', 'DELETE'], statusCodes: [429, 502, 503, 504], backoffLimit: 500 },
    });
  }

  async run(statement: string, onRunning?: (running: Running) => void): Promise<Answer> {
    const answer: Answer = { rows: [], written: 0 };
    let request = this.http.post(`${this.origin}/v1/statement`, { body: statement });
    for (;;) {
      const { error, data = [], updateCount, stats, nextUri } = await request.json<QueryResults>().catch(this.refuse);
      if (error && LOST_NODE.has(error.errorName))
        throw new LostNode(`Trino lost a node (${error.errorName}). Load again once it is whole.`, 'unavailable');
      if (error) throw new Refusal(`Trino stopped with ${error.errorName}: ${error.message}`, 'unavailable');
      answer.rows.push(...data);
      answer.written = updateCount ?? answer.written;
      if (!nextUri) return answer;
      onRunning?.({ nextUri, percent: Math.floor(stats.progressPercentage ?? 0) });
      request = this.http.get(nextUri);
    }
  }

  /** It does nothing to a statement that has ended. */
  async cancel(nextUri: string): Promise<void> {
    await this.http.delete(nextUri, { throwHttpErrors: false }).catch(this.refuse);
  }

  private readonly refuse = (error: NodeJS.ErrnoException): never => {
    const cause =
      error instanceof HTTPError
        ? `answered with status ${error.response.statusCode}`
        : `cannot be reached (${error.code})`;
    throw new Refusal(`Trino at ${this.origin} ${cause}.`, 'unavailable');
  };
}
