import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProjectFolder } from '../../engine/folder/read-project';
import type { UnpackTask } from '../../engine/folder/unpack-project';
import { refuseIssues, sameDocument } from '../../engine/model/document';
import { errorsOf } from '../../engine/model/issue';
import { Refusal } from '../../engine/model/refusal';
import { listed } from '../../engine/model/wording';
import { checkProject, describeIssue } from '../../engine/plan/check-project';
import { Store } from '../../engine/run/store';
import { contentId } from '../../engine/sql/step';
import { audit, requireAdmin, type Scope } from '../access/scope';
import { requireUnerased } from '../erasure/erasures';
import type { JobHandler } from '../jobs/job';
import { runJob } from '../jobs/run-job';
import type { Db } from '../runtime/runtime';
import { type Upload, writeToDisk } from '../sources/upload';
import { namedFiles } from '../storage/named-files';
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

interface Trial {
  changes: Change[];
  /** The stored files that the workspace would name. */
  named: string[];
}

/** Thrown to roll back, so that the diff comes from the very steps that would apply it. */
class OnlyTried extends Error {
  constructor(readonly trial: Trial) {
    super();
  }
}

const STEPS = [applySettings, applyOntology, applyPreparers, applySources, applyMappings, applyRules];

/** Gives a `ProjectFolder` as JSON. */
export const unpackJob: JobHandler = async ({ input }, _db, runTask) => {
  const folder = await runTask(JSON.parse(input) as UnpackTask);
  return async () => JSON.stringify(folder);
};

async function applySteps(tx: Db, { actor }: Scope, folder: ProjectFolder): Promise<Change[]> {
  const changes: Change[] = [];
  for (const step of STEPS) changes.push(...(await step(tx, actor, folder)));
  return changes;
}

const tryFolder = (scope: Scope, folder: ProjectFolder): Promise<Trial> =>
  scope.db
    .$transaction(async (tx) => {
      throw new OnlyTried({
        changes: await applySteps(tx, scope, folder),
        named: await namedFiles(tx, scope.actor.workspaceId),
      });
    })
    .catch((error) => (error instanceof OnlyTried ? error.trial : Promise.reject(error)));

/** Of what is shown, and of the contents that it only sums up. */
const digestOf = (
  changes: readonly Change[],
  { project: { sources: _, ...documents }, preparers, sources }: ProjectFolder,
): string =>
  contentId(
    changes,
    documents,
    preparers,
    sources.map(({ files }) => files.map(({ hash }) => hash)),
  );

/** Moves the files that the workspace will name into its store. Gives their keys. */
async function adopt(store: Store, unpacked: Store, named: readonly string[]): Promise<string[]> {
  const keys = (await unpacked.list()).map(({ key }) => key).filter((key) => named.includes(key));
  for (const key of keys) await store.keep(join(unpacked.options.root, key), key);
  return keys;
}

const outdated = (): Refusal =>
  new Refusal(
    'The workspace or the folder changed after you saw the differences, so nothing was applied. Look at them again.',
    'stale',
  );

/** `body` is a zipped project folder. It applies, whole, only with the digest of the changes that it makes. */
export async function importProject(scope: Scope, body: Upload['body'], accepted?: string): Promise<ProjectImport> {
  requireAdmin(scope);
  const { store } = scope.engine;
  const storeRoot = store.scratchPath();
  try {
    const unpacked = new Store({ root: storeRoot, durable: true });
    const task: UnpackTask = { kind: 'unpack', path: unpacked.scratchPath(), storeRoot };
    await writeToDisk({ name: 'The zip file', body }, task.path);
    const folder: ProjectFolder = JSON.parse(await runJob(scope, 'unpack', task));
    refuseIssues([
      ...folder.issues,
      ...errorsOf(checkProject(folder.project)).map((issue) => ({ ...issue, message: describeIssue(issue) })),
    ]);
    const { changes, named } = await tryFolder(scope, folder);
    const digest = digestOf(changes, folder);
    if (accepted === undefined) return { changes, digest, isApplied: false };
    if (accepted !== digest) throw outdated();
    const keys = await adopt(store, unpacked, named);
    await scope.db.$transaction(async (tx) => {
      await requireUnerased(tx, scope, keys);
      if (!sameDocument(await applySteps(tx, scope, folder), changes)) throw outdated();
      await audit(
        tx,
        scope.actor,
        'project.import',
        listed(
          changes.map(({ subject }) => subject),
          20,
        ) || 'no changes',
      );
    });
    return { changes, digest, isApplied: true };
  } finally {
    await rm(storeRoot, { recursive: true, force: true });
  }
}
