import type { Entity } from '../model/ontology';
import { nodeColumns } from '../sql/graph-tables';
import { type MatchedRecords, nodeSpeaker } from './match';
import { emptyTable, type PlannedTable, publishTable } from './publish';
import { givesLife } from './record-nodes';
import { collectStatements } from './statements';
import { buildTimeline } from './timeline';

export function planNodes(entity: Entity, allRecords: readonly MatchedRecords[]): PlannedTable {
  const columns = nodeColumns(entity);
  const speakers = allRecords.flatMap((records) =>
    records.nodes
      .filter((node) => node.entity === entity && (givesLife(node) || node.others.length > 0))
      .map((node) => nodeSpeaker(records.withMatches([node]), node)),
  );
  if (speakers.length === 0) return emptyTable(entity.name, columns);
  const statements = collectStatements(
    speakers,
    columns.values.map(({ property }) => property),
  );
  const { versions, disagreements } = buildTimeline(statements);
  return { name: entity.name, table: publishTable(columns, versions), feeds: statements.feeds, disagreements };
}
