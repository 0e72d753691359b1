// Every page, operation and tool, as the route table, the OpenAPI document and the MCP server list them.

import { Ajv2020 } from 'ajv/dist/2020';
import { expect, test } from 'vitest';
import { Client, dataAddress, decodeData } from '~/bench/server';
import { ALL_GRANTS } from '~/engine/model/grants';
import { PEOPLE } from '../support/documents';
import { assistantAt } from '../support/mcp';
import { ADMINISTRATOR, apiAt, bearer, colleagueOf, NONE, testServer, tokenOf } from '../support/team';
import { fillWorkspace, SECRET } from './access-scene';

const { server, admin } = await testServer();
const { origin } = server;
const owner = await colleagueOf(admin, 'Owner');
const { ids, inputOf } = await fillWorkspace(owner);
const giveOwner = (role) => admin.command('setRole', { id: owner.userId, ...role });

const founder = await colleagueOf(admin, 'Founder');
await founder.command('createWorkspace', { name: 'Elsewhere' });
await founder.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
const stranger = await colleagueOf(founder, 'Stranger');

const document = (await apiAt(origin)('GET', '/openapi.json')).body;
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
);
const { routes } = await import(`${process.cwd()}/build/web/server/index.js`);

/** Sends an operation as the document says to. */
function call(headers, operation, input = inputOf(operation)) {
  const [body, query] = [{ ...input }, new URLSearchParams()];
  let { path } = operation;
  for (const { name, in: place, schema } of operation.parameters.filter((parameter) => parameter.name in input)) {
    const text = schema ? String(input[name]) : JSON.stringify(input[name]);
    if (place === 'path') path = path.replace(`{${name}}`, text);
    else query.set(name, text);
    delete body[name];
  }
  const content = operation.requestBody?.content;
  return apiAt(origin, headers)(
    operation.method,
    `${path}?${query}`,
    content && (content['application/json'] ? body : 'id\nC'),
  );
}

