import { Socket } from 'node:net';
import pg from 'pg';
import type { DatabaseServer } from '../model/connection';
import { isRefusal, Refusal } from '../model/refusal';
import { type Access, CONNECT_MS, checkLiteral, guardedLookup } from './addresses';

/** The driver has no option for a lookup, so its socket is given one. */
function guardedSocket(allowed: readonly string[]): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, {
    connect: (port: number, host: string) => connect({ port, host, lookup: guardedLookup(allowed) }),
  });
}

export function clientFor({ host, port, database, user, tls }: DatabaseServer, { secret, allowed }: Access): pg.Client {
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

export function postgresRefusal(error: unknown): Refusal {
  const { message, code } = error as NodeJS.ErrnoException;
  if (isRefusal(error)) return error;
  // The driver gives this no code.
  if (message === 'The server does not support SSL connections')
    return new Refusal(
      'The database does not offer TLS. Turn it on there or, on a network that you trust, set Encryption to None.',
    );
  return new Refusal(
    error instanceof pg.DatabaseError
      ? `PostgreSQL says: ${message}`
      : `The database cannot be reached, or broke off: ${message || code}`,
  );
}
