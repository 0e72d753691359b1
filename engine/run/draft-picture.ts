// The graph that a mapping's first records would give.
import { usedColumns } from '../model/column-uses';
import type { Mapping } from '../model/mapping';
import { mustFind, type Ontology } from '../model/ontology';
import { type Picture, type PicturedNode, pictured } from '../model/picture';
import type { Project } from '../model/project';
import type { LoadPlan } from '../plan/load';
import { hasKey, labelOf, textList } from '../query/version';
import { edgeColumns, nodeColumns, sqlOf } from '../sql/graph-tables';
import { any, join, type Sql, sql, TRUE } from '../sql/sql';
import { planAlone } from './dry-run';
import { runningAlone } from './lenders';
import { onSample } from './sampling';
import type { Session } from './session';

const SUBJECTS = 6;
const EDGES_EACH = 18;

async function pictureOf(session: Session, plan: LoadPlan, subject: string, ontology: Ontology): Promise<Picture> {
  const nodes = new Map<string, PicturedNode>();
  const addNodes = async (entity: string, where: Sql, limit: number): Promise<PicturedNode[]> => {
    const columns = nodeColumns(mustFind(ontology.entities, entity));
    const rows = await session.rows<{ key: string[]; label: string }>(sql`
      SELECT ${textList(columns.identity)} AS key, arg_max(${labelOf(columns)}, _valid_from) AS label
      FROM ${mustFind(plan.nodes, entity).table} WHERE ${where} GROUP BY 1 ORDER BY min(_row), 1 LIMIT ${limit}`);
    const found = rows.map(({ key, label }) => pictured(entity, key, label));
    for (const node of found) nodes.set(node.id, node);
    return found;
  };
  const subjects = await addNodes(subject, TRUE, SUBJECTS);

  const edges: Picture['edges'] = [];
  for (const { name, table } of plan.edges.filter(({ feeds }) => feeds.length)) {
    const relationship = mustFind(ontology.relationships, name);
    const { from, to, identity } = edgeColumns(relationship, ontology);
    const ends = [
      { entity: relationship.from, columns: from },
      { entity: relationship.to, columns: to },
    ];
    const near = ends.find(({ entity }) => entity === subject);
    const where = near ? any(subjects.map(({ key }) => hasKey(near.columns, key))) : TRUE;
    const rows = await session.rows<{ keys: string[][] }>(sql`
      SELECT [${textList(from)}, ${textList(to)}] AS keys FROM (
        FROM ${table} WHERE ${where} QUALIFY _valid_from = max(_valid_from) OVER (PARTITION BY ${join(sqlOf(relationship.cardinality === 'one' ? from : identity))}))
      GROUP BY 1 ORDER BY min(_row), 1 LIMIT ${EDGES_EACH}`);
    for (const [side, { entity }] of ends.entries()) {
      const unnamed = rows.map(({ keys }) => pictured(entity, keys[side] ?? [])).filter(({ id }) => !nodes.has(id));
      // A node that another mapping makes is shown by its key.
      for (const node of unnamed) nodes.set(node.id, node);
      const { identity: key } = nodeColumns(mustFind(ontology.entities, entity));
      if (unnamed.length) await addNodes(entity, any(unnamed.map((node) => hasKey(key, node.key))), EDGES_EACH);
    }
    for (const {
      keys: [start = [], end = []],
    } of rows)
      edges.push({
        relationship: name,
        from: pictured(relationship.from, start).id,
        to: pictured(relationship.to, end).id,
      });
  }
  return { nodes: [...nodes.values()], edges };
}

/** For a mapping that fits the ontology. `project.mappings` are the others, as for a dry run. */
export function pictureDraft(session: Session, mapping: Mapping, project: Project): Promise<Picture> {
  const alone = runningAlone({ ...mapping, graph: undefined, vault: undefined }, project);
  return onSample(alone.own, usedColumns(mapping).length || 1, async (own) =>
    pictureOf(session, await planAlone(session, alone, own), mapping.nodes[0]?.entity ?? '', alone.project.ontology),
  );
}
