// How fast the same employees are taken in from each kind of file, and from an API.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { openAsBlob, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { inChunks } from '../engine/model/collections';
import { formatCount } from '../engine/model/wording';
import type { ConnectionView } from '../services/sources/connections';
import { writeEmployeeProject } from './employee-project';
import { medianSeconds, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';
import { type Cell, workbook } from './workbook';

const ROUNDS = 3;
const PAGE = 1_000;

async function writeFormats(csv: string): Promise<Record<string, string>> {
  const at = (extension: string): string => join(WORK_FOLDER, `employees.${extension}`);
  const files = { CSV: csv, gzip: at('csv.gz'), 'JSON Lines': at('jsonl'), Parquet: at('parquet'), Excel: at('xlsx') };
  const database = await (await DuckDBInstance.create()).connect();
  await database.run('CREATE TABLE employees AS FROM read_csv($csv)', { csv });
  for (const path of [files.gzip, files['JSON Lines'], files.Parquet])
    await database.run(`COPY employees TO '${path.replaceAll("'", "''")}'`);
  const cells = await database.runAndReadAll('FROM read_csv($csv, header = false, all_varchar = true)', { csv });
  writeFileSync(files.Excel, workbook({ Employees: cells.getRowsJson() as Cell[][] }));
  return files;
}

async function pullSeconds(client: Client, jsonLines: string, rows: number): Promise<number> {
  const pages = inChunks(readFileSync(jsonLines, 'utf8').trim().split('\n'), PAGE);
  const api = createServer((request, response) => {
    const page = Number(request.url?.slice(1));
    response.end(`{"next":${page + 1 < pages.length ? `"/${page + 1}"` : null},"results":[${pages[page]?.join()}]}`);
  });
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const connection = { kind: 'api', url: `http://127.0.0.1:${(api.address() as AddressInfo).port}/0` };
  const seconds = await medianSeconds(ROUNDS, async () => {
    const id = await client.command<string>('saveConnection', { name: `api ${performance.now()}`, connection });
    let pull: ConnectionView['lastPull'];
    while (!pull || ['queued', 'running'].includes(pull.state)) {
      await setTimeout(100);
      pull = (await client.data<{ connection: ConnectionView }>(`/sources/${id}`, 'sources.$id')).connection.lastPull;
    }
    assert.equal(pull.outcome?.records, rows);
  });
  api.close();
  return seconds;
}

export async function timeFormats(rows: number): Promise<void> {
  const files = await writeFormats(await writeEmployeeProject(join(WORK_FOLDER, 'formats'), rows));
  const report = (name: string, seconds: number): void =>
    console.log(`  ${name}: ${seconds.toFixed(2)} s, ${formatCount(Math.round(rows / seconds))} records a second`);
  console.log(`\nTaking in ${formatCount(rows)} employees`);
  const server = await startServer();
  const client = await Client.signedInAt(server.setupLink ?? '');
  for (const [name, path] of Object.entries(files))
    report(name, await medianSeconds(ROUNDS, async () => client.upload(name, await openAsBlob(path))));
  report(`An API, ${formatCount(PAGE)} a page`, await pullSeconds(client, files['JSON Lines'] ?? '', rows));
  await server.stop();
}
