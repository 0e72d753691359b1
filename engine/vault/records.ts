// A feed's records for the vault, without those of deleted subjects.
import { vaultColumnsIn } from '../model/column-uses';
import type { Value } from '../model/mapping';
import { vaultValue } from '../model/vault';
import { columnNamesIn, isLink, type Parent } from '../model/vault-tables';
import type { Cast } from '../plan/cast';
import type { MeasuredRecords } from '../plan/extent';
import type { Feed } from '../plan/feeds';
import type { MeasuredFeed } from '../plan/load';
import { matchOnProperties } from '../plan/match';
import { type RecordNode, withLookups } from '../plan/record-nodes';
import { cellOf, hubKey, textOf } from '../plan/vault-feeds';
import { aliased, all, any, FALSE, isAmong, join, known, not, numbered, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import type { Hashing } from './hashes';

export interface VaultRecords {
  feed: Feed;
  /** Has `row`: all the selected records. */
  selected: Sql;
  /** Blank where it tells of a deleted subject that the record only refers to. */
  column(name: string): Sql;
  /** A file that lacks an optional column of the key says nothing about the parent. */
  speaksOf(parent: Parent): boolean;
  /** A test of whether any record has a part of the parent's key that cannot be read. */
  losesKeyOf(parent: Parent): Sql;
  hubKey(node: string): Sql[];
  /** A hub's key; a link's hubs' keys and then its dependent children. */
  keyOf(parent: Parent): Sql[];
  /** What follows FROM, for the records that are about the parent, or for all. They have `row`. */
  about(parent?: Parent): Sql;
}

function isErased({ entity, key, lookup, identifying }: RecordNode, { erased }: Cast, { fold }: Hashing): Sql {
  const keys = erased.get(entity);
  if (!keys) return FALSE;
  if (lookup) return sql`(${lookup.candidates} < 0)`;
  const folded = (parts: readonly Sql[]): Sql[] =>
    parts.map((part, index) => (identifying[index]?.property.type === 'text' ? fold(part) : part));
  return isAmong(folded(key), sql`(SELECT ${join(aliased(folded(numbered('k', key.length)), 'k'))} FROM ${keys})`);
}

/** A spreadsheet's error is no key, but anywhere else the vault keeps it, as it does any cell that the graph rejects. */
function deliveredText(records: MeasuredRecords, value: Value): Sql {
  const cell = cellOf(records, value);
  return cell && cell.isBad !== FALSE ? cell.text : textOf(records, value);
}

const hubsOf = (parent: Parent): string[] => (isLink(parent) ? parent.hubs : [parent.node]);

export function vaultRecords({ feed, parts }: MeasuredFeed, cast: Cast, hashing: Hashing): VaultRecords {
  const { mapping } = feed;
  const [records] = matchOnProperties(parts, cast) as [MeasuredRecords];
  const rows = withLookups(records, records.nodes);
  const isDeleted = (ids: readonly string[]): Sql =>
    any(records.nodes.filter(({ node }) => ids.includes(node.id)).map((node) => isErased(node, cast, hashing)));
  const subject = mapping.nodes.slice(0, 1).map(({ id }) => id);
  const readers = Map.groupBy(
    mapping.nodes.flatMap(({ id, properties }) =>
      columnNamesIn(mapping, Object.values(properties).flatMap(vaultColumnsIn)).map((name) => ({ id, name })),
    ),
    ({ name }) => name,
  );
  const column = (reference: string): Sql => {
    const ids = readers.get(columnNamesIn(mapping, [reference])[0] ?? '')?.map(({ id }) => id) ?? [];
    return onlyIf(
      ids.some((id) => subject.includes(id)) ? TRUE : not(isDeleted(ids)),
      deliveredText(records, vaultValue(reference)),
    );
  };
  const valuesOf = (node: string): Value[] => hubKey(mapping, node, cast.ontology);
  const keyOfHub = (node: string): Sql[] => valuesOf(node).map((part) => textOf(records, part));
  return {
    feed,
    selected: records.table,
    column,
    speaksOf: (parent) =>
      hubsOf(parent)
        .flatMap(valuesOf)
        .every((part) => cellOf(records, part)),
    losesKeyOf(parent) {
      const parts = hubsOf(parent).flatMap(valuesOf);
      const isLost = any(parts.map((part) => cellOf(records, part)?.isBad ?? FALSE));
      return isLost === FALSE ? FALSE : sql`EXISTS (SELECT 1 FROM ${records.table} WHERE ${isLost})`;
    },
    hubKey: keyOfHub,
    keyOf: (parent) => [
      ...hubsOf(parent).flatMap(keyOfHub),
      ...(isLink(parent) ? (parent.dependentChildren ?? []).map(column) : []),
    ],
    about(parent) {
      const where = all([
        // A link's blank key points at a ghost instead.
        ...(parent && !isLink(parent) ? keyOfHub(parent.node).map(known) : []),
        not(isDeleted([...subject, ...(parent ? hubsOf(parent) : [])])),
      ]);
      return where === TRUE ? rows : sql`(SELECT * FROM ${rows} WHERE ${where})`;
    },
  };
}
