import { join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Refusal } from '../../engine/model/refusal';
import type { PrismaClient } from '../../prisma/generated/client';
import { PrismaClient as PostgresClient } from '../../prisma/generated/postgresql/client';
import { migratePostgres, NewerDatabase } from '../../prisma/migrate';
import { TRANSACTION_MS } from './database';

/** Advisory locks, under a number of our own. */
const LOCKS = { transaction: '4280, 1', migration: '4280, 2', server: '4280, 3' };

/** The services check and then write, which holds only while transactions take turns, as they do on SQLite. */
class TakingTurns extends PrismaPg {
  override async connect(): ReturnType<PrismaPg['connect']> {
    const adapter = await super.connect();
    const start = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (level) => {
      const transaction = await start(level);
      const run = (sql: string): Promise<unknown> => transaction.executeRaw({ sql, args: [], argTypes: [] });
      await run(`SELECT pg_advisory_xact_lock(${LOCKS.transaction})`).catch(async (error) => {
        await run('ROLLBACK').finally(() => transaction.rollback());
        throw error;
      });
      return transaction;
    };
    return adapter;
  }
}

export interface OpenPostgres {
  db: PrismaClient;
  close(): Promise<void>;
}

/** `claim` keeps out the servers that would not see the same files: all others if `alone`, and those that are alone if `shared`. */
export async function openPostgres(
  connectionString: string,
  packageRoot: string,
  claim?: 'alone' | 'shared',
): Promise<OpenPostgres> {
  // A process that hangs in a transaction must not keep the others' turn for ever.
  const config = {
    connectionString,
    connectionTimeoutMillis: TRANSACTION_MS,
    idle_in_transaction_session_timeout: TRANSACTION_MS,
  };
  const holder = new pg.Client({ ...config, connectionTimeoutMillis: 15_000, keepAlive: true }).on('error', () => {});
  await holder
    .connect()
    .catch(({ message, code }) => Promise.reject(new Refusal(`DATABASE_URL cannot be used: ${message || code}`)));
  try {
    if (
      claim &&
      !(
        await holder.query(
          `SELECT pg_try_advisory_lock${claim === 'shared' ? '_shared' : ''}(${LOCKS.server}) AS "isOurs"`,
        )
      ).rows[0].isOurs
    )
      throw new Refusal(
        'Another Mapwright server is using this database. Several can do so only if all have STORE_URL.',
      );
    await holder.query(`SELECT pg_advisory_lock(${LOCKS.migration})`);
    await migratePostgres(holder, join(packageRoot, 'prisma', 'migrations'));
    await holder.query(`SELECT pg_advisory_unlock(${LOCKS.migration})`);
  } catch (error) {
    await holder.end();
    throw error instanceof NewerDatabase
      ? new Refusal('The database was written by a newer Mapwright. Upgrade to open it.')
      : error;
  }
  const client = new PostgresClient({
    adapter: new TakingTurns(config),
    transactionOptions: { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS },
  });
  // Both clients are made from one schema.
  const db = client.$extends({ client: { isPostgres: true } }) as unknown as PrismaClient;
  return { db, close: () => db.$disconnect().then(() => holder.end()) };
}
