import { distinct, sum } from '../model/collections';
import { errorsOf } from '../model/issue';
import { actionOf, isEnabled, type MappedNode, type Mapping, usedColumns } from '../model/mapping';
import { named, type Ontology } from '../model/ontology';
import type { Project } from '../model/project';
import { isRefusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Evidence } from '../model/version';
import { checkProject } from '../plan/check-project';
import { type Feed, feedsOf } from '../plan/feeds';
import type { PlannedTable } from '../plan/publish';
import { sql } from '../sql/sql';
import { asView } from '../sql/step';
import { planFeeds, runPlan } from './load';
import type { Session } from './session';

const MOST_PROBLEMS = 20;
const SAMPLED_CELLS = 200_000;
const LEAST_SAMPLED_ROWS = 1_000;

const rowsRead = ({ rowCount, rejectedRows, lastRow, layout }: StagedTable): number =>
  Math.min(rowCount + rejectedRows, lastRow - layout.headerRow);

/** A mapping cut down to what the references are looked up in. */
function asLender(mapping: Mapping, references: readonly MappedNode[], { entities }: Ontology): Mapping {
  const nodes = mapping.nodes.flatMap((node) => {
    const wanting = references.filter(({ entity }) => entity === node.entity);
    if (wanting.length === 0 || actionOf(node) === 'match') return [];
    const needed = [...(named(entities, node.entity)?.key ?? []), ...wanting.map(({ match }) => match?.property)];
    return [
      {
        ...node,
        properties: Object.fromEntries(Object.entries(node.properties).filter(([name]) => needed.includes(name))),
      },
    ];
  });
  return { ...mapping, nodes, relations: [] };
}

/** The feeds in which a mapping's references are looked up: its own and the other mappings', always whole. */
function lendingFeeds(mapping: Mapping, project: Project): Feed[] {
  const references = mapping.nodes.filter((node) => actionOf(node) === 'match');
  const lend = (lender: Mapping): Mapping => asLender(lender, references, project.ontology);
  const others = project.mappings
    .filter(isEnabled)
    .map(lend)
    .filter(({ nodes }) => nodes.length > 0);
  const broken = new Set(errorsOf(checkProject({ ...project, mappings: others })).map((issue) => issue.mapping));
  return feedsOf({ ...project, mappings: [lend(mapping), ...others.filter(({ name }) => !broken.has(name))] });
}

/** Each file's first rows, so that together they hold about `SAMPLED_CELLS` mapped cells. */
function sampled(feeds: readonly Feed[], mapping: Mapping): Feed[] {
  const budget = Math.max(Math.floor(SAMPLED_CELLS / Math.max(usedColumns(mapping).length, 1)), LEAST_SAMPLED_ROWS);
  if (sum(feeds.map(({ file }) => file.table.rowCount)) <= budget) return [...feeds];
  const rows = Math.ceil(budget / feeds.length);
  return feeds.map((feed) => {
    const { table } = feed.file;
    return {
      ...feed,
      file: {
        ...feed.file,
        table: { ...table, lastRow: Math.min(table.lastRow, table.layout.headerRow + rows) },
      },
    };
  });
}

async function evidenceFrom(
  session: Session,
  mapping: Mapping,
  own: readonly Feed[],
  project: Project,
): Promise<Omit<Evidence, 'totalRows'>> {
  const plan = await planFeeds(session, project.ontology, [...own, ...lendingFeeds(mapping, project)], mapping);
  // Only counts are wanted, so the tables are not built.
  const counted = (tables: PlannedTable[]): PlannedTable[] =>
    tables.filter(({ feeds }) => feeds.length > 0).map((planned) => ({ ...planned, table: asView(planned.table) }));
  const { report } = await runPlan(session, { ...plan, nodes: counted(plan.nodes), edges: counted(plan.edges) });
  const problems = await session.rows<Evidence['problems'][number]>(sql`
    SELECT code, "column", message, sum(count)::BIGINT AS count, coalesce(arg_min(left(value, 80), first_row, 3), []) AS examples
    FROM (SELECT code, "column", message, value, count(*) AS count, min("row") AS first_row FROM ${plan.rejects} GROUP BY ALL)
    GROUP BY ALL ORDER BY count DESC, "column" LIMIT ${MOST_PROBLEMS}`);
  const { files, nodes, edges, warnings } = report;
  return {
    files: distinct(files.map(({ file }) => file)),
    rows: sum(own.map(({ file }) => rowsRead(file.table))),
    nodes,
    edges,
    problems,
    warnings,
  };
}

/**
 * Runs the plan that a load would, for one mapping that fits the ontology. A large source is sampled, but references
 * are looked up in all of it. `project.mappings` are the other mappings, whose nodes its references may find too.
 */
export async function dryRun(session: Session, mapping: Mapping, project: Project): Promise<Evidence> {
  const whole = feedsOf({ ...project, mappings: [mapping] });
  const sample = sampled(whole, mapping);
  const evidence = await evidenceFrom(session, mapping, sample, project).catch((error) =>
    // A cell further down may settle what the sample leaves open.
    isRefusal(error) && error.question && sample[0] !== whole[0]
      ? evidenceFrom(session, mapping, whole, project)
      : Promise.reject(error),
  );
  return { ...evidence, totalRows: sum(whole.map(({ file }) => rowsRead(file.table))) };
}