const asCommand = (client, operation, headers = {}) =>
  client.fetch(`/commands/${operation.operationId}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(inputOf(operation)),
  });
const isCommand = ({ requestBody, responses }) =>
  [requestBody, responses[200]].every((part) => !part || part.content['application/json']);

/** A route answers as a document, with the data of its whole page, and with its own data, which skips its parents. */
const addressesOf = (path, id) => [path, dataAddress(path), dataAddress(path, id)];

/** The statuses of a page's addresses, none of which may show the secret. */
async function statusesOf(client, { id, path = '' }, headers = {}) {
  const filled = path.replace(/([\w-]+)\/:id/, (_, kind) => `${kind}/${ids[kind]}`);
  const query = new URLSearchParams({ entity: 'Person', key: 'A', file: ids.files });
  const statuses = new Set();
  for (const address of addressesOf(`/${filled}?${query}`, id)) {
    const response = await client.fetch(address, { headers });
    expect(await response.text(), address).not.toContain(SECRET);
    statuses.add(response.status);
  }
  return [...statuses];
}

/** Where a response sends the browser, or else its status. An answer with data holds its redirect in its body. */
async function outcomeOf(response) {
  const data = response.status === 202 && (await decodeData(response));
  const [key] = data ? Object.getOwnPropertySymbols(data) : [];
  const target = data ? (key ? data[key] : data).redirect : response.headers.get('location');
  return target?.split('?')[0] ?? response.status;
}

const pages = Object.values(routes).filter(({ id }) => id.startsWith('routes/_console'));

/** Everything but one need. */
function lacking(need) {
  const lowered = need
    .split('|')
    .map((one) => one.split(':'))
    .filter(([, level]) => level)
    .map(([grant, level]) => [grant, level === 'write' ? 'read' : 'none']);
  return { isAdmin: false, grants: { ...ALL_GRANTS, ...Object.fromEntries(lowered) } };
}

/** All that an administrator can read of the workspace. */
const everything = async () =>
  (
    await Promise.all(
      operations
        .filter((one) => one.method === 'GET' && isCommand(one))
        .map((one) => call({ cookie: owner.cookie }, one)),
    )
  ).map(({ body }) => body);

test('a visitor is refused by every route and operation', async () => {
  const visitor = new Client(origin);
  const isPublic = ({ id }) => /^routes\/(?:api\.v1\.openapi.*|sign-in|sign-out)$|^root$/.test(id);
  for (const { id, path = '', module } of Object.values(routes).filter((route) => !isPublic(route)))
    for (const init of [
      module.loader && {},
      module.action && { method: 'POST', body: 'password=long+enough+password&name=A&email=a@example.com' },
    ].filter(Boolean))
      for (const address of addressesOf(`/${path.replace(/:\w+|\*/, 'x')}`, id))
        expect(await outcomeOf(await visitor.fetch(address, init)), address).toBeOneOf(['/sign-in', 401, 403, 404]);
  expect(operations.length).toBeGreaterThan(100);
  for (const operation of operations)
    for (const headers of [{}, bearer('mw_unknown')])
      expect(await call(headers, operation), operation.operationId).toMatchObject({
        status: 401,
        body: { kind: 'signed_out' },
      });
  expect((await visitor.fetch('/metrics')).status).toBe(401);
});

test('each operation refuses a member, and a token, that has everything but one of its needs', async () => {
  for (const need of new Set(operations.flatMap((operation) => operation['x-needs']))) {
    await giveOwner(ADMINISTRATOR);
    const token = await tokenOf(owner, need === 'person' ? {} : lacking(need));
    const needing = operations.filter((operation) => operation['x-needs'].includes(need));
    // A token cannot even find the person's cards.
    for (const operation of needing)
      expect((await call(bearer(token), operation)).status, `${operation.operationId} ${need}`).toBe(
        operation.path.startsWith('/cards') ? 404 : 403,
      );
    if (need === 'person') continue;
    await giveOwner(lacking(need));
    for (const operation of needing) {
      expect(await call({ cookie: owner.cookie }, operation), `${operation.operationId} ${need}`).toMatchObject({
        status: 403,
        body: { kind: 'forbidden' },
      });
      expect((await asCommand(owner, operation)).status, operation.operationId).toBe(isCommand(operation) ? 403 : 404);
    }
  }
});

test('a member with no grant gets nothing from any page or operation', async () => {
  const member = await colleagueOf(admin, 'Member', { isAdmin: false, grants: NONE });
  const open = [];
  for (const route of pages)
    if ((await statusesOf(member, route)).some((status) => status !== 403)) open.push(route.id);
  expect(open.sort()).toEqual(['routes/_console', 'routes/_console._index', 'routes/_console.account']);
  for (const operation of operations)
    expect(String((await call({ cookie: member.cookie }, operation)).bytes), operation.operationId).not.toContain(
      SECRET,
    );
  expect(
    (await member.fetch('/chat', { method: 'POST', body: JSON.stringify(inputOf({ operationId: 'ask', path: '' })) }))
      .status,
  ).toBe(403);
});

test('an administrator of another workspace can neither see nor change this one', async () => {
  await giveOwner(ADMINISTRATOR);
  const before = await everything();
  expect(JSON.stringify(before)).toContain(SECRET);
  // Data is encoded, so this shows that a leak would be seen.
  expect(await (await owner.fetch(dataAddress('/mappings'))).text()).toContain(SECRET);
  const [naming, token] = [{ 'Mapwright-Workspace': ids.workspaces }, await tokenOf(stranger)];
  for (const route of pages) {
    expect(await statusesOf(stranger, route, naming), route.id).toEqual([403]);
    const statuses = await statusesOf(stranger, route);
    if (route.path?.includes(':id')) expect(statuses, route.id).toEqual([404]);
  }
  expect(
    (await stranger.fetch('/chat', { method: 'POST', body: JSON.stringify(inputOf({ operationId: 'ask', path: '' })) }))
      .status,
  ).toBe(404);
  for (const operation of operations.filter(({ operationId }) => operationId !== 'createWorkspace')) {
    const { operationId } = operation;
    expect((await call({ cookie: stranger.cookie, ...naming }, operation)).status, operationId).toBe(403);
    expect((await asCommand(stranger, operation, naming)).status, operationId).toBe(403);
    const pointsHere = Object.values(ids).some((id) => JSON.stringify(inputOf(operation)).includes(id));
    for (const headers of [{ cookie: stranger.cookie }, { ...bearer(token), ...naming }]) {
      const { status, bytes, body } = await call(headers, operation);
      expect(String(bytes), operationId).not.toContain(SECRET);
      expect(status, operationId).toBeLessThan(500);
      if (pointsHere) expect(body[0]?.isDone === false ? 404 : status, operationId).toBeOneOf([403, 404]);
    }
  }
  expect(await everything()).toEqual(before);
});

test('each tool refuses a visitor and a token without its grant, and shows nothing of another workspace', async () => {
  const assistantOf = async (client, grants = ALL_GRANTS) =>
    assistantAt(origin, bearer(await tokenOf(client, { kind: 'assistant', isAdmin: false, grants })));
  const [able, unable, foreign] = [await assistantOf(owner), await assistantOf(owner), await assistantOf(stranger)];
  const tools = await able.tools();
  expect(tools.length).toBeGreaterThan(25);
  expect(JSON.stringify(await able.call('list_mappings'))).toContain(SECRET);
  const refusedBy = async (assistant, { name }) => /^You need/.test((await assistant.call(name)).summary);
  for (const grants of [
    { ...NONE, ontology: 'read' },
    { ontology: 'read', sources: 'read', data: 'read' },
  ]) {
    const limited = await assistantOf(owner, grants);
    const offered = await limited.tools();
    expect(offered.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    for (const tool of tools)
      expect(await refusedBy(limited, tool), tool.name).toBe(!offered.some(({ name }) => name === tool.name));
  }
  await giveOwner({ isAdmin: false, grants: NONE });
  for (const tool of tools) {
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: tool.name, arguments: {} } };
    for (const client of [new Client(origin), admin])
      expect((await client.fetch('/mcp', { method: 'POST', body: JSON.stringify(request) })).status).toBe(401);
    expect(await refusedBy(unable, tool), tool.name).toBe(true);
    const fields = Object.entries(tool.inputSchema.properties ?? {}).filter(
      ([name]) => /mapping|source/.test(name) || tool.inputSchema.required?.includes(name),
    );
    const input = Object.fromEntries(
      fields.map(([name, { type, enum: choices }]) => [name, choices?.[0] ?? (type === 'array' ? ['hr'] : 'hr')]),
    );
    const result = await foreign.call(tool.name, input);
    expect(
      [JSON.stringify(result).includes(SECRET), result.cards?.filter(({ kind }) => kind === 'page-action') ?? []],
      tool.name,
    ).toEqual([false, []]);
  }
});

test('with just its needs each operation is let through, and answers as the document says', async () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(
    { components: document.components },
    'api',
  );
  const fits = (schema, body) =>
    ajv.validate(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')), body) || ajv.errorsText();
  const order = ['GET', 'POST', 'PUT', 'DELETE'];
  // These are for an administrator here, or would move the caller.
  const rest = operations.filter(({ operationId }) => !['makeCurrent', 'createWorkspace'].includes(operationId));
  for (const operation of rest.sort((a, b) => order.indexOf(a.method) - order.indexOf(b.method))) {
    const { operationId, responses, method, 'x-needs': needs } = operation;
    const grants = Object.fromEntries(
      needs.filter((need) => need.includes(':')).map((need) => need.split('|')[0].split(':')),
    );
    await giveOwner({ isAdmin: needs.includes('admin'), grants: { ...NONE, ...grants } });
    const { status, body } = await call({ cookie: owner.cookie }, operation);
    expect(status, `${operationId} ${body.message}`).toBeOneOf(method === 'GET' ? [200] : [200, 204, 400, 404, 409]);
    const described = status < 300 ? responses[status] : document.components.responses.Refusal;
    const schema = described.content?.['application/json']?.schema;
    if (schema) expect(fits(schema, body), operationId).toBe(true);
  }
  expect(server.log()).not.toContain('"level":"error"');
});
