import type { Destination } from '../model/destination';
import type { ReceivedRows, StagedTable } from '../model/table';
import type { Manifest } from '../model/version';
import type { OnProgress } from '../run/load';
import type { Session } from '../run/session';
import { join, sql } from '../sql/sql';
import { stagedRecords } from '../sql/staged';
import { given, stored } from '../sql/step';
import { unionAll } from '../sql/union';
import type { Consignment, Delivery } from './delivery';

interface LockableFile {
  placementId: string;
  table: StagedTable;
  received?: ReceivedRows;
}

export interface PushTask extends Consignment {
  kind: 'push';
  destination: Destination;
  /** The files whose records are to be locked as far as the version has them. */
  lockable: LockableFile[];
}

export interface Pushed extends Delivery {
  locks: { placementId: string; received: ReceivedRows }[];
}

/** A record was received unless each mapping of its file filtered it out or rejected it whole. */
async function receivedRows(
  session: Session,
  { placementId, table, received }: LockableFile,
  manifest: Manifest,
): Promise<ReceivedRows | undefined> {
  const readers = [...manifest.report.files.entries()]
    .filter(([, file]) => file.placementId === placementId)
    .map(([feed]) => sql`${feed}`);
  if (readers.length === 0 || received?.count === table.rowCount) return undefined;
  const leftOut = sql`SELECT "row" FROM ${given(manifest.leftOutTableId)} WHERE feed IN (${join(readers)}) GROUP BY "row" HAVING count(*) = ${readers.length}`;
  const rows = stored(
    sql`SELECT DISTINCT "row" FROM (${unionAll([
      sql`SELECT "row" FROM ${stagedRecords(table)} WHERE "row" NOT IN (${leftOut})`,
      ...(received ? [sql`SELECT "row" FROM ${given(received.tableId)}`] : []),
    ])}) ORDER BY "row"`,
  );
  const count = await session.value<number>(sql`SELECT count(*) FROM ${rows}`);
  return count > (received?.count ?? 0) ? { tableId: rows.step.id, count } : undefined;
}

export async function push(
  session: Session,
  { destination, lockable, ...consignment }: PushTask,
  onProgress: OnProgress,
): Promise<Pushed> {
  const delivery =
    destination.kind === 'postgres'
      ? await (await import('./postgres')).pushToPostgres(session, destination, consignment, onProgress)
      : await (await import('./neo4j')).pushToNeo4j(session, destination, consignment, onProgress);
  const locks: Pushed['locks'] = [];
  for (const file of delivery.holds.length ? [] : lockable) {
    const received = await receivedRows(session, file, consignment.graph.manifest);
    if (received) locks.push({ placementId: file.placementId, received });
  }
  return { ...delivery, locks };
}
