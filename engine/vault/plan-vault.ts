// The second plan over a load's selected records.
import { compareText } from '../model/collections';
import type { Mapping } from '../model/mapping';
import { ghostCount, LOAD_COLUMNS, type VaultShape, vaultShapes } from '../model/vault-tables';
import type { VaultTable } from '../model/version';
import type { Cast } from '../plan/cast';
import { compareFeeds } from '../plan/feeds';
import type { Surveys } from '../plan/load';
import { nullOf } from '../sql/dialect';
import { FALSE, identifier, join, literal, type Sql, sql, TRUE, timestamp } from '../sql/sql';
import { stored, type Table } from '../sql/step';
import { unionAll } from '../sql/union';
import { hubRows, linkRows, referenceRows, type Share } from './first-seen';
import { type Hashing, hashingFor } from './hashes';
import { vaultRecords } from './records';
import { effectivityRows, satelliteRows } from './satellites';

export interface PlannedVaultTable extends Pick<VaultTable, 'name' | 'kind' | 'columns'> {
  table: Table;
}

function rowsOf({ kind }: VaultShape, shares: readonly Share[], hashing: Hashing): Sql {
  switch (kind) {
    case 'hub':
      return hubRows(shares as Share<'hub'>[], hashing);
    case 'link':
      return linkRows(shares as Share<'link'>[], hashing);
    case 'satellite':
      return satelliteRows(shares as Share<'satellite'>[], hashing);
    case 'effectivity':
      return effectivityRows(shares as Share<'effectivity'>[], hashing);
    case 'reference':
      return referenceRows(shares as Share<'reference'>[]);
  }
}

/** These name the table's columns and give their types, so a reference table has them too, with no rows. */
function ghostRows({ kind, columns }: VaultShape, { unknownKey, errorKey }: Hashing): Sql {
  const own = columns.map(
    (name, index) =>
      sql`${index === 0 ? sql`ghost` : nullOf(kind === 'effectivity' ? 'boolean' : 'text')} AS ${identifier(name)}`,
  );
  return sql`SELECT ${join(own)}, ${timestamp('1970-01-01T00:00:00Z')} AS load_dts, 'SYSTEM' AS record_source
    FROM (VALUES (${literal(unknownKey)}), (${literal(errorKey)})) ghosts(ghost) WHERE ${ghostCount(kind) > 0 ? TRUE : FALSE}`;
}

/** `cast` has the graph's records, which say who a deleted subject is. */
export function planVault({ project, vaultFeeds }: Surveys, cast: Cast): PlannedVaultTable[] {
  const hashing = hashingFor(project.vault);
  const recordsOf = Map.groupBy(
    vaultFeeds.map((read) => vaultRecords(read, cast, hashing)),
    ({ feed }): Mapping => feed.mapping,
  );
  const inLoadOrder = ({ records: { feed: a } }: Share, { records: { feed: b } }: Share): number =>
    compareText(a.file.snapshotTime, b.file.snapshotTime) ||
    compareText(a.source.name, b.source.name) ||
    compareFeeds(a, b);
  return vaultShapes(project.mappings, project.ontology).map((shape) => {
    const { name, kind, columns, claims } = shape;
    const shares = claims
      .flatMap((claim) => (recordsOf.get(claim.mapping) ?? []).map((records) => ({ claim, records })))
      .filter(
        ({ claim, records }) =>
          claim.kind === 'reference' || records.speaksOf('parent' in claim ? claim.parent : claim.part),
      )
      .sort(inLoadOrder);
    const rows = [ghostRows(shape, hashing), ...(shares.length ? [rowsOf(shape, shares, hashing)] : [])];
    return {
      name,
      kind,
      columns,
      table: stored(unionAll(rows), columns.length + LOAD_COLUMNS.length),
    };
  });
}
