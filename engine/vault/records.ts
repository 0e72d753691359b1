// A feed's records for the vault, without those of deleted subjects.
import { isLink, type Parent } from '../model/vault-tables';
import type { Cast } from '../plan/cast';
import type { MeasuredRecords } from '../plan/extent';
import type { Feed } from '../plan/feeds';
import type { MeasuredFeed } from '../plan/load';
import { matchOnProperties } from '../plan/match';
import { type RecordNode, subjectOf, withLookups } from '../plan/record-nodes';
import { hubKey, hubNodeId, textOf } from '../plan/vault-feeds';
import { aliased, all, FALSE, isAmong, join, known, not, numbered, type Sql, sql, TRUE } from '../sql/sql';
import type { Hashing } from './hashes';

export interface VaultRecords {
  feed: Feed;
  column(name: string): Sql;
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

export function vaultRecords({ feed, parts }: MeasuredFeed, cast: Cast, hashing: Hashing): VaultRecords {
  const first = parts[0] as MeasuredRecords;
  const [records = first] = cast.erased.has(subjectOf(first).entity) ? matchOnProperties([first], cast) : [];
  const subject = subjectOf(records);
  const column = (name: string): Sql => textOf(records, { column: name });
  const keyOfHub = (node: string): Sql[] =>
    hubKey(feed.mapping, node, cast.ontology).map((part) => textOf(records, part));
  return {
    feed,
    column,
    hubKey: keyOfHub,
    keyOf: (parent) =>
      isLink(parent)
        ? [...parent.hubs.flatMap(keyOfHub), ...(parent.dependentChildren ?? []).map(column)]
        : keyOfHub(parent.node),
    about(parent) {
      const ids = (parent ? (isLink(parent) ? parent.hubs : [parent.node]) : []).map(hubNodeId);
      const concerned = [subject, ...records.nodes.filter(({ node }) => ids.includes(node.id))];
      const where = all([
        // A link's blank key points at a ghost instead.
        ...(parent && !isLink(parent) ? keyOfHub(parent.node).map(known) : []),
        ...concerned.map((node) => not(isErased(node, cast, hashing))),
      ]);
      const rows = withLookups(records, [subject]);
      return where === TRUE ? rows : sql`(SELECT * FROM ${rows} WHERE ${where})`;
    },
  };
}
