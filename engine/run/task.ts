// The long work that a server hands to a child process, which knows the store but no database.

import type { Erased, EraseTask } from '../erase/erase';
import type { Excerpt } from '../export/excerpt';
import { exportVersion } from '../export/export-version';
import type { ProjectFolder } from '../folder/read-project';
import type { UnpackTask } from '../folder/unpack-project';
import type { FileToStage } from '../intake/file-kind';
import { stageFile } from '../intake/stage';
import type { ExportFormat } from '../model/export';
import type { Project } from '../model/project';
import type { Question, RefusalKind } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Manifest, Progress, Validation } from '../model/version';
import type { Pulled, PullTask } from '../pull/pull';
import { type Pushed, type PushTask, push } from '../push/push';
import { findHolds } from '../query/holds';
import { writeSortedCopies } from '../query/sorted-copies';
import type { GraphVersion } from '../query/version';
import type { ExchangeOptions } from '../trino/exchange';
import { type Prepared, type PrepareTask, runPrepare, runValidate, type ValidateTask } from './batch-task';
import type { Engine } from './engine';
import { loadProject, type OnProgress } from './load';
import { Store, type StoreOptions } from './store';

export type Task =
  | PrepareTask
  | ValidateTask
  | PullTask
  | PushTask
  | EraseTask
  | UnpackTask
  | { kind: 'sort'; version: GraphVersion }
  | { kind: 'export'; excerpt: Excerpt; format: ExportFormat; folder: string }
  | { kind: 'stage'; file: FileToStage }
  | { kind: 'load'; project: Project; current?: GraphVersion };

export interface TaskResults {
  stage: StagedTable;
  prepare: Prepared;
  pull: Pulled | undefined;
  push: Pushed;
  erase: Erased;
  unpack: ProjectFolder;
  export: undefined;
  sort: undefined;
  validate: Validation;
  /** `holds` are the reasons not to replace `current` without approval. */
  load: { manifest: Manifest; holds: string[] };
}

export interface TaskOrder {
  store: StoreOptions;
  /** Set for a load whose shared steps run on Trino. */
  exchange?: ExchangeOptions;
  task: Task;
}

export type TaskMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'query'; nextUri: string }
  | { type: 'done'; result: TaskResults[Task['kind']]; bytesHeld: number }
  | { type: 'refused'; message: string; kind: RefusalKind; question?: Question }
  | { type: 'fault'; message: string };

export async function runTask(
  idle: Engine,
  { store, exchange, task }: TaskOrder,
  tell: (message: TaskMessage) => void,
): Promise<TaskResults[Task['kind']]> {
  const onProgress: OnProgress = (progress) => tell({ type: 'progress', progress });
  const engine = idle.over(new Store(store));
  // Staging fills whatever it is given with buffers, and is no faster for it.
  await engine.limitMemory(task.kind === 'stage' || task.kind === 'pull' ? 0.7 : 1);
  return engine.write<TaskResults[Task['kind']]>(async (session) => {
    if (task.kind === 'stage') return stageFile(session, task.file);
    if (task.kind === 'pull') return (await import('../pull/pull')).pull(session, task, onProgress);
    if (task.kind === 'erase') return (await import('../erase/erase')).erase(session, task, onProgress);
    if (task.kind === 'unpack') return (await import('../folder/unpack-project')).unpackProject(engine, task);
    if (task.kind === 'sort') return writeSortedCopies(session, task.version);
    if (task.kind === 'push') return push(session, task, onProgress);
    if (task.kind === 'export') return void (await exportVersion(session, task.excerpt, task.folder, task.format));
    if (task.kind === 'prepare') return runPrepare(session, task, onProgress);
    if (task.kind === 'validate') return runValidate(session, task, onProgress);
    const { project, current } = task;
    const load = exchange
      ? (await import('../trino/load')).loadingWith(exchange, (nextUri) => tell({ type: 'query', nextUri }))
      : loadProject;
    const manifest = await load(session, project, { onProgress });
    return { manifest, holds: await findHolds(session, current, { ontology: project.ontology, manifest }) };
  });
}
