import { type ProjectFolder, readProjectFolder, withDeletedMappings } from '../engine/folder/read-project';
import { stageFile } from '../engine/intake/stage';
import { refuseIssues } from '../engine/model/document';
import type { Project } from '../engine/model/project';
import type { Engine } from '../engine/run/engine';
import { localFile } from './scratch-engine';

export const readFolder = (engine: Engine, root: string): Promise<ProjectFolder> =>
  readProjectFolder({
    engine,
    root,
    stage: async (session, path, name, settings) => ({
      staged: await stageFile(session, await localFile(path, settings, name)),
    }),
  });

export async function readProject(engine: Engine, root: string): Promise<Project> {
  const folder = await readFolder(engine, root);
  refuseIssues(folder.issues);
  return withDeletedMappings(folder);
}
