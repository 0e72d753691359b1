import { expect, test } from 'vitest';
import { TOOLS } from '~/copilot/tools';
import { csv, PEOPLE } from '../support/documents';
import { assistantAt } from '../support/mcp';
import { apiAt, bearer, testServer, tokenOf } from '../support/team';

const { server, admin } = await testServer();
const token = await tokenOf(admin, { name: 'Desk assistant', kind: 'assistant', isAdmin: false });
await admin.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
const STAFF = csv('ID,Name,Job', ...['Ana', 'Bo', 'Cy', 'Unsampled'].map((name, index) => `P${index},${name},note`));

async function cardsBehind({ summary }) {
  await admin.command('switchConversation', {
    id: new URL(/http\S+$/.exec(summary)[0]).searchParams.get('conversation'),
  });
  return (await admin.command('conversation')).messages.flatMap(({ cards }) => cards);
}

test('an assistant maps a file in two calls, and nothing is saved until a person does it', async () => {
  const assistant = await assistantAt(server.origin, bearer(token));
  expect((await assistant.tools()).map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(TOOLS)));
  const mine = await admin.command('conversation');
  await assistant.call('attach_file', { name: 'staff.csv', text: STAFF });
  const results = [
    await assistant.call('describe_file'),
    await assistant.call('map_file'),
    await assistant.call('unmap_column', { column: 'Job' }),
  ];
  expect(results.map(({ isError }) => isError)).toEqual([false, false, false]);
  expect(JSON.stringify(results)).not.toContain('Unsampled');
  expect([
    (await admin.command('listMappings')).total,
    (await admin.command('listSources')).total,
    (await admin.command('conversation')).id,
  ]).toEqual([0, 0, mine.id]);
  expect((await admin.command('home')).attention).toMatchObject([
    { text: expect.stringMatching(/from “Desk assistant” waits? for you/) },
  ]);

  const cards = await cardsBehind(results[2]);
  expect(cards.map(({ state }) => state)).toEqual(['outdated', 'open']);
  const {
    id,
    card: { mapping, attachment, title },
  } = cards.at(-1);
  expect(Object.keys(mapping.nodes[0].properties).sort()).toEqual(['id', 'name']);
  await admin.command('setCardState', { id, state: 'applied' });
  await admin.command('saveMapping', { mapping, attachment, cardIds: [id] });
  expect((await admin.command('listAudit', { action: 'mapping.save' })).rows).toMatchObject([
    { author: 'Admin', cards: [{ id, title, assistant: 'Desk assistant' }] },
  ]);
});

test('it works on a stored file, and its request to delete waits for a person’s confirmation', async () => {
  const assistant = await assistantAt(server.origin, bearer(token));
  expect((await assistant.call('list_sources')).summary).toBe('“staff”');
  expect((await assistant.call('describe_file', { stored_source: 'staff' })).isError).toBe(false);
  expect(await assistant.call('map_column', {})).toMatchObject({
    isError: true,
    summary: expect.stringContaining('column'),
  });
  const { id } = (await cardsBehind(await assistant.call('propose_action', { action: 'delete', mapping: 'staff' }))).at(
    -1,
  );
  expect((await apiAt(server.origin, bearer(token))('POST', `/cards/${id}/confirm`)).status).toBe(403);
  expect((await admin.command('listMappings')).total).toBe(1);
  await admin.command('confirmAction', { id });
  expect((await admin.command('listMappings')).total).toBe(0);
});

test('a token that could save is not taken', async () => {
  await expect(assistantAt(server.origin, bearer(await tokenOf(admin)))).rejects.toThrow('only an assistant’s token');
});
