// Fetches one page of an API. No message quotes an answer or a query, since either may hold a key.
import { gunzipSync } from 'node:zlib';
import got, {
  type BeforeRequestHook,
  HTTPError,
  MaxRedirectsError,
  type Options,
  RequestError,
  type Response,
  TimeoutError,
} from 'got';
import iconv from 'iconv-lite';
import type { ApiConnection } from '../model/connection';
import { LIMITS } from '../model/limits';
import { isRefusal, Refusal } from '../model/refusal';
import { type Access, checkLiteral, guardedLookup } from '../network/addresses';
import { parseExactly } from './exact-json';

const RETRIES = 3;
const TIMEOUT_MS = 120_000;

export interface Page {
  /** After any redirects. */
  url: URL;
  /** Its numbers keep their digits. */
  body: unknown;
  headers: Response['headers'];
}

function credentialHeader(
  { credentials, credentialName }: ApiConnection,
  secret: string,
): [string, string] | undefined {
  if (credentials === 'none') return undefined;
  if (credentials === 'header') return [credentialName.toLowerCase(), secret];
  const basic = `Basic ${Buffer.from(`${credentialName}:${secret}`).toString('base64')}`;
  return ['authorization', credentials === 'basic' ? basic : `Bearer ${secret}`];
}

const tooLong = (): Refusal =>
  new Refusal(
    `One page is longer than the limit of ${LIMITS.wrappedJsonBytes / 1e6} MB. Ask for smaller pages in the address.`,
    'too_large',
  );

function describeStatus({ statusCode, url, headers }: HTTPError['response'], home: string): string {
  const { origin } = new URL(url);
  if ([401, 403].includes(statusCode) && !headers['retry-after'])
    return origin === home
      ? `The API refused the credentials (status ${statusCode}).`
      : `The API sent the pull on to ${origin}, which wants credentials. They are only ever sent to ${home}.`;
  if (statusCode === 429 || headers['retry-after'])
    return `The API asked for more waiting than a pull does (status ${statusCode}). Pull again later.`;
  return `The API answered with status ${statusCode}.`;
}

function refusalFrom(error: unknown, home: string): unknown {
  if (!(error instanceof RequestError)) return error;
  if (isRefusal(error.cause)) return error.cause;
  if (error instanceof HTTPError)
    return new Refusal(describeStatus(error.response, home), error.response.statusCode === 404 ? 'missing' : undefined);
  if (error instanceof TimeoutError) return new Refusal(`The API did not answer within ${TIMEOUT_MS / 1000} seconds.`);
  if (error instanceof MaxRedirectsError) return new Refusal('The API redirects without end.');
  return new Refusal(`The API cannot be reached, or broke off its answer (${error.code}).`);
}

function bodyOf({ rawBody, headers, statusCode }: Response): unknown {
  if (statusCode === 204) return [];
  try {
    const isPacked = headers['content-encoding']?.toLowerCase() === 'gzip';
    return parseExactly(
      iconv.decode(isPacked ? gunzipSync(rawBody, { maxOutputLength: LIMITS.wrappedJsonBytes }) : rawBody, 'utf-8'),
    );
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLong();
    throw new Refusal(
      `The answer is not valid JSON${/html/.test(headers['content-type'] ?? '') ? ' but a web page, perhaps one for signing in' : ''}.`,
    );
  }
}

export async function fetchPage(url: URL, connection: ApiConnection, { secret, allowed }: Access): Promise<Page> {
  const home = new URL(connection.url).origin;
  const credential = credentialHeader(connection, secret);
  // got runs this again for each redirect and retry.
  const guard: BeforeRequestHook = (options) => {
    const { hostname, origin } = options.url as URL;
    checkLiteral(hostname, allowed);
    if (credential && origin === home) options.headers[credential[0]] = credential[1];
    else if (credential) delete options.headers[credential[0]];
  };
  const overflow = new AbortController();
  const request = got(url, {
    signal: overflow.signal,
    headers: { accept: 'application/json', 'accept-encoding': 'gzip', 'user-agent': 'Mapwright' },
    responseType: 'buffer',
    // got would unpack without a limit.
    decompress: false,
    dnsLookup: guardedLookup(allowed) as Options['dnsLookup'],
    timeout: { request: TIMEOUT_MS },
    retry: {
      limit: RETRIES,
      maxRetryAfter: LIMITS.retryAfterSeconds * 1000,
      // Some APIs say 403 for a rate limit, and then also say how long to wait.
      statusCodes: [403, ...(got.defaults.options.retry.statusCodes ?? [])],
      calculateDelay: ({ error, retryAfter, computedValue }) =>
        error.response?.statusCode === 403 && !retryAfter ? 0 : computedValue,
    },
    hooks: { beforeRequest: [guard] },
  });
  request.on('downloadProgress', ({ transferred }) => transferred > LIMITS.wrappedJsonBytes && overflow.abort());
  const response = await request.catch((error) =>
    Promise.reject(overflow.signal.aborted ? tooLong() : refusalFrom(error, home)),
  );
  return { url: new URL(response.url), body: bodyOf(response), headers: response.headers };
}
