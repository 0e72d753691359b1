import { distinct, sum } from '../model/collections';
import { refuseIssues } from '../model/document';
import { errorsOf } from '../model/issue';
import { isEnabled, type Mapping } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import type { Project } from '../model/project';
import type { FileAccount, GraphTable, Manifest, Progress } from '../model/version';
import { counted } from '../model/wording';
import { checkProject, describeIssue } from '../plan/check-project';
import { type Feed, feedsOf, labelOf } from '../plan/feeds';
import { type LoadPlan, planLoad, type SurveyedFeed } from '../plan/load';
import type { PlannedTable } from '../plan/publish';
import { sql } from '../sql/sql';
import type { Session } from './session';
import { surveyFeed } from './survey';

export type OnProgress = (progress: Progress) => void;

/** Call it as each step starts. */
type Announce = (step: string) => void;

async function buildTables(
  session: Session,
  planned: readonly PlannedTable[],
  announce: Announce,
): Promise<{ tables: GraphTable[]; counts: Record<string, number>; warnings: string[] }> {
  const counts: [string, number][] = [];
  const warnings: string[] = [];
  for (const { name, table, disagreements } of planned) {
    announce(`Building ${name}`);
    counts.push([name, await session.value<number>(sql`SELECT count(*) FROM ${table} WHERE _valid_to IS NULL`)]);
    const disagreeing = disagreements ? await session.value<number>(sql`SELECT count FROM ${disagreements}`) : 0;
    if (disagreeing)
      warnings.push(
        `${name}: rows of one batch disagree in ${counted(disagreeing, 'case')}. The last filled cell was kept.`,
      );
  }
  const tables = planned.map(({ name, table, feeds }) => ({ name, tableId: table.step.id, feeds }));
  return { tables, counts: Object.fromEntries(counts), warnings };
}

async function accountForRows(session: Session, { accounts }: LoadPlan): Promise<FileAccount[]> {
  const files: FileAccount[] = [];
  for (const { feed, counts } of accounts) {
    const { rejected, rejects, overridden } = await session.row<
      Pick<FileAccount, 'rejected' | 'rejects' | 'overridden'>
    >(sql`FROM ${counts}`);
    const rows = feed.file.table.rowCount + feed.file.table.rejectedRows;
    files.push({ ...labelOf(feed), rows, loaded: rows - overridden - rejected, overridden, rejected, rejects });
  }
  return files;
}

function fileWarnings({ accounts }: LoadPlan): string[] {
  return distinct(accounts.map(({ feed }) => feed.file)).flatMap(({ name, table }) =>
    [...table.warnings, ...(table.rowCount ? [] : ['It has no records.'])].map((warning) => `${name}: ${warning}`),
  );
}

export async function planFeeds(
  session: Session,
  ontology: Ontology,
  feeds: readonly Feed[],
  only?: Mapping,
  announce?: Announce,
): Promise<LoadPlan> {
  const surveyed: SurveyedFeed[] = [];
  for (const feed of feeds) {
    announce?.(`Reading ${feed.file.name}`);
    surveyed.push(await surveyFeed(session, feed, ontology));
  }
  return planLoad(ontology, surveyed, only);
}

export async function runPlan(session: Session, plan: LoadPlan, announce: Announce = () => {}): Promise<Manifest> {
  const nodes = await buildTables(session, plan.nodes, announce);
  const edges = await buildTables(session, plan.edges, announce);
  announce('Collecting rejects');
  const byCode = await session.rows<{ code: string; count: number }>(
    sql`SELECT code, count(*) AS count FROM ${plan.rejects} GROUP BY code ORDER BY count DESC, code`,
  );
  return {
    nodes: nodes.tables,
    edges: edges.tables,
    rejectsTableId: plan.rejects.step.id,
    report: {
      nodes: nodes.counts,
      edges: edges.counts,
      rejects: sum(byCode.map(({ count }) => count)),
      rejectsByCode: Object.fromEntries(byCode.map(({ code, count }) => [code, count])),
      files: await accountForRows(session, plan),
      warnings: [...fileWarnings(plan), ...nodes.warnings, ...edges.warnings],
    },
  };
}

/** Builds a data version's tables in the store. Nothing is current until the caller records the manifest. */
export async function loadProject(session: Session, whole: Project, onProgress?: OnProgress): Promise<Manifest> {
  const project = { ...whole, mappings: whole.mappings.filter(isEnabled) };
  refuseIssues(errorsOf(checkProject(project)).map((issue) => ({ ...issue, message: describeIssue(issue) })));

  const { entities, relationships } = project.ontology;
  const feeds = feedsOf(project);
  const total = feeds.length + entities.length + relationships.length + 1;
  let done = 0;
  const announce: Announce = (step) => onProgress?.({ done: done++, total, step });
  return runPlan(session, await planFeeds(session, project.ontology, feeds, undefined, announce), announce);
}
