import pg from 'pg';
import Cursor from 'pg-cursor';
import { repeatedAt } from '../model/collections';
import type { DatabaseConnection } from '../model/connection';
import { Refusal } from '../model/refusal';
import { didYouMean, quoted } from '../model/wording';
import { clientFor, postgresRefusal } from '../network/postgres-client';
import type { Origin } from './origin';

const ROWS_AT_ONCE = 5_000;

/** What to put after FROM. The server resolves and quotes a table's name. */
async function relationIn(client: pg.Client, { reads, text }: DatabaseConnection): Promise<string> {
  if (reads === 'query') return `(${text.replace(/;[ \t]*(?:\r?\n\s*)?(?:--[^\n']*)?$/, '')}\n)`;
  const { rows } = await client.query('SELECT coalesce(to_regclass(quote_ident($1)), to_regclass($1))::text AS name', [
    text,
  ]);
  if (!rows[0].name) throw new Refusal(`The database has no table or view ${quoted(text)}.`);
  return rows[0].name;
}

async function* rowsOf(client: pg.Client, connection: DatabaseConnection, since?: string): ReturnType<Origin<never>> {
  await client.connect();
  // Floats are rounded to 15 digits where extra_float_digits is 0, as it is by default before PostgreSQL 12.
  await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = '1h'; SET LOCAL extra_float_digits = 3`);
  const from = `${await relationIn(client, connection)} AS pulled_row`;
  // A parameter makes it a prepared statement, which cannot be several.
  const columns = (await client.query(`SELECT * FROM ${from} LIMIT $1`, [0])).fields.map(({ name }) => name);
  const [repeated] = repeatedAt(columns);
  if (repeated !== undefined)
    throw new Refusal(`The query gives two columns the name ${quoted(columns[repeated] ?? '')}. Rename one with AS.`);
  const { timestampField } = connection;
  if (timestampField && !columns.includes(timestampField))
    throw new Refusal(`There is no column ${quoted(timestampField)}.${didYouMean(timestampField, columns)}`);

  const stamp = timestampField ? `pulled_row.${pg.escapeIdentifier(timestampField)}` : 'NULL::text';
  const cursor = client.query(
    new Cursor<{ json: string; timestamp: string | null }>(
      `SELECT row_to_json(pulled_row.*)::text AS json, to_json(${stamp}) #>> '{}' AS timestamp FROM ${from}
        ${since === undefined ? '' : `WHERE ${stamp} >= $1 OR ${stamp} IS NULL`}`,
      since === undefined ? [] : [since],
    ),
  );
  for (let rows = await cursor.read(ROWS_AT_ONCE); rows.length; rows = await cursor.read(ROWS_AT_ONCE)) yield rows;
}

export const readDatabase: Origin<DatabaseConnection> = async function* (connection, access, since) {
  const client = clientFor(connection, access);
  try {
    yield* rowsOf(client, connection, since);
  } catch (error) {
    throw postgresRefusal(error);
  } finally {
    await client.end();
  }
};
