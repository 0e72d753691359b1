import { allows } from '../engine/model/grants';
import type { FileView, WorkspaceView } from './view';

/** A file's profile, without the samples of a stored file for someone who may not read data. */
export async function profileFor(view: WorkspaceView, file: FileView): ReturnType<WorkspaceView['profile']> {
  const { profile, facts } = await view.profile(file);
  if (allows(view.grants, 'data', 'read')) return { profile, facts };
  return { profile: { ...profile, columns: profile.columns.map((column) => ({ ...column, samples: [] })) }, facts };
}
