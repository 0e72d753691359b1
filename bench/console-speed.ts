// How long the console's own work takes, over HTTP.
import assert from 'node:assert/strict';
import { applyOntologyEdits } from '../engine/model/ontology-edit';
import type { Conversation } from '../services/copilot/conversations';
import type { SavedOntology } from '../services/ontology/read-ontology';
import type { ImpactPreview } from '../services/ontology/save-ontology';
import { mapping, ontology } from './employee-project';
import { median, medianSeconds, secondsFor } from './measure';
import { Client, startServer } from './server';

type Timings = Record<string, number>;

async function onFreshServer(work: (client: Client) => Promise<Timings>): Promise<Timings> {
  const server = await startServer();
  try {
    return await work(await Client.signedInAt(server.setupLink as string));
  } finally {
    await server.stop();
  }
}

/** An id, then numbers, dates, words and flags in turn. */
function wideFile(columns: number, rows: number): Blob {
  const cell = (row: number, column: number): string =>
    [
      `${((row * 7919 + column) % 100_000) / 100}`,
      `20${10 + (row % 15)}-0${1 + (column % 9)}-${10 + (row % 19)}`,
      `word ${(row * column) % 5000}`,
      (row + column) % 3 ? 'yes' : 'no',
    ][column % 4] as string;
  const positions = Array.from({ length: columns - 1 }, (_, index) => index + 1);
  const lines = Array.from(
    { length: rows },
    (_, row) => `A${row},${positions.map((column) => cell(row, column)).join(',')}\n`,
  );
  return new Blob([`Asset ID,${positions.map((column) => `Measure ${column}`).join(',')}\n`, lines.join('')]);
}

async function cards(client: Client): Promise<Timings> {
  const { id } = await client.upload('assets.csv', wideFile(100, 100_000));
  const { id: conversationId } = await client.command<Conversation>('conversation');
  const lastCard = async (): Promise<Conversation['messages'][number]['cards'][number] | undefined> =>
    (await client.command<Conversation>('conversation')).messages.at(-1)?.cards[0];
  const ask = async (text: string, kind: string): Promise<number> => {
    const body = JSON.stringify({ conversationId, state: { page: 'home' }, message: { text, attachments: [{ id }] } });
    const seconds = await medianSeconds(5, () => client.post('/chat', body));
    assert.equal((await lastCard())?.card.kind, kind);
    return seconds;
  };
  const columnsCard = await ask('Add the columns', 'mapping');
  const ontologyCard = await ask('Map this file', 'ontology');
  const drafted = (await lastCard())?.card;
  await client.command('saveOntology', { ontology: drafted?.kind === 'ontology' && drafted.ontology, baseRevision: 0 });
  const mappingCard = await ask('Map this file', 'mapping');
  const mapped = (await lastCard())?.card;
  assert.equal(mapped?.kind === 'mapping' && mapped.evidence?.totalRows, 100_000);
  return {
    '100 columns × 100,000 rows: columns card': columnsCard,
    '100 columns × 100,000 rows: ontology card': ontologyCard,
    '100 columns × 100,000 rows: mapping card, with its dry run': mappingCard,
  };
}

async function manyMappings(client: Client): Promise<Timings> {
  let saved = await client.command<SavedOntology>('saveOntology', { ontology, baseRevision: 0 });
  let count = 0;
  const growTo = async (total: number): Promise<void> => {
    for (; count < total; count += 1)
      await client.command('saveMapping', {
        mapping: { ...mapping, name: `Mapping ${count}`, source: `Source ${count % 100}` },
      });
  };
  const listPage = (): Promise<number> =>
    medianSeconds(41, async () => assert.match(await (await client.fetch('/mappings')).text(), /Mapping 0/));
  /** The preview, and the Save that confirms it. */
  const rename = async (property: string, name: string): Promise<void> => {
    const input = {
      ontology: applyOntologyEdits(saved.ontology, [{ op: 'rename', owner: 'Employee', property, name }]),
      baseRevision: saved.revision,
    };
    const { preview } = await client.command<{ preview: ImpactPreview }>('saveOntology', input);
    assert.equal(preview.impacts.length, count);
    saved = await client.command('saveOntology', { ...input, acceptedImpact: preview.digest });
  };

  await growTo(100);
  await listPage();
  const small = await listPage();
  await growTo(1_000);
  const saves = [];
  for (const [from, to] of [
    ['city', 'town'],
    ['town', 'place'],
    ['place', 'city'],
  ] as const)
    saves.push(await secondsFor(() => rename(from, to)));
  await growTo(10_000);
  return {
    'Ontology preview and Save that rewrite 1,000 mappings': median(saves),
    'Mapping list page, 100 mappings': small,
    'Mapping list page, 10,000 mappings': await listPage(),
  };
}

export async function timeConsole(): Promise<void> {
  const timings = { ...(await onFreshServer(cards)), ...(await onFreshServer(manyMappings)) };
  console.log('\nThe console, over HTTP (medians)');
  console.table(
    Object.fromEntries(Object.entries(timings).map(([job, seconds]) => [job, { seconds: Number(seconds.toFixed(3)) }])),
  );
}
