import { randomUUID, randomUUIDv7 } from 'node:crypto';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { TABLE_KINDS } from '~/engine/model/version';
import { Bucket } from '~/engine/run/bucket';
import { Store, tableKey } from '~/engine/run/store';
import { sql } from '~/engine/sql/sql';
import { given } from '~/engine/sql/step';
import { Trino } from '~/engine/trino/client';
import { Exchange } from '~/engine/trino/exchange';
import { loadingWith } from '~/engine/trino/load';

export const askTrino = async (statement, url = inject('trinoUrl')) => (await new Trino(url).run(statement)).rows;

/** Each table's columns with their types, and its rows with their provenance. */
const contentsOf = (engine, manifest) =>
  engine.read(async (session) => {
    const tables = [
      ...[...TABLE_KINDS, 'vault'].flatMap((kind) => manifest[kind].map(({ name, tableId }) => [name, tableId])),
      ['rejects', manifest.rejectsTableId],
      ['left out', manifest.leftOutTableId],
    ];
    const contents = [];
    for (const [name, id] of tables) {
      const rows = sql`(SELECT * EXCLUDE (file_row_number) FROM ${given(id)})`;
      contents.push({
        name,
        columns: await session.rows(sql`SELECT column_name, column_type FROM (DESCRIBE ${rows})`),
        rows: await session.rows(sql`SELECT CAST(to_json(t) AS VARCHAR) AS json FROM ${rows} t ORDER BY 1`),
      });
    }
    return contents;
  });

/** Gives a check that loads a project again on Trino, into a store that has only its files, and expects the same. */
export async function comparingWith(engine, root) {
  const bucket = `s3://tests/${randomUUID()}`;
  const store = new Store({ root, durable: false, bucket });
  return async (project, options, expected) => {
    const sources = [...project.sources, ...(project.frozen ?? []).map(({ source }) => source)];
    for (const { table } of sources.flatMap(({ files }) => files)) {
      const path = store.scratchPath();
      await copyFile(join(engine.store.options.root, tableKey(table.id)), path);
      await store.keep(path, tableKey(table.id));
    }
    const exchange = { trinoUrl: inject('trinoUrl'), bucket, run: randomUUIDv7() };
    const manifest = await engine
      .over(store)
      .write((session) => loadingWith(exchange)(session, project, options))
      .finally(() => new Exchange(exchange).clear());
    expect(await contentsOf(engine.over(store), manifest)).toEqual(await contentsOf(engine, expected));
    expect({ ...manifest, storedIds: [] }).toEqual({ ...expected, storedIds: [] });
    expect(await new Bucket(bucket).list('exchange/')).toEqual([]);
  };
}
