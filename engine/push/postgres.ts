// The graph's tables, with their history, and the vault, in one transaction.

import type { PostgresDestination } from '../model/destination';
import { Refusal } from '../model/refusal';
import { counted, quoted } from '../model/wording';
import { clientFor, postgresRefusal } from '../network/postgres-client';
import type { Session } from '../run/session';
import { tableKey } from '../run/store';
import { type Sql, sql } from '../sql/sql';
import { given } from '../sql/step';
import type { Deliver } from './delivery';
import { areSameColumns, type Delivered, PostgresSchema } from './postgres-schema';
import { changesFrom, type PostgresTable, postgresTables } from './postgres-tables';

interface Shipment {
  table: PostgresTable;
  before?: Delivered;
  /** Absent where the table is sent whole. */
  changes?: { gone?: Sql; fresh?: Sql };
  /** How it would change what the table has, in words. */
  overwrites?: string;
}

const countOf = (session: Session, rows: Sql): Promise<number> =>
  session.value<number>(sql`SELECT count(*) FROM ${rows}`);

async function compare(
  session: Session,
  target: PostgresSchema,
  table: PostgresTable,
  before: Delivered,
): Promise<Pick<Shipment, 'changes' | 'overwrites'>> {
  const { name, columns, tableId } = table;
  if (!areSameColumns(columns, before.columns)) return { overwrites: `${name} would get other columns.` };
  if ((await target.count(name)) !== before.rows) return { overwrites: `${name} was changed there by someone else.` };
  if (tableId === before.tableId) return { changes: {} };
  if (!(await session.store.has(tableKey(before.tableId))))
    return { overwrites: `${name} has rows that this server cannot compare with.` };
  const { gone, fresh } = changesFrom(before.tableId, table);
  const lost = await countOf(session, gone);
  return lost
    ? { changes: { gone, fresh }, overwrites: `${counted(lost, 'row')} of ${name} would change or go.` }
    : { changes: { fresh } };
}

async function ship(
  target: PostgresSchema,
  { table, before, changes }: Shipment,
): Promise<{ written: number; removed: number }> {
  const all = given(table.tableId);
  if (!before) return { removed: 0, written: await target.create(table, all) };
  if (!changes) return { removed: await target.reshape(table, before), written: await target.insert(table, all) };
  return {
    removed: changes.gone ? await target.delete(table, changes.gone) : 0,
    written: changes.fresh ? await target.insert(table, changes.fresh) : 0,
  };
}

export const pushToPostgres: Deliver<PostgresDestination> = async (
  session,
  to,
  { graph, version, owner, isRebuild, ...access },
  onProgress,
) => {
  const client = clientFor(to, access);
  const target = new PostgresSchema(client, session, to.schema);
  const tables = postgresTables(graph);
  let done = 0;
  const announce = (step: string): void => onProgress({ done: done++, total: tables.length * 2, step });
  try {
    await client.connect().catch((error) => Promise.reject(postgresRefusal(error)));
    await target.query(`BEGIN; SET LOCAL lock_timeout = '5min'; SET LOCAL statement_timeout = 0`);
    const present = await target.open(owner);
    const shipments: Shipment[] = [];
    for (const table of tables) {
      announce(`Comparing ${table.name}`);
      const before = present.get(table.name);
      if (!before && present.has(table.name))
        throw new Refusal(
          `The schema has a table ${quoted(table.name)} that no push created. Choose another schema, or rename that.`,
        );
      shipments.push({ table, before, ...(before && !isRebuild && (await compare(session, target, table, before))) });
    }
    const dropped = [...present.values()].flatMap((entry) =>
      entry && !tables.some(({ name }) => name === entry.name) ? entry : [],
    );
    const holds = [
      ...shipments.flatMap(({ table, overwrites }) => (table.vaultKind && overwrites) || []),
      ...dropped.filter(({ isVault }) => isVault && !isRebuild).map(({ name }) => `${name} would be dropped.`),
    ];
    const delivery = { holds, written: 0, removed: 0, tableIds: tables.map(({ tableId }) => tableId) };
    if (holds.length) return delivery;

    for (const { name, rows } of dropped) {
      await target.drop(name);
      delivery.removed += rows;
    }
    const entries: Delivered[] = [];
    for (const shipment of shipments) {
      const { name, tableId, vaultKind, columns } = shipment.table;
      announce(`Writing ${name}`);
      const { written, removed } = await ship(target, shipment);
      delivery.written += written;
      delivery.removed += removed;
      entries.push({
        name,
        owner,
        tableId,
        isVault: vaultKind !== undefined,
        rows: await countOf(session, given(tableId)),
        columns: columns.map((column) => ({ name: column.name, type: column.type })),
      });
    }
    await target.record(entries, version);
    await target.query('COMMIT');
    return delivery;
  } finally {
    await client.end();
  }
};
