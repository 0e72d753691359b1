// How long automap takes for a wide file against a large ontology.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openScratchEngine, stageLocalFile } from '../cli/scratch-engine';
import { studyTable } from '../engine/intake/profile';
import type { Ontology, Property } from '../engine/model/ontology';
import { formatCount } from '../engine/model/wording';
import { suggest } from '../engine/suggest/suggest';
import { RELATED } from '../engine/suggest/vocabulary';
import { costOfProcess, median, secondsFor, WORK_FOLDER } from './measure';

const ROUNDS = 5;
const ROWS = 1_000;
/** Everyday words, so that most properties have something in common with most headers. */
const WORDS = RELATED.flat();

const wordsAt = (seed: number, count: number): string[] =>
  Array.from(
    { length: count },
    (_, index) =>
      WORDS[((seed + 1) * (index * 37 + 11) + Math.floor(seed / WORDS.length) * index) % WORDS.length] as string,
  );

function propertyAt(index: number): Property {
  const type = (['text', 'number', 'enum', 'date'] as const)[Math.floor(index / 10) % 4] ?? 'text';
  return {
    name: wordsAt(index, 3).join('_'),
    type,
    description: wordsAt(index + 7, 14).join(' '),
    ...(type === 'enum' && { values: [...new Set(wordsAt(index + 3, 12))] }),
  };
}

const cellOf = ({ type, values = [] }: Property, row: number): string =>
  type === 'number'
    ? `${row * 1.5}`
    : type === 'date'
      ? `2024-03-${10 + (row % 19)}`
      : (values[row % values.length] ?? wordsAt(row, 2).join(' '));

async function timeSize(columnCount: number): Promise<void> {
  const properties = Array.from({ length: columnCount * 10 }, (_, index) => propertyAt(index)).slice(0, 2_000);
  const ontology: Ontology = { entities: [{ name: 'Thing', properties }], relationships: [], events: [] };
  const step = properties.length / columnCount;
  const wanted = properties.filter((_, index) => index % step === 0);
  const headers = wanted.map(({ name }) => name.split('_').reverse().join(' '));
  const rows = Array.from({ length: ROWS }, (_, row) => wanted.map((property) => cellOf(property, row)));
  const [file, ontologyFile] = [join(WORK_FOLDER, 'wide.csv'), join(WORK_FOLDER, 'wide.json')];
  writeFileSync(file, [headers, ...rows].map((cells) => cells.join()).join('\n'));
  writeFileSync(ontologyFile, JSON.stringify(ontology));

  const engine = await openScratchEngine();
  const staged = await stageLocalFile(engine, file);
  const [matching, command]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    matching.push(
      await secondsFor(async () => {
        const { suggestions } = await suggest({ name: 'wide', ...(await studyTable(engine, staged)) }, ontology);
        assert(
          suggestions.filter(({ target }, index) => target?.property === wanted[index]?.name).length >
            columnCount * 0.7,
        );
      }),
    );
    command.push((await costOfProcess(['bin/mapwright.js', 'automap', file, '--ontology', ontologyFile])).seconds);
  }
  engine.close();
  console.log(
    `  ${formatCount(columnCount)} columns, ${formatCount(properties.length)} properties: ${median(matching).toFixed(2)} s to profile and match, ${median(command).toFixed(2)} s for the whole command`,
  );
}

export async function timeAutomap(): Promise<void> {
  console.log('\nAutomap');
  for (const columnCount of [100, 1_000]) await timeSize(columnCount);
}
