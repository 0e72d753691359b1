import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createClient } from '@libsql/client';
import type { ClientBase } from 'pg';

export class NewerDatabase extends Error {}

interface Connection {
  run(script: string): Promise<unknown>;
  names(query: string): Promise<string[]>;
}

/** Applies the migrations that the database lacks, in name order, each in one transaction. */
async function applyLacking({ run, names }: Connection, folder: string): Promise<void> {
  await run('CREATE TABLE IF NOT EXISTS "_migrations" (name TEXT PRIMARY KEY)');
  const applied = await names('SELECT name FROM "_migrations"');
  const known = (await readdir(folder)).filter((name) => name.endsWith('.sql')).sort();
  if (applied.some((name) => !known.includes(name))) throw new NewerDatabase();
  for (const name of known.filter((migration) => !applied.includes(migration)))
    await run(
      `BEGIN; ${await readFile(join(folder, name), 'utf8')}; INSERT INTO "_migrations" VALUES ('${name}'); COMMIT;`,
    );
}

export async function migrateSqlite(url: string, migrations: string): Promise<void> {
  const client = createClient({ url });
  try {
    await client.execute('PRAGMA journal_mode = WAL');
    // Rebuilding a table drops it first, which would cascade; the pragma is ignored inside a transaction.
    await client.execute('PRAGMA foreign_keys = OFF');
    const names = async (query: string): Promise<string[]> =>
      (await client.execute(query)).rows.map(({ name }) => String(name));
    await applyLacking({ names, run: (script) => client.executeMultiple(script) }, join(migrations, 'sqlite'));
  } finally {
    client.close();
  }
}

/** The caller keeps other processes out meanwhile. */
export function migratePostgres(client: ClientBase, migrations: string): Promise<void> {
  const names = async (query: string): Promise<string[]> => (await client.query(query)).rows.map(({ name }) => name);
  return applyLacking({ names, run: (script) => client.query(script) }, join(migrations, 'postgresql'));
}
