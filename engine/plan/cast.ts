import type { Entity, Ontology } from '../model/ontology';
import { identityOf } from '../sql/graph-tables';
import type { Table } from '../sql/step';
import { aimsOf } from './aims';
import { deliveryScale } from './deliveries';
import type { MeasuredRecords } from './extent';
import { subjectOf } from './record-nodes';
import { type RecordDeletes, snapshotDates } from './snapshots';
import type { Ownership } from './topic';

/** All the records that a graph is made from. */
export interface Cast {
  ontology: Ontology;
  /** Oldest first. */
  parts: readonly MeasuredRecords[];
  /** `k0…` of the entity's nodes that lists of deleted subjects name. */
  erased: ReadonlyMap<Entity, Table>;
  comparesFrom: number;
}

/** Ranked among the entity's own records, so that a file about something else changes none of its steps. */
const scaleFor = (entity: Entity, { parts }: Cast): Ownership['deliveryOf'] =>
  deliveryScale(parts.filter(({ nodes }) => nodes.some((node) => node.entity === entity)));

export function ownershipOf(entity: Entity, cast: Cast): Ownership {
  const deletes = new Map<Entity, RecordDeletes>();
  const deletesFor = (records: MeasuredRecords): RecordDeletes => {
    const subject = subjectOf(records).entity;
    const found = deletes.get(subject) ?? {
      parts: cast.parts.filter(
        (part) => part.isDated && aimsOf(part).includes('record') && subjectOf(part).entity === subject,
      ),
      deliveryOf: scaleFor(subject, cast),
    };
    deletes.set(subject, found);
    return found;
  };
  return {
    ownerCount: identityOf(entity).length,
    deliveryOf: scaleFor(entity, cast),
    snapshotsOf: (group) => snapshotDates(group, deletesFor),
    comparesFrom: cast.comparesFrom,
  };
}
