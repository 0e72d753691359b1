import { Socket } from 'node:net';
import pg from 'pg';
import Cursor from 'pg-cursor';
import { repeatedAt } from '../model/collections';
import type { DatabaseConnection } from '../model/connection';
import { isRefusal, Refusal } from '../model/refusal';
import { didYouMean, quoted } from '../model/wording';
import { checkLiteral, guardedLookup } from './addresses';
import type { Access, Origin } from './origin';

const ROWS_AT_ONCE = 5_000;
const CONNECT_MS = 15_000;

/** The driver has no option for a lookup, so its socket is given one. */
function guardedSocket(allowed: readonly string[]): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, {
    connect: (port: number, host: string) => connect({ port, host, lookup: guardedLookup(allowed) }),
  });
}

function clientFor({ host, port, database, user, tls }: DatabaseConnection, { secret, allowed }: Access): pg.Client {
  checkLiteral(host, allowed);
  const client = new pg.Client({
    host,
    port,
    database,
    user,
    // Given an empty text, the driver would send this server's own PGPASSWORD or .pgpass.
    password: () => secret,
    ssl: tls !== 'off' && { host, rejectUnauthorized: tls === 'verify' },
    stream: () => guardedSocket(allowed),
    application_name: 'Mapwright',
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
  });
  // A broken connection also fails the query that is waiting, which is where it is reported.
  return client.on('error', () => {});
}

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
  await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = '1h'`);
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
    const { message, code } = error as NodeJS.ErrnoException;
    if (isRefusal(error)) throw error;
    throw new Refusal(
      error instanceof pg.DatabaseError
        ? `PostgreSQL says: ${message}`
        : `The database cannot be reached, or broke off: ${message || code}`,
    );
  } finally {
    await client.end();
  }
};
