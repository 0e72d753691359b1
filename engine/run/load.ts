import { distinct, sum } from '../model/collections';
import { refuseIssues } from '../model/document';
import { errorsOf } from '../model/issue';
import { isEnabled } from '../model/mapping';
import { ownersOf } from '../model/ontology';
import type { Project } from '../model/project';
import { vaultShapes } from '../model/vault-tables';
import type { GraphTable, Manifest, Progress } from '../model/version';
import { counted, quoted } from '../model/wording';
import { checkProject, describeIssue } from '../plan/check-project';
import { expand } from '../plan/expand';
import { feedsOf } from '../plan/feeds';
import { type LoadPlan, type PlanOptions, planLoad } from '../plan/load';
import type { PlannedTable } from '../plan/publish';
import { join, NOTHING, type Sql, sql, TRUE } from '../sql/sql';
import { storedIdsBehind } from '../sql/step';
import { type PlannedVaultTable, planVault } from '../vault/plan-vault';
import { accountForRows } from './accounts';
import { countVault, keepVaultSql, vaultWarnings } from './build-vault';
import type { Session } from './session';
import { storedAmong } from './store';
import { surveyFeeds } from './survey';

export type OnProgress = (progress: Progress) => void;

/** Call it as each step starts. */
type Announce = (step: string) => void;

const IS_CURRENT = sql`_valid_to IS NULL`;

async function buildTables(
  session: Session,
  { nodes, edges, events, rejects }: LoadPlan,
  vault: readonly PlannedVaultTable[],
  announce: Announce,
): Promise<void> {
  const planned: Omit<PlannedTable, 'feeds'>[] = [...nodes, ...edges, ...events, ...vault];
  const work = [
    ...planned.map(({ name, table, disagreements = NOTHING }) => ({
      step: `Building ${name}`,
      tables: join([table, disagreements]),
    })),
    { step: 'Collecting rejects', tables: rejects },
  ];
  await session.each(work, ({ step, tables }) => {
    announce(step);
    return session.prepare(tables);
  });
}

async function countTables(
  session: Session,
  planned: readonly PlannedTable[],
  isCounted: Sql,
): Promise<{ tables: GraphTable[]; counts: Record<string, number>; warnings: string[] }> {
  const counts: [string, number][] = [];
  const warnings: string[] = [];
  for (const { name, table, disagreements } of planned) {
    counts.push([name, await session.value<number>(sql`SELECT count(*) FROM ${table} WHERE ${isCounted}`)]);
    const disagreeing = disagreements ? await session.value<number>(sql`SELECT count FROM ${disagreements}`) : 0;
    if (disagreeing)
      warnings.push(
        `${name}: rows of one batch disagree in ${counted(disagreeing, 'case')}. The last filled cell was kept.`,
      );
  }
  const tables = planned.map(({ name, table, feeds }) => ({ name, tableId: table.step.id, feeds }));
  return { tables, counts: Object.fromEntries(counts), warnings };
}

async function churningEntities(session: Session, { nodes }: LoadPlan): Promise<string[]> {
  const names: string[] = [];
  for (const { name, churn } of nodes)
    if (churn && (await session.value<boolean>(sql`FROM ${churn}`))) names.push(name);
  return names;
}

async function misfitWarnings(session: Session, { nodes }: LoadPlan): Promise<string[]> {
  const warnings: string[] = [];
  for (const { rule, count } of nodes.flatMap(({ misfits = [] }) => misfits)) {
    const found = await session.value<number>(sql`FROM ${count}`);
    if (found)
      warnings.push(
        `The rule ${quoted(rule)} gave ${counted(found, 'result')} that its property cannot take, which became unknown.`,
      );
  }
  return warnings;
}

export async function runPlan(
  session: Session,
  plan: LoadPlan,
  vaultPlan: readonly PlannedVaultTable[],
  announce: Announce = () => {},
): Promise<Omit<Manifest, 'storedIds'>> {
  await buildTables(session, plan, vaultPlan, announce);
  const nodes = await countTables(session, plan.nodes, IS_CURRENT);
  const edges = await countTables(session, plan.edges, IS_CURRENT);
  const events = await countTables(session, plan.events, TRUE);
  const vault = await countVault(session, vaultPlan);
  const byCode = await session.rows<{ code: string; count: number }>(
    sql`SELECT code, count(*) AS count FROM ${plan.rejects} GROUP BY code ORDER BY count DESC, code`,
  );
  const { files, warnings, damagedSnapshots } = await accountForRows(session, plan);
  const churning = await churningEntities(session, plan);
  const ruleWarnings = await misfitWarnings(session, plan);
  return {
    nodes: nodes.tables,
    edges: edges.tables,
    events: events.tables,
    rejectsTableId: plan.rejects.step.id,
    leftOutTableId: plan.leftOut.step.id,
    vault,
    damagedSnapshots,
    churning,
    report: {
      nodes: nodes.counts,
      edges: edges.counts,
      events: events.counts,
      vault: Object.fromEntries(vault.map(({ name, rows }) => [name, rows])),
      rejects: sum(byCode.map(({ count }) => count)),
      rejectsByCode: Object.fromEntries(byCode.map(({ code, count }) => [code, count])),
      files,
      warnings: [
        ...warnings,
        ...churning.map(
          (name) => `${name}: the snapshots mostly end each other. Is the event date the date of the snapshot?`,
        ),
        ...nodes.warnings,
        ...ruleWarnings,
        ...edges.warnings,
      ],
    },
  };
}

/** Builds a data version's tables in the store. Nothing is current until the caller records the manifest. */
export async function loadProject(
  session: Session,
  whole: Project,
  { onProgress, ...options }: Omit<PlanOptions, 'only'> & { onProgress?: OnProgress } = {},
): Promise<Manifest> {
  const project = { ...whole, mappings: whole.mappings.filter(isEnabled) };
  refuseIssues(errorsOf(checkProject(project)).map((issue) => ({ ...issue, message: describeIssue(issue) })));

  const { ontology } = project;
  const expanded = expand(project);
  const feeds = feedsOf(expanded);
  const total = feeds.length + ownersOf(ontology).length + vaultShapes(project.mappings, ontology).length + 1;
  let done = 0;
  const announce: Announce = (step) => onProgress?.({ done: done++, total, step });
  const surveys = await surveyFeeds(session, expanded, feeds, ({ file }) => announce(`Reading ${file.name}`));
  const plan = planLoad(surveys, options);
  const vault = planVault(surveys, plan.cast);
  const built = await runPlan(session, plan, vault, announce);
  built.report.warnings.push(...vaultWarnings(surveys));
  await session.prepare(plan.leftOut);
  const vaultSqlId = await keepVaultSql(session, vault);
  const tables = [...plan.nodes, ...plan.edges, ...plan.events, ...vault].map(({ table }) => table);
  const storedIds = distinct([...session.storedIds, ...storedIdsBehind([...tables, plan.rejects, plan.leftOut])]);
  return {
    ...built,
    vaultSettings: project.vault,
    vaultSqlId,
    storedIds: (await storedAmong(session.store, storedIds)).sort(),
  };
}
