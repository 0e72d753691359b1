import { rm } from 'node:fs/promises';
import type { ProjectFolder } from '../../engine/folder/read-project';
import { refuseIssues } from '../../engine/model/document';
import { errorsOf } from '../../engine/model/issue';
import { Refusal } from '../../engine/model/refusal';
import { listed } from '../../engine/model/wording';
import { checkProject, describeIssue } from '../../engine/plan/check-project';
import { contentId } from '../../engine/sql/step';
import { audit, requireAdmin, type Scope } from '../access/scope';
import { requireUnerased } from '../erasure/erasures';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import { type Upload, writeToDisk } from '../sources/upload';
import {
  applyMappings,
  applyOntology,
  applyPreparers,
  applyRules,
  applySettings,
  type Change,
} from './apply-documents';
import { applySources } from './apply-sources';

export interface ProjectImport {
  changes: Change[];
  /** Send the folder again with this to apply just these changes. */
  digest: string;
  isApplied: boolean;
}

/** Thrown to roll back, so that the diff comes from the very steps that would apply it. */
class OnlyPreview extends Error {
  constructor(readonly result: ProjectImport) {
    super();
  }
}

const STEPS = [applySettings, applyOntology, applyPreparers, applySources, applyMappings, applyRules];

/** Gives a `ProjectFolder` as JSON. */
export const unpackJob: JobHandler = async ({ input }, _db, runTask) => {
  const folder = await runTask({ kind: 'unpack', path: JSON.parse(input) });
  return async () => JSON.stringify(folder);
};

async function receiveFolder(scope: Scope, body: Upload['body']): Promise<ProjectFolder> {
  const path = scope.engine.store.scratchPath();
  try {
    await writeToDisk({ name: 'The zip file', body }, path);
    return JSON.parse(await runJob(scope, 'unpack', path));
  } finally {
    await rm(path, { force: true });
  }
}

/** `body` is a zipped project folder. It applies, whole, only with the digest of the changes that it makes. */
export async function importProject(scope: Scope, body: Upload['body'], accepted?: string): Promise<ProjectImport> {
  requireAdmin(scope);
  const folder = await receiveFolder(scope, body);
  refuseIssues([
    ...folder.issues,
    ...errorsOf(checkProject(folder.project)).map((issue) => ({ ...issue, message: describeIssue(issue) })),
  ]);
  const tables = folder.sources.flatMap(({ files, deleted }) =>
    [...files, ...deleted.flatMap((entry) => entry.files)].map(({ table }) => table),
  );
  return scope.db
    .$transaction(async (tx) => {
      await requireUnerased(tx, scope, tables);
      const changes: Change[] = [];
      for (const step of STEPS) changes.push(...(await step(tx, scope.actor, folder)));
      const digest = contentId(changes);
      if (accepted === undefined) throw new OnlyPreview({ changes, digest, isApplied: false });
      if (accepted !== digest)
        throw new Refusal(
          'The workspace or the folder changed after you saw the differences, so nothing was applied. Look at them again.',
          'stale',
        );
      await audit(
        tx,
        scope.actor,
        'project.import',
        listed(
          changes.map(({ subject }) => subject),
          20,
        ) || 'no changes',
      );
      return { changes, digest, isApplied: true };
    })
    .catch((error) => (error instanceof OnlyPreview ? error.result : Promise.reject(error)));
}
