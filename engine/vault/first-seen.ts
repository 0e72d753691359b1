// Hubs, links and reference tables: a row for each key, when it is first seen.
import type { Claim } from '../model/vault-tables';
import { lastBy } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, all, any, identifier, join, known, literal, numbered, type Sql, sql, timestamp } from '../sql/sql';
import { rowByRow } from '../sql/step';
import { unionAll } from '../sql/union';
import { type Hashing, spelledOut } from './hashes';
import type { VaultRecords } from './records';

/** One feed's share in a table. A table's shares are oldest first. */
export interface Share<Kind extends Claim['kind'] = Claim['kind']> {
  claim: Extract<Claim, { kind: Kind }>;
  records: VaultRecords;
}

export const loadColumns = ({ feed }: VaultRecords): Sql[] => [
  timestamp(feed.file.snapshotTime),
  literal(feed.source.name),
];

/** Orders the records of several feeds. */
export const positionIn = (feed: number): Sql => sql`(CAST("row" AS BIGINT) + ${feed * ROWS_PER_FEED})`;

interface Sighting {
  records: VaultRecords;
  key: Sql[];
  rows: Sql;
  /** Constants that the first feed to have a key gives it, as `x0…`. */
  extras?: Sql[];
}

/** `select` gives the table's own columns from the key's, as it was first spelled and as it is folded. */
function firstSeen(
  sightings: readonly Sighting[],
  fold: Hashing['fold'],
  select: (key: Sql[], folded: Sql[]) => Sql[],
): Sql {
  const [first] = sightings as [Sighting];
  const key = numbered('k', first.key.length);
  const folded = numbered('f', key.length);
  const seen = sightings.map(
    (one, feed) =>
      sql`SELECT ${feed} AS feed, ${positionIn(feed)} AS position, ${join([...aliased(one.key, 'k'), ...aliased(one.key.map(fold), 'f')])} FROM ${one.rows}`,
  );
  const spelled = key.map((part, index) =>
    fold(part) === part ? (folded[index] as Sql) : lastBy(sql`seen.${part}`, sql`-position`),
  );
  const feeds = sightings.map(
    ({ records, extras = [] }, feed) => sql`(${join([sql`${feed}`, ...loadColumns(records), ...extras])})`,
  );
  return sql`SELECT ${join(select(key, folded))}, load_dts, record_source
    FROM (SELECT ${join([...aliased(spelled, 'k'), ...folded])}, min(feed) AS feed FROM ${rowByRow(unionAll(seen))} seen GROUP BY ${join(folded)}) firsts
    JOIN (VALUES ${join(feeds)}) feeds(${join([sql`feed, load_dts, record_source`, ...numbered('x', first.extras?.length ?? 0)])}) USING (feed)`;
}

export const hubRows = (shares: readonly Share<'hub'>[], { fold, hash }: Hashing): Sql =>
  firstSeen(
    shares.map(({ claim: { part }, records }) => ({ records, key: records.keyOf(part), rows: records.about(part) })),
    fold,
    (key, folded) => [hash(spelledOut(folded)), ...key],
  );

export function linkRows(shares: readonly Share<'link'>[], { fold, hash, unknownKey, errorKey }: Hashing): Sql {
  const sightings = shares.map(({ claim: { part, mapping }, records }) => ({
    records,
    key: records.keyOf(part),
    rows: records.about(part),
    extras: part.hubs.map((id) =>
      literal(mapping.vault?.hubs.find(({ node }) => node === id)?.expectNullKey ? unknownKey : errorKey),
    ),
  }));
  const [{ claim, records }] = shares as [Share<'link'>];
  return firstSeen(sightings, fold, (key, folded) => {
    const rest = [...folded];
    const ends = claim.part.hubs.map((node, index) => {
      const own = rest.splice(0, records.hubKey(node).length);
      return sql`CASE WHEN ${all(own.map(known))} THEN ${hash(spelledOut(own))} ELSE ${identifier(`x${index}`)} END`;
    });
    return [hash(spelledOut(folded)), ...ends, ...key.slice(key.length - rest.length)];
  });
}

export const referenceRows = (shares: readonly Share<'reference'>[]): Sql =>
  firstSeen(
    shares.map(({ claim, records }) => {
      const key = claim.part.columns.map(records.column);
      return { records, key, rows: sql`${records.about()} WHERE ${any(key.map(known))}` };
    }),
    (text) => text,
    (key) => key,
  );
