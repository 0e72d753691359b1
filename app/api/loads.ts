import { z } from 'zod';
import { scheduleSchema } from '~/engine/model/schedule';
import { cancelJob } from '~/services/jobs/run-job';
import { downloadRejects, getLoad, listLoads } from '~/services/loads/browse-loads';
import { cleanUp, cleanUpSchema, previewCleanUp } from '~/services/loads/clean-up';
import {
  changesRequestSchema,
  compareVersions,
  comparisonSchema,
  versionChanges,
} from '~/services/loads/compare-versions';
import { discardVersion, makeCurrent, versionMoveSchema } from '~/services/loads/publish-version';
import { deleteSchedule, listSchedules, saveSchedule } from '~/services/loads/schedules';
import { loadRequestSchema, startLoad } from '~/services/loads/start-load';
import { loadSampleCompany } from '~/services/sample-company';
import type { Download, Need } from './operation';
import { GIVES_ID, nothing, one, operation, paged, paging } from './operation';

const READS: Need[] = ['data:read'];
const WRITES: Need[] = ['data:write'];
const cause = { mapping: z.string().optional(), code: z.string().optional(), column: z.string().optional() };

export const LOADS = {
  listLoads: operation(
    'GET /loads',
    'List the loads, newest first',
    READS,
    paging.extend({ onlyVersions: z.boolean().default(false) }),
    (scope, { page, ...filter }) => listLoads(scope, page, filter),
  ),
  startLoad: operation('POST /loads', 'Start a load', WRITES, loadRequestSchema, startLoad, GIVES_ID),
  getLoad: operation(
    'GET /loads/{id}',
    'A load’s progress, or its version, report and a page of rejects',
    READS,
    one.extend({ ...cause, ...paging.shape }),
    (scope, { id, page, ...filter }) => getLoad(scope, id, { page, cause: filter }),
  ),
  downloadRejects: operation(
    'GET /loads/{id}/rejects.csv',
    'A load’s rejects',
    READS,
    one.extend(cause),
    async (scope, { id, ...filter }): Promise<Download> => {
      const { number, body } = await downloadRejects(scope, id, filter);
      return { name: `rejects-version-${number}.csv`, body };
    },
    { sends: 'text/csv; charset=utf-8' },
  ),
  cancelJob: operation(
    'POST /jobs/{id}/cancel',
    'Cancel a load, pull, push or the work on a file',
    WRITES,
    one,
    (scope, { id }) => cancelJob(scope, id),
  ),
  loadSampleCompany: operation(
    'POST /loads/sample',
    'Fill an empty workspace with the sample company, and load it',
    ['ontology:write', 'sources:write', 'data:write'],
    nothing,
    loadSampleCompany,
    GIVES_ID,
  ),

  makeCurrent: operation(
    'PUT /versions/current',
    'Approve a version, or roll back to one. Anything but a trial with no holds is for an administrator',
    WRITES,
    versionMoveSchema,
    makeCurrent,
  ),
  discardVersion: operation(
    'POST /versions/{number}/discard',
    'Discard a version that waits',
    WRITES,
    z.object({ number: z.int() }),
    (scope, { number }) => discardVersion(scope, number),
  ),
  compareVersions: operation(
    'GET /versions/diff',
    'Count what differs between two versions',
    READS,
    comparisonSchema,
    compareVersions,
  ),
  versionChanges: operation(
    'GET /versions/diff/rows',
    'The rows of one table that differ between two versions',
    READS,
    changesRequestSchema,
    versionChanges,
  ),
  previewCleanUp: operation(
    'GET /versions/clean-up',
    'What a clean-up would free',
    ['admin'],
    cleanUpSchema,
    previewCleanUp,
  ),
  cleanUp: operation('POST /versions/clean-up', 'Free the tables of old versions', ['admin'], cleanUpSchema, cleanUp),

  listSchedules: operation('GET /schedules', 'List the schedules', READS, paging, paged(listSchedules)),
  saveSchedule: operation(
    'POST /schedules',
    'Add a schedule, or with its id change one',
    WRITES,
    scheduleSchema.extend(one.partial().shape),
    saveSchedule,
  ),
  deleteSchedule: operation('DELETE /schedules/{id}', 'Delete a schedule', WRITES, one, (scope, { id }) =>
    deleteSchedule(scope, id),
  ),
};
