// The long work that a server hands to a child process, which knows the store but no database.
import { type FileToStage, stageFile } from '../intake/stage';
import type { Project } from '../model/project';
import type { Question, RefusalKind } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Manifest, Progress } from '../model/version';
import { Engine } from './engine';
import { loadProject, type OnProgress } from './load';
import { Store, type StoreOptions } from './store';

export type Task = { kind: 'stage'; file: FileToStage } | { kind: 'load'; project: Project };

export interface TaskResults {
  stage: StagedTable;
  load: Manifest;
}

export interface TaskOrder {
  store: StoreOptions;
  task: Task;
}

export type TaskMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; result: TaskResults[Task['kind']] }
  | { type: 'refused'; message: string; kind: RefusalKind; question?: Question }
  | { type: 'fault'; message: string };

export async function runTask({ store, task }: TaskOrder, onProgress: OnProgress): Promise<TaskResults[Task['kind']]> {
  const engine = await Engine.open(new Store(store));
  return engine.write<TaskResults[Task['kind']]>((session) =>
    task.kind === 'stage' ? stageFile(session, task.file) : loadProject(session, task.project, { onProgress }),
  );
}
