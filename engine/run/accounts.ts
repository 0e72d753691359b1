import { distinct } from '../model/collections';
import type { DamagedSnapshot, FileAccount } from '../model/version';
import { counted, quoted } from '../model/wording';
import { labelOf } from '../plan/feeds';
import type { LoadPlan } from '../plan/load';
import { join, type Sql, sql } from '../sql/sql';
import type { Session } from './session';

interface RejectCounts {
  feed: number;
  rejects: number;
  rejected: number;
  unreadable: number;
}

export interface Accounts {
  files: FileAccount[];
  warnings: string[];
  damagedSnapshots: DamagedSnapshot[];
}

const total = async (session: Session, counts: readonly Sql[]): Promise<number> =>
  counts.length ? session.value<number>(sql`SELECT CAST(list_sum([${join(counts)}]) AS BIGINT)`) : 0;

/** What became of every row of every file. */
export async function accountForRows(session: Session, { accounts, counts }: LoadPlan): Promise<Accounts> {
  const countsOf = new Map((await session.rows<RejectCounts>(sql`FROM ${counts}`)).map((row) => [row.feed, row]));
  const warnings = distinct(accounts.map(({ feed }) => feed.file)).flatMap(({ name, table }) =>
    [...table.warnings, ...(table.rowCount ? [] : ['It has no records.'])].map((warning) => `${name}: ${warning}`),
  );
  const result: Accounts = { files: [], warnings, damagedSnapshots: [] };
  for (const [index, { feed, snapshot, ...account }] of accounts.entries()) {
    const { rejects = 0, rejected = 0, unreadable = 0 } = countsOf.get(index) ?? {};
    const overridden = await total(session, account.overridden);
    const filtered = await total(
      session,
      account.filtered.map((rows) => sql`(SELECT count(*) FROM ${rows})`),
    );
    const rows = (feed.file.table.rowCount + feed.file.table.rejectedRows) * account.records;
    result.files.push({
      ...labelOf(feed),
      rows,
      loaded: rows - filtered - overridden - rejected,
      filtered,
      overridden,
      rejected,
      rejects,
    });
    if (rows > 0 && filtered === rows)
      warnings.push(
        `${feed.file.name}: the filter of ${quoted(feed.mapping.name)} keeps none of its records, so it changes and ends nothing.`,
      );
    if (snapshot && unreadable)
      result.damagedSnapshots.push({ ...labelOf(feed), ...snapshot, unreadableRows: unreadable });
    const lost = await total(
      session,
      account.lostSubjects.map((table) => sql`(SELECT count FROM ${table})`),
    );
    if (lost)
      warnings.push(
        `${feed.file.name}: a newer batch of ${quoted(feed.mapping.name)} overrides it and lacks ${counted(lost, 'subject')} that it had.`,
      );
  }
  return result;
}
