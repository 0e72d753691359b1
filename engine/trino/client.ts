// Trino's client protocol. Its makers' library has no time limit, does not retry, and hides a query's progress.
import { unescape as unescaped } from 'node:querystring';
import { setTimeout } from 'node:timers/promises';
import got, { type Got, HTTPError, ParseError } from 'got';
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

const RETRIES = 3;
const PAUSE_MS = 100;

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
      retry: {
        limit: RETRIES,
        methods: ['GET', 'POST', 'DELETE'],
        statusCodes: [429, 502, 503, 504],
        backoffLimit: 500,
      },
      hooks: {
        // Behind a proxy, a `nextUri` may be plain http or another host's. Following one takes no password.
        beforeRequest: [
          ({ url, headers }) => {
            if (url && new URL(url).origin !== origin) delete headers.authorization;
          },
        ],
      },
    });
  }

  async run(statement: string, onRunning?: (running: Running) => void): Promise<Answer> {
    const answer: Answer = { rows: [], written: 0 };
    let request = (): Promise<QueryResults> =>
      this.http.post(`${this.origin}/v1/statement`, { body: statement }).json();
    for (;;) {
      const { error, data = [], updateCount, stats, nextUri } = await this.resultsOf(request);
      if (error && LOST_NODE.has(error.errorName))
        throw new LostNode(`Trino lost a node (${error.errorName}). Load again once it is whole.`, 'unavailable');
      if (error) throw new Refusal(`Trino stopped with ${error.errorName}: ${error.message}`, 'unavailable');
      answer.rows.push(...data);
      answer.written = updateCount ?? answer.written;
      if (!nextUri) return answer;
      onRunning?.({ nextUri, percent: Math.floor(stats.progressPercentage ?? 0) });
      request = () => this.http.get(nextUri).json();
    }
  }

  /** It does nothing to a statement that has ended. */
  async cancel(nextUri: string): Promise<void> {
    await this.http.delete(nextUri, { throwHttpErrors: false }).catch(this.refuse);
  }

  /** Under load, a 200 may have no body. With no `nextUri` and no error, that would pass for a statement that is done. */
  private async resultsOf(request: () => Promise<QueryResults | undefined>): Promise<QueryResults> {
    for (let retry = 0; retry <= RETRIES; retry += 1) {
      if (retry) await setTimeout(PAUSE_MS * retry);
      const results = await request().catch((error) => (error instanceof ParseError ? undefined : this.refuse(error)));
      if (results?.stats) return results;
    }
    throw new Refusal(`Trino at ${this.origin} answered with something other than a query’s results.`, 'unavailable');
  }

  private readonly refuse = (error: NodeJS.ErrnoException): never => {
    const cause =
      error instanceof HTTPError
        ? `answered with status ${error.response.statusCode}`
        : `cannot be reached (${error.code})`;
    throw new Refusal(`Trino at ${this.origin} ${cause}.`, 'unavailable');
  };
}
