// Preparing and validating one file of a batch.

import { prepareTable } from '../intake/prepare';
import { type Replacement, replaceRecords } from '../intake/reprocess';
import { checkMapping } from '../model/check-mapping';
import type { Preparation } from '../model/importer';
import { errorsOf } from '../model/issue';
import type { Mapping } from '../model/mapping';
import type { Project } from '../model/project';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import type { StagedTable } from '../model/table';
import type { Validation } from '../model/version';
import { quoted } from '../model/wording';
import { feedsOfMapping, missingColumns } from '../plan/feeds';
import { type Sql, sql } from '../sql/sql';
import { given, stored } from '../sql/step';
import { unionAll } from '../sql/union';
import { planAlone } from './dry-run';
import { runningAlone } from './lenders';
import type { OnProgress } from './load';
import type { Session } from './session';

/** Each report is a write to the database. */
const PROGRESS_STEPS = 40;

export interface PrepareTask {
  kind: 'prepare';
  table: StagedTable;
  preparation: Preparation;
  settings: SourceSettings;
  /** Set when the result replaces a table that the batch has. */
  replaces?: Omit<Replacement, 'fresh' | 'settings'> & { validation?: Validation };
}

export interface Prepared {
  table: StagedTable;
  changed: number;
  failed: number;
  locked?: number;
  /** What is left of the earlier one, without the records that changed. */
  validation?: Validation;
}

export interface ValidateTask {
  kind: 'validate';
  placementId: string;
  /** Those that read the file. */
  mappings: Mapping[];
  project: Project;
}

async function validationFrom(session: Session, rejects: Sql): Promise<Validation> {
  const table = stored(
    sql`SELECT DISTINCT mapping, "row", "column", value, code, message FROM (${rejects}) ORDER BY "row", mapping, "column"`,
  );
  const counts = await session.row<Omit<Validation, 'tableId'>>(
    sql`SELECT count(*) AS errors, count(DISTINCT "row") AS records FROM ${table}`,
  );
  return { tableId: table.step.id, ...counts };
}

export async function runPrepare(
  session: Session,
  { table, preparation, settings, replaces }: PrepareTask,
  onProgress: OnProgress,
): Promise<Prepared> {
  let nextReport = 0;
  const report = (done: number): void => {
    if (done < nextReport) return;
    nextReport = done + table.rowCount / PROGRESS_STEPS;
    onProgress({ done, total: table.rowCount, step: 'Preparing records' });
  };
  report(0);
  const fresh = await prepareTable(session, table, preparation, { settings, onProgress: report });
  if (!replaces) return { table: fresh, changed: fresh.rowCount, failed: fresh.rejectedRows - table.rejectedRows };
  const { changedRows, ...replaced } = await replaceRecords(session, { ...replaces, fresh, settings });
  const earlier =
    replaces.validation &&
    sql`SELECT * FROM ${given(replaces.validation.tableId)} WHERE "row" NOT IN (SELECT "row" FROM ${changedRows})`;
  return { ...replaced, validation: earlier && (await validationFrom(session, earlier)) };
}

function refuseUnfit(mapping: Mapping, project: Project, placementId: string): void {
  const feeds = feedsOfMapping(mapping, project).filter(({ file }) => file.placementId === placementId);
  const [problem] = [...errorsOf(checkMapping(mapping, project.ontology)), ...feeds.flatMap(missingColumns)];
  if (problem) throw new Refusal(`Mapping ${quoted(mapping.name)}: ${problem.message}`);
}

/** Runs each mapping over the file as a load would, and publishes nothing. */
export async function runValidate(
  session: Session,
  { placementId, mappings, project }: ValidateTask,
  onProgress: OnProgress,
): Promise<Validation> {
  const rejects: Sql[] = [];
  for (const [done, mapping] of mappings.entries()) {
    onProgress({ done, total: mappings.length, step: `Validating with ${quoted(mapping.name)}` });
    refuseUnfit(mapping, project, placementId);
    const alone = runningAlone(mapping, {
      ...project,
      mappings: project.mappings.filter(({ name }) => name !== mapping.name),
    });
    const plan = await planAlone(
      session,
      alone,
      alone.own.filter(({ file }) => file.placementId === placementId),
    );
    rejects.push(sql`SELECT * FROM ${plan.rejects}`);
  }
  return validationFrom(session, unionAll(rejects));
}
