import { distinct, sum } from '../model/collections';
import { usedColumns } from '../model/column-uses';
import type { Mapping } from '../model/mapping';
import type { Project } from '../model/project';
import type { Evidence } from '../model/version';
import type { Feed } from '../plan/feeds';
import { type LoadPlan, planLoad, type Surveys } from '../plan/load';
import type { PlannedTable } from '../plan/publish';
import { sql } from '../sql/sql';
import { asView } from '../sql/step';
import { planVault } from '../vault/plan-vault';
import { type Alone, runningAlone } from './lenders';
import { runPlan } from './load';
import { onSample, rowsRead } from './sampling';
import type { Session } from './session';
import { surveyFeeds } from './survey';

const MOST_PROBLEMS = 20;

const surveyAlone = (session: Session, { project, lending }: Alone, own: readonly Feed[]): Promise<Surveys> =>
  surveyFeeds(session, project, [...own, ...lending]);

/** Comparing batches pays only where the differences are kept. */
const planFrom = (surveys: Surveys, { only }: Alone): LoadPlan =>
  planLoad(surveys, { only, comparesFrom: Number.POSITIVE_INFINITY });

export const planAlone = async (session: Session, alone: Alone, own: readonly Feed[]): Promise<LoadPlan> =>
  planFrom(await surveyAlone(session, alone, own), alone);

async function evidenceFrom(session: Session, alone: Alone, own: readonly Feed[]): Promise<Evidence> {
  const surveys = await surveyAlone(session, alone, own);
  const plan = planFrom(surveys, alone);
  // Only counts are wanted, so the tables are not built.
  const counted = <T extends PlannedTable>(tables: T[]): T[] =>
    tables.filter(({ feeds }) => feeds.length > 0).map((planned) => ({ ...planned, table: asView(planned.table) }));
  const { report } = await runPlan(
    session,
    {
      ...plan,
      nodes: counted(plan.nodes),
      edges: counted(plan.edges),
      events: counted(plan.events),
    },
    planVault(surveys, plan.cast).map((planned) => ({ ...planned, table: asView(planned.table) })),
  );
  const problems = await session.rows<Evidence['problems'][number]>(sql`
    SELECT code, "column", message, sum(count)::BIGINT AS count, coalesce(arg_min(left(value, 80), first_row, 3), []) AS examples
    FROM (SELECT code, "column", message, value, count(*) AS count, min("row") AS first_row FROM ${plan.rejects} GROUP BY ALL)
    GROUP BY ALL ORDER BY count DESC, "column" LIMIT ${MOST_PROBLEMS}`);
  const { files, nodes, edges, events, vault, warnings } = report;
  return {
    files: distinct(files.map(({ file }) => file)),
    rows: rowsRead(own),
    totalRows: rowsRead(alone.own),
    filtered: sum(files.map(({ filtered }) => filtered)),
    loaded: sum(files.map(({ loaded }) => loaded)),
    nodes,
    edges,
    events,
    vault,
    problems,
    warnings,
  };
}

/**
 * Runs the plan that a load would, for one mapping that fits the ontology. A large source is sampled, but references
 * are looked up in all of it. `project.mappings` are the other mappings, whose nodes its references may find too.
 */
export async function dryRun(session: Session, mapping: Mapping, project: Project): Promise<Evidence> {
  const alone = runningAlone(mapping, project);
  const melted = distinct(alone.own.map((feed) => feed.melted?.name)).length;
  return onSample(alone.own, (usedColumns(mapping).length || 1) * melted, (own) => evidenceFrom(session, alone, own));
}
