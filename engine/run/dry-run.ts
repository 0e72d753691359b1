import { distinct, sum } from '../model/collections';
import { usedColumns } from '../model/column-uses';
import { refuseIssues } from '../model/document';
import { errorsOf } from '../model/issue';
import { findsOnly, isEnabled, type MappedNode, type Mapping } from '../model/mapping';
import { named, type Ontology } from '../model/ontology';
import type { Project } from '../model/project';
import { isRefusal } from '../model/refusal';
import { corrects } from '../model/roles';
import type { StagedTable } from '../model/table';
import type { Evidence } from '../model/version';
import { checkProject, checkTenant } from '../plan/check-project';
import { type Feed, feedsOf } from '../plan/feeds';
import { planLoad } from '../plan/load';
import type { PlannedTable } from '../plan/publish';
import { sql } from '../sql/sql';
import { asView } from '../sql/step';
import { runPlan } from './load';
import type { Session } from './session';
import { surveyFeeds } from './survey';

const MOST_PROBLEMS = 20;
const SAMPLED_CELLS = 200_000;
const LEAST_SAMPLED_ROWS = 1_000;

const rowsRead = ({ rowCount, rejectedRows, lastRow, layout }: StagedTable): number =>
  Math.min(rowCount + rejectedRows, lastRow - layout.headerRow);

/** A mapping cut down to what the references are looked up in. Its subject stays, since it says which records count. */
function asLender(mapping: Mapping, references: readonly MappedNode[], { entities }: Ontology): Mapping {
  const wanting = (node: MappedNode): MappedNode[] => references.filter(({ entity }) => entity === node.entity);
  const lends = (node: MappedNode): boolean => wanting(node).length > 0 && !findsOnly(mapping, node);
  if (corrects(mapping))
    return mapping.nodes.some((node) => wanting(node).length) ? mapping : { ...mapping, nodes: [] };
  const kept = mapping.nodes.some(lends) ? mapping.nodes.filter((node, index) => index === 0 || lends(node)) : [];
  const nodes = kept.map((node) => {
    const needed = [
      ...(named(entities, node.entity)?.key ?? []),
      ...[node, ...wanting(node)].map(({ match }) => match?.property),
    ];
    return {
      ...node,
      properties: Object.fromEntries(Object.entries(node.properties).filter(([name]) => needed.includes(name))),
    };
  });
  return { ...mapping, nodes, relations: [], events: [] };
}

/** The feeds in which a mapping's references and corrections are looked up: its own and the other mappings', always whole. */
function lendingFeeds(mapping: Mapping, project: Project): Feed[] {
  const references = mapping.nodes.filter((node) => findsOnly(mapping, node));
  const corrected = corrects(mapping) ? mapping.nodes.map(({ entity }) => entity) : [];
  const lend = (lender: Mapping): Mapping =>
    lender.nodes.some(({ entity }) => corrected.includes(entity))
      ? { ...lender }
      : { ...asLender(lender, references, project.ontology) };
  const hasNodes = ({ nodes }: Mapping): boolean => nodes.length > 0;
  const others = project.mappings.filter(isEnabled).map(lend).filter(hasNodes);
  const broken = new Set(errorsOf(checkProject({ ...project, mappings: others })).map((issue) => issue.mapping));
  return feedsOf({
    ...project,
    mappings: [lend(mapping), ...others.filter(({ name }) => !broken.has(name))].filter(hasNodes),
  });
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
  const surveys = await surveyFeeds(session, project.ontology, [...own, ...lendingFeeds(mapping, project)]);
  // Comparing batches pays only where the differences are kept.
  const plan = planLoad(surveys, { only: mapping, comparesFrom: Number.POSITIVE_INFINITY });
  // Only counts are wanted, so the tables are not built.
  const counted = <T extends PlannedTable>(tables: T[]): T[] =>
    tables.filter(({ feeds }) => feeds.length > 0).map((planned) => ({ ...planned, table: asView(planned.table) }));
  const { report } = await runPlan(session, {
    ...plan,
    nodes: counted(plan.nodes),
    edges: counted(plan.edges),
    events: counted(plan.events),
  });
  const problems = await session.rows<Evidence['problems'][number]>(sql`
    SELECT code, "column", message, sum(count)::BIGINT AS count, coalesce(arg_min(left(value, 80), first_row, 3), []) AS examples
    FROM (SELECT code, "column", message, value, count(*) AS count, min("row") AS first_row FROM ${plan.rejects} GROUP BY ALL)
    GROUP BY ALL ORDER BY count DESC, "column" LIMIT ${MOST_PROBLEMS}`);
  const { files, nodes, edges, events, warnings } = report;
  return {
    files: distinct(files.map(({ file }) => file)),
    rows: sum(own.map(({ file }) => rowsRead(file.table))),
    nodes,
    edges,
    events,
    problems,
    warnings,
  };
}

/**
 * Runs the plan that a load would, for one mapping that fits the ontology. A large source is sampled, but references
 * are looked up in all of it. `project.mappings` are the other mappings, whose nodes its references may find too.
 */
export async function dryRun(session: Session, mapping: Mapping, project: Project): Promise<Evidence> {
  refuseIssues(checkTenant(mapping, project));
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
