// The two ways a route is wrapped: both require sign-in, and turn a refusal into a response.
import { json, type LoaderFunctionArgs, redirect } from '@remix-run/node';
import { isRefusal, Refusal, type RefusalKind } from '~/engine/model/refusal';
import type { Scope } from '~/services/access/scope';
import { scopeFor } from '~/services/access/sign-in';

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  bad_cell: 400,
  forbidden: 403,
  missing: 404,
  stale: 409,
  too_large: 413,
};

export const refusalResponse = ({ message, kind }: Refusal): Response => json({ message, kind }, STATUS[kind]);

export async function answering<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isRefusal(error) ? refusalResponse(error) : error;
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
  return async ({ request, params, context }) => {
    const { searchParams: query, pathname, search } = new URL(request.url);
    const scope = await scopeFor(context.runtime, request.headers);
    if (!scope)
      throw redirect(pathname === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: pathname + search })}`);
    const pageNumber = (name = 'page'): number =>
      Math.min(Math.max(Math.trunc(Number(query.get(name))) || 1, 1), 2 ** 31 - 1);
    return answering(() => load(scope, { params, query, pageNumber }));
  };
}

export function endpoint(
  handle: (scope: Scope, args: LoaderFunctionArgs) => Promise<Response>,
): (args: LoaderFunctionArgs) => Promise<Response> {
  return async (args) => {
    const scope = await scopeFor(args.context.runtime, args.request.headers);
    if (!scope)
      return json(
        { message: 'You are signed out. Sign in again in another tab, then retry here.', kind: 'forbidden' },
        401,
      );
    return answering(() => handle(scope, args));
  };
}

export const readJson = (request: Request): Promise<unknown> =>
  request.json().catch(() => Promise.reject(new Refusal('The request is not valid JSON.')));
