import { readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sideBySide } from '~/engine/model/side-by-side';
import { Connections } from '~/engine/run/connections';
import { tableKey } from '~/engine/run/store';
import { sql } from '~/engine/sql/sql';
import { stored, table } from '~/engine/sql/step';
import { testEngine } from '../../support/engine';

const { engine } = await testEngine();

test('work side by side ends as it would one by one, within its limit, and leaves nothing running', async () => {
  const item = fc.record({ ticks: fc.integer({ min: 1, max: 6 }), fails: fc.nat(7).map((roll) => roll === 0) });
  await fc.assert(
    fc.asyncProperty(fc.array(item, { maxLength: 12 }), fc.integer({ min: 1, max: 5 }), async (items, most) => {
      let [running, peak] = [0, 0];
      const outcome = await sideBySide(items, most, async ({ ticks, fails }, index) => {
        running += 1;
        peak = Math.max(peak, running);
        for (let tick = 0; tick < ticks; tick += 1) await setImmediate();
        running -= 1;
        if (fails) throw new Error(`item ${index}`);
        return index;
      }).catch((error) => error.message);
      const firstFailure = items.findIndex(({ fails }) => fails);
      expect(outcome).toEqual(firstFailure < 0 ? [...items.keys()] : `item ${firstFailure}`);
      expect(running).toBe(0);
      if (firstFailure < 0) expect(peak).toBe(Math.min(most, items.length));
      else expect(peak).toBeLessThanOrEqual(most);
    }),
  );
});

test('a step that many need at once is made once, and its session takes it along', async () => {
  const drawn = table(sql`SELECT random() AS drawn`);
  const readers = [1, 2, 3, 4, 5, 6].map((n) => stored(sql`SELECT drawn, ${n} AS n FROM ${drawn}`));
  const values = await engine.write((session) =>
    session.each(readers, (reader) => session.value(sql`SELECT drawn FROM ${reader}`)),
  );
  expect(new Set(values).size).toBe(1);
  await expect(engine.write((session) => session.run(sql`SELECT error('no') FROM ${drawn}`))).rejects.toThrow('no');
  expect(await engine.read((session) => session.value(sql`SELECT count(*) FROM duckdb_tables()`))).toBe(0);
});

test('a table that is written again keeps its bytes, since a query may be reading them', async () => {
  const path = join(engine.store.options.root, tableKey('again'));
  const write = (compresses) =>
    engine.write((session) => session.writeTable('again', sql`FROM range(1000)`, { compresses }));
  await write(true);
  const first = readFileSync(path);
  utimesSync(path, 0, 0);
  await write(false);
  expect(readFileSync(path)).toEqual(first);
  expect(statSync(path).mtimeMs).toBeGreaterThan(0);
});

test('work that fits in memory only alone is done again alone, and work that never fits fails', async () => {
  const instance = await DuckDBInstance.create(':memory:', { memory_limit: '100MB', temp_directory: '' });
  const connections = await Connections.open(instance, 3);
  const holding =
    (rows, meanwhile = () => {}) =>
    async (connection) => {
      await connection.run(`CREATE TABLE held_${rows} AS FROM range(${rows})`);
      await meanwhile();
      await connection.run(`DROP TABLE held_${rows}`);
      return rows;
    };
  const [isHeld, hasTried] = [Promise.withResolvers(), Promise.withResolvers()];
  let attempts = 0;
  const done = await Promise.all([
    connections.use(
      holding(7_000_000, () => {
        isHeld.resolve();
        return hasTried.promise;
      }),
    ),
    connections.use(async (connection) => {
      attempts += 1;
      await isHeld.promise;
      return holding(7_000_001)(connection).finally(hasTried.resolve);
    }),
  ]);
  expect([...done, attempts]).toEqual([7_000_000, 7_000_001, 2]);
  await expect(connections.use(holding(70_000_000))).rejects.toThrow('Out of Memory');
  await connections.close();
  instance.closeSync();
});
