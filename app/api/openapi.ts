// Requests are described by the Zod schemas that check them, and responses by the types that the services return.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { JSONSchema } from 'zod/v4/core';
import type { Grant } from '~/engine/model/grants';
import { GRANT_NAMES } from '~/engine/model/grants';
import { listed } from '~/engine/model/wording';
import { description, version } from '~/package.json';
import { STATUS } from '../server/handlers.server';
import type { Need } from './operation';
import { SECTIONS } from './operations';
import type { Endpoint } from './rest';
import { API_ROOT, ENDPOINTS } from './rest';

interface ResultSchemas {
  properties: Record<string, object | undefined>;
  definitions: Record<string, object>;
}

const asJson = (schema: unknown): object => ({ 'application/json': { schema } });
const asFile = (type: string): object => ({ [type]: { schema: { type: 'string', contentMediaType: type } } });

const NEED_WORDS: Record<string, string> = { admin: 'an administrator', person: 'a signed-in person, not a token' };
const describeNeed = (need: Need): string =>
  NEED_WORDS[need] ??
  need
    .split('|')
    .map((one) => one.replace(/(\w+):(\w+)/, (_, grant: Grant, level) => `${level} access to ${GRANT_NAMES[grant]}`))
    .join(' or ');

function requestOf({ schema, placeOf, takes }: Endpoint): object {
  const { properties = {}, required = [] } = schema();
  const fields = Object.entries(properties as Record<string, JSONSchema.BaseSchema>);
  const inBody = fields.filter(([field]) => placeOf(field) === 'body');
  const needed = required.filter((field) => placeOf(field) === 'body');
  const body = {
    type: 'object',
    properties: Object.fromEntries(inBody),
    required: needed,
    additionalProperties: false,
  };
  return {
    parameters: fields
      .filter(([field]) => placeOf(field) !== 'body')
      .map(([name, field]) => ({
        name,
        in: placeOf(name),
        required: required.includes(name),
        description: field.description,
        ...(['string', 'integer', 'boolean'].includes(`${field.type}`)
          ? { schema: field }
          : { content: asJson(field) }),
      })),
    requestBody: takes
      ? { required: true, content: asFile(takes) }
      : inBody.length
        ? { required: needed.length > 0, content: asJson(body) }
        : undefined,
  };
}

function successOf({ name, gives, sends }: Endpoint, results: ResultSchemas): object {
  const result = results.properties[name];
  if (sends) return { 200: { description: 'The file', content: asFile(sends) } };
  if (!result) return { 204: { description: 'Done' } };
  return {
    200: {
      description: 'Done',
      content: asJson(gives ? { type: 'object', properties: { [gives]: result }, required: [gives] } : result),
    },
  };
}

export async function openApiDocument(packageRoot: string): Promise<object> {
  const results: ResultSchemas = JSON.parse(
    (await readFile(join(packageRoot, 'build', 'results.json'), 'utf8')).replaceAll(
      '#/definitions/',
      '#/components/schemas/',
    ),
  );
  const describe = (endpoint: Endpoint): [string, object] => {
    const { name, method, summary, needs } = endpoint;
    return [
      method.toLowerCase(),
      {
        operationId: name,
        summary,
        description: `It needs ${listed(needs.map(describeNeed)) || 'no grant'}.`,
        'x-needs': needs,
        tags: Object.entries(SECTIONS).flatMap(([tag, section]) => (name in section ? tag : [])),
        security: needs.includes('person') ? [{ session: [] }] : undefined,
        ...requestOf(endpoint),
        responses: { ...successOf(endpoint, results), default: { $ref: '#/components/responses/Refusal' } },
      },
    ];
  };
  const kinds = Object.entries(STATUS).map(([kind, status]) => `${kind} ${status}`);
  return {
    openapi: '3.1.0',
    info: { title: 'Mapwright', description, version },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }, { session: [] }],
    paths: Object.fromEntries(
      [...Map.groupBy(ENDPOINTS, ({ path }) => path)].map(([path, endpoints]) => [
        path,
        Object.fromEntries(endpoints.map(describe)),
      ]),
    ),
    components: {
      schemas: results.definitions,
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'mapwright.session_token' },
      },
      responses: {
        Refusal: {
          description: `The kind decides the status: ${kinds.join(', ')}, fault 500.`,
          content: asJson({
            type: 'object',
            properties: { kind: { enum: [...Object.keys(STATUS), 'fault'] }, message: { type: 'string' } },
            required: ['kind', 'message'],
          }),
        },
      },
    },
  };
}
