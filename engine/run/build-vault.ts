import { hasFullLoad } from '../model/vault';
import { ghostCount } from '../model/vault-tables';
import type { Manifest, VaultTable } from '../model/version';
import { counted, quoted } from '../model/wording';
import type { Surveys } from '../plan/load';
import { join, literal, sql } from '../sql/sql';
import { standalone, stored } from '../sql/step';
import type { PlannedVaultTable } from '../vault/plan-vault';
import type { Session } from './session';

export async function countVault(session: Session, planned: readonly PlannedVaultTable[]): Promise<VaultTable[]> {
  const tables: VaultTable[] = [];
  for (const { table, ...described } of planned) {
    const rows = (await session.value<number>(sql`SELECT count(*) FROM ${table}`)) - ghostCount(described.kind);
    tables.push({ ...described, tableId: table.step.id, rows });
  }
  return tables;
}

/** Keeps each table's SQL with the version, for people to read. */
export async function keepVaultSql(
  session: Session,
  planned: readonly PlannedVaultTable[],
): Promise<Manifest['vaultSqlId']> {
  if (planned.length === 0) return undefined;
  const texts = planned.map(({ name, table }) => sql`(${literal(name)}, ${literal(standalone(table))})`);
  const table = stored(sql`SELECT * FROM (VALUES ${join(texts)}) texts(name, text)`);
  await session.prepare(table);
  return table.step.id;
}

export const vaultWarnings = ({ vaultFeeds }: Surveys): string[] =>
  vaultFeeds.flatMap(({ feed: { mapping, file } }) =>
    file.table.rejectedRows > 0 && hasFullLoad(mapping.vault)
      ? `${file.name}: ${quoted(mapping.name)} loads it in full, but it has ${counted(file.table.rejectedRows, 'unreadable row')}, so its batch makes no key go missing in the vault.`
      : [],
  );
