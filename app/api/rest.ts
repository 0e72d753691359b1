// Finds the operation that a request is for, and puts its input together from the path, the query and the body.

import { createReadableStreamFromReadable } from '@react-router/node';
import { matchPath } from 'react-router';
import { z } from 'zod';
import type { JSONSchema } from 'zod/v4/core';
import { distinct, own } from '~/engine/model/collections';
import { documentObject, parseOrRefuse } from '~/engine/model/document';
import { Refusal } from '~/engine/model/refusal';
import type { Scope } from '~/services/access/scope';
import { readJson } from '../server/handlers.server';
import { WORKSPACE_PARAMETER } from '../ui/workspace';
import type { Download, Operation } from './operation';
import { OPERATIONS } from './operations';

export const API_ROOT = '/api/v1';

export interface Endpoint extends Operation {
  name: string;
  method: string;
  path: string;
  hasJsonBody: boolean;
  /** Refuses unknown fields, since a misspelt one must not be taken for an absent one. */
  strictInput: z.ZodObject;
  /** Of its whole input. */
  schema(): JSONSchema.ObjectSchema;
  placeOf(field: string): 'path' | 'query' | 'body';
}

export const ENDPOINTS: Endpoint[] = Object.entries<Operation>(OPERATIONS).map(([name, operation]) => {
  const [method, path] = operation.route.split(' ') as [string, string];
  const hasJsonBody = (method === 'POST' || method === 'PUT') && !operation.takes;
  let schema: JSONSchema.ObjectSchema | undefined;
  return {
    ...operation,
    name,
    method,
    path,
    hasJsonBody,
    strictInput: documentObject(operation.input.shape),
    schema: () => (schema ??= z.toJSONSchema(operation.input, { io: 'input' }) as JSONSchema.ObjectSchema),
    placeOf: (field) => (path.includes(`{${field}}`) ? 'path' : hasJsonBody ? 'body' : 'query'),
  };
});

/** `/versions/diff` comes before `/versions/{number}`. */
const ROUTES = ENDPOINTS.toSorted((a, b) => a.path.split('{').length - b.path.split('{').length).map((endpoint) => ({
  endpoint,
  pattern: { path: API_ROOT + endpoint.path.replace(/\{(\w+)\}/g, ':$1'), caseSensitive: true },
}));

/** In an address, all but text is written as JSON. What is not JSON is left for the schema to refuse. */
function fromAddress({ schema }: Endpoint, field: string, text: string): unknown {
  if ((own(schema().properties, field) as JSONSchema.BaseSchema | undefined)?.type === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function inputOf(
  endpoint: Endpoint,
  request: Request,
  parameters: Record<string, string | undefined>,
): Promise<Record<string, unknown>> {
  const query = [...new URL(request.url).searchParams].filter(([field]) => field !== WORKSPACE_PARAMETER);
  const body = endpoint.hasJsonBody ? parseOrRefuse(z.record(z.string(), z.unknown()), await readJson(request)) : {};
  const addressed = [...query, ...Object.entries(parameters)].map(([field, text = '']) => [
    field,
    fromAddress(endpoint, field, text),
  ]);
  return parseOrRefuse(endpoint.strictInput, { ...body, ...Object.fromEntries(addressed) });
}

function responseFor({ gives, sends }: Endpoint, result: unknown): Response {
  if (!sends)
    return result === undefined
      ? new Response(null, { status: 204 })
      : Response.json(gives ? { [gives]: result } : result);
  const { name, body } = result as Download;
  return new Response(createReadableStreamFromReadable(body), {
    headers: {
      'Content-Type': sends,
      'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
    },
  });
}

export async function answerRest(scope: Scope, request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  for (const { endpoint, pattern } of ROUTES) {
    const match = endpoint.method === request.method && matchPath(pattern, pathname);
    if (match)
      return responseFor(endpoint, await endpoint.run(scope, await inputOf(endpoint, request, match.params), request));
  }
  const others = ROUTES.filter(({ pattern }) => matchPath(pattern, pathname));
  if (others.length === 0) throw new Refusal(`There is no such path. ${API_ROOT}/openapi.json lists them.`, 'missing');
  const Allow = distinct(others.map(({ endpoint }) => endpoint.method)).join(', ');
  return Response.json({ kind: 'invalid', message: `This path takes ${Allow}.` }, { status: 405, headers: { Allow } });
}
