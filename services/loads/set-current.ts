import { queueAutomaticPushes } from '../outputs/push-job';
import type { Db } from '../runtime/runtime';

/** Wake the job runner once the transaction has ended. */
export async function setCurrentVersion(tx: Db, workspaceId: string, versionId: string): Promise<void> {
  await tx.workspace.update({ where: { id: workspaceId }, data: { currentVersionId: versionId } });
  await queueAutomaticPushes(tx, workspaceId);
}
