import type { Mapping } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import { sql } from '../sql/sql';
import { stored, type Table } from '../sql/step';
import type { Spelling } from './conventions';
import { planEdges } from './edges';
import type { Feed } from './feeds';
import { matchNodes } from './match';
import { planNodes } from './nodes';
import type { PlannedTable } from './publish';
import { identifyNodes } from './record-nodes';
import { overrideByRecordId, readRecords } from './records';
import { allRejects, planRejects } from './rejects';

export interface SurveyedFeed {
  feed: Feed;
  spellings: Spelling[];
}

export interface LoadPlan {
  nodes: PlannedTable[];
  edges: PlannedTable[];
  rejects: Table;
  /** For each feed, one row with the counts `rejected`, `rejects` and `overridden`. */
  accounts: { feed: Feed; counts: Table }[];
}

/** With `only`, the tables hold what that mapping gives, and its references are looked up in the other feeds alone. */
export function planLoad(ontology: Ontology, feeds: readonly SurveyedFeed[], only?: Mapping): LoadPlan {
  const read = feeds.map(({ feed, spellings }) => readRecords(feed, ontology, spellings));
  const identified = overrideByRecordId(read).map((records) => identifyNodes(records, ontology));
  const lenders = identified.filter(({ feed }) => feed.mapping !== only);
  const matched = identified
    .filter(({ feed }) => !only || feed.mapping === only)
    .map((records) => matchNodes(records, lenders));
  const rejects = matched.map((records) => ({ ...records, rejects: planRejects(records, ontology) }));
  return {
    nodes: ontology.entities.map((entity) => planNodes(entity, matched)),
    edges: ontology.relationships.map((relationship) => planEdges(relationship, ontology, matched, lenders)),
    rejects: allRejects(rejects.map((feed) => feed.rejects)),
    accounts: rejects.map(({ feed, rejects: ownRejects, overridden }) => ({
      feed,
      counts:
        stored(sql`SELECT count(DISTINCT CASE WHEN loses_row THEN "row" END) AS rejected, count(*) AS rejects, ${overridden ? sql`(SELECT count(*) FROM ${overridden})` : 0} AS overridden
        FROM ${ownRejects}`),
    })),
  };
}
