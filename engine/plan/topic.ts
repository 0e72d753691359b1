import type { Property } from '../model/ontology';
import type { Sql } from '../sql/sql';
import type { MeasuredRecords } from './extent';
import type { Snapshots } from './snapshots';
import type { Speaker } from './statements';

/** A delete or a restatement. Its `identity` may be only the start of the topic's. */
export interface Remover extends Speaker {
  /** Whole statements, only the values that it speaks about, or the statements whose values all equal its own. */
  removes: 'all' | 'said' | 'equal';
  /** Whether that speaker's statement goes once it has no value left. */
  empties?(speaker: Speaker): boolean;
}

/** What statements about one entity's nodes have in common with those about its edges and events. */
export interface Ownership {
  /** How many leading identity columns are the key of the owner: the node, an edge's start, an event's subject. */
  ownerCount: number;
  /** Higher is newer. */
  deliveryOf(records: MeasuredRecords): Sql;
  snapshotsOf(group: readonly MeasuredRecords[]): Snapshots;
  /** The least rows a batch for which comparing batches pays. */
  comparesFrom: number;
}

/** All that speaks about one entity, relationship or event. Each list is oldest first. */
export interface Topic extends Ownership {
  identityCount: number;
  properties: readonly Property[];
  adders: Speaker[];
  removers: Remover[];
  editors: Speaker[];
}
