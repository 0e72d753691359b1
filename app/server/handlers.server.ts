// The two ways a route is wrapped: both require sign-in, and turn a refusal into a response.

import type { Logger } from 'pino';
import { type LoaderFunctionArgs, redirect } from 'react-router';
import { asRefusal, Refusal, type RefusalKind } from '~/engine/model/refusal';
import type { Scope, TokenKind } from '~/services/access/scope';
import { scopeFor } from '~/services/access/sign-in';
import { scopeForToken } from '~/services/access/tokens';
import { WORKSPACE_HEADER, WORKSPACE_PARAMETER } from '../ui/workspace';
import { VISIT } from './visit.server';

export const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  bad_cell: 400,
  signed_out: 401,
  forbidden: 403,
  missing: 404,
  stale: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
  disk_full: 507,
};

/** What a caller is told. A fault of ours is logged, and told of without its details. */
export function problemOf(error: unknown, log: Logger): { kind: RefusalKind | 'fault'; message: string } {
  const refusal = asRefusal(error);
  if (refusal) return { kind: refusal.kind, message: refusal.message };
  log.error(error, 'A request failed');
  return { kind: 'fault', message: 'Something went wrong on the server. Its log has the details.' };
}

/** A tab stays in the workspace that it shows, whichever another tab has switched to. */
const workspaceOf = ({ url, headers }: Request): string | undefined =>
  new URL(url).searchParams.get(WORKSPACE_PARAMETER) ?? headers.get(WORKSPACE_HEADER) ?? undefined;

export async function answering<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const refusal = asRefusal(error);
    throw refusal
      ? Response.json({ kind: refusal.kind, message: refusal.message }, { status: STATUS[refusal.kind] })
      : error;
  }
}

export interface PageRequest {
  params: LoaderFunctionArgs['params'];
  query: URLSearchParams;
  /** The page of a list that the query asks for, from 1. */
  pageNumber(name?: string): number;
}

export function pageLoader<Data>(
  load: (scope: Scope, request: PageRequest) => Promise<Data>,
): (args: LoaderFunctionArgs) => Promise<Data> {
  return async ({ request, url, params, context }) => {
    const { searchParams: query, pathname, search } = url;
    const scope = await answering(() => scopeFor(context.get(VISIT).runtime, request.headers, workspaceOf(request)));
    if (!scope)
      throw redirect(
        pathname + search === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: pathname + search })}`,
      );
    const pageNumber = (name = 'page'): number =>
      Math.min(Math.max(Math.trunc(Number(query.get(name))) || 1, 1), 2 ** 31 - 1);
    return answering(() => load(scope, { params, query, pageNumber }));
  };
}

/** The console's own take a session, MCP takes an assistant's token, and the API a session or its own kind of token. */
type Audience = 'console' | TokenKind;

async function callerOf(audience: Audience, { request, context }: LoaderFunctionArgs): Promise<Scope> {
  const { runtime } = context.get(VISIT);
  const [, token] = /^Bearer +(\S+)/i.exec(request.headers.get('authorization') ?? '') ?? [];
  if (token && audience !== 'console') return scopeForToken(runtime, token, audience);
  const scope = audience === 'assistant' ? undefined : await scopeFor(runtime, request.headers, workspaceOf(request));
  if (scope) return scope;
  throw new Refusal(
    audience === 'console' || request.headers.has('sec-fetch-site')
      ? 'You are signed out. Sign in again in another tab, then retry here.'
      : 'Send a token as “Authorization: Bearer TOKEN”. The console’s Account page makes one.',
    'signed_out',
  );
}

export function endpoint(
  audience: Audience,
  handle: (scope: Scope, args: LoaderFunctionArgs) => Promise<Response>,
): (args: LoaderFunctionArgs) => Promise<Response> {
  return (args) =>
    callerOf(audience, args)
      .then((scope) => handle(scope, args))
      .catch((error) => {
        if (args.request.signal.aborted) throw error;
        const problem = problemOf(error, args.context.get(VISIT).runtime.log);
        const status = problem.kind === 'fault' ? 500 : STATUS[problem.kind];
        return Response.json(problem, { status, headers: status === 401 ? { 'WWW-Authenticate': 'Bearer' } : {} });
      });
}

/** No body is an empty object. */
export const readJson = (request: Request): Promise<unknown> =>
  request
    .text()
    .then((text) => JSON.parse(text || '{}'))
    .catch(() => Promise.reject(new Refusal('The request is not valid JSON.')));
