import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createClient } from '@libsql/client';

export class NewerDatabase extends Error {}

/** Applies the migrations that the database lacks, in name order, each in one transaction. */
export async function migrate(url: string, folder: string): Promise<void> {
  const client = createClient({ url });
  try {
    await client.execute('PRAGMA journal_mode = WAL');
    await client.execute('CREATE TABLE IF NOT EXISTS "_migrations" (name TEXT PRIMARY KEY)');
    const applied = (await client.execute('SELECT name FROM "_migrations"')).rows.map(({ name }) => String(name));
    const known = (await readdir(folder)).filter((name) => name.endsWith('.sql')).sort();
    if (applied.some((name) => !known.includes(name))) throw new NewerDatabase();
    // Rebuilding a table drops it first, which would cascade; the pragma is ignored inside a transaction.
    await client.execute('PRAGMA foreign_keys = OFF');
    for (const name of known.filter((migration) => !applied.includes(migration))) {
      const script = await readFile(join(folder, name), 'utf8');
      await client.executeMultiple(`BEGIN; ${script}; INSERT INTO "_migrations" VALUES ('${name}'); COMMIT;`);
    }
  } finally {
    client.close();
  }
}
