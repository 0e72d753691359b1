import { z } from 'zod';
import { RECORD_FILTERS } from '~/engine/model/table';
import type { Scope } from '~/services/access/scope';
import {
  deletePreparer,
  listPreparers,
  offerPreparers,
  offerRequestSchema,
  preparerSaveSchema,
  savePreparer,
  verificationSchema,
  verifyTransformer,
} from '~/services/records/preparers';
import { lockRecords, lockSchema, releaseReceived } from '~/services/records/records';
import { recordsRequestSchema, startRecordsJob } from '~/services/records/records-job';
import { uploadSampleFile } from '~/services/sample-company';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { describeUpload, detectColumns, includedFiles, listSources } from '~/services/sources/browse-sources';
import { answerQuestion, readingSettingsSchema, saveSettings } from '~/services/sources/change-source';
import { connectionSaveSchema, disconnect, saveConnection, startPull } from '~/services/sources/connections';
import type { StoredFile } from '~/services/sources/files';
import { addFiles, addToSources, newFilesSchema } from '~/services/sources/import-files';
import { previewUpload, readAsSourceDoes, restage, restagingSchema, sheetOf } from '~/services/sources/layouts';
import { listLoadSteps } from '~/services/sources/load-steps';
import { fileMoveSchema, moveFile, setExcluded } from '~/services/sources/place-files';
import { receiveFile } from '~/services/sources/upload';
import type { Need } from './operation';
import { bodyOf, GIVES_ID, nothing, one, operation, paged, paging } from './operation';
import { recordsView, sourceView } from './source-views';

const SEES: Need[] = ['sources:read|data:read'];
const UPLOADS: Need[] = ['sources:write|data:write'];
const CONNECTS: Need[] = ['sources:write', 'data:write'];

const described = async (scope: Scope, upload: Promise<StoredFile>): Promise<UploadSummary> =>
  describeUpload(scope, (await upload).id);

export const SOURCES = {
  upload: operation(
    'POST /uploads',
    'Upload a file, to add it to a source or attach it to a message',
    UPLOADS,
    z.object({
      name: z.string().describe('The file’s name'),
      source: z
        .string()
        .default('')
        .describe(
          'Reads it as this source’s newest file was read, or as a project folder that was imported since says',
        ),
    }),
    async (scope, { name, source }, request) => {
      const file = await receiveFile(scope, {
        name,
        body: bodyOf(request),
        statedBytes: Number(request.headers.get('content-length')),
      });
      return described(scope, readAsSourceDoes(scope, file, source));
    },
    { takes: 'application/octet-stream' },
  ),
  getUpload: operation('GET /uploads/{id}', 'An upload’s layout and counts', UPLOADS, one, (scope, { id }) =>
    describeUpload(scope, id),
  ),
  previewUpload: operation('GET /uploads/{id}/rows', 'An upload’s first rows', UPLOADS, one, (scope, { id }) =>
    previewUpload(scope, id),
  ),
  restage: operation(
    'POST /uploads/{id}/layout',
    'Read an upload with another layout, as a new upload',
    UPLOADS,
    restagingSchema,
    (scope, { id, layout }) => described(scope, restage(scope, id, layout)),
  ),
  sheetOf: operation(
    'POST /uploads/{id}/sheet',
    'Read another sheet of a workbook, as a new upload',
    UPLOADS,
    one.extend({ sheet: z.string() }),
    (scope, { id, sheet }) => described(scope, sheetOf(scope, id, sheet)),
  ),
  uploadSampleFile: operation('POST /uploads/sample', 'Upload the sample file', UPLOADS, nothing, (scope) =>
    described(scope, uploadSampleFile(scope)),
  ),

  listSources: operation('GET /sources', 'List the sources', SEES, paging, paged(listSources)),
  getSource: operation('GET /sources/{id}', 'A source, with its files and connection', SEES, one, (scope, { id }) =>
    sourceView(scope, id),
  ),
  loadSteps: operation(
    'GET /sources/{id}/tables',
    'The tables that a source feeds, and how far each is loaded',
    ['sources:read', 'data:read'],
    one,
    (scope, { id }) => listLoadSteps(scope, id),
  ),
  saveSettings: operation(
    'PUT /sources/{id}/settings',
    'Set how a source’s values are read',
    ['sources:write'],
    one.extend({ revision: z.int(), settings: readingSettingsSchema }),
    (scope, { id, revision, settings }) => saveSettings(scope, id, revision, settings),
  ),
  answerQuestion: operation(
    'POST /sources/answer',
    'Answer what a load asked about dates or numbers',
    ['sources:write'],
    z.object({ source: z.string(), answer: readingSettingsSchema }),
    (scope, { source, answer }) => answerQuestion(scope, source, answer),
  ),
  detectColumns: operation(
    'GET /columns',
    'The columns of an upload, or of a source’s newest file',
    ['sources:read'],
    z.object({ fileId: z.string().optional(), source: z.string().optional() }),
    detectColumns,
  ),
  saveConnection: operation(
    'POST /connections',
    'Connect a source to an API or a database, or change that, and pull',
    CONNECTS,
    connectionSaveSchema,
    saveConnection,
    GIVES_ID,
  ),
  disconnect: operation(
    'DELETE /sources/{id}/connection',
    'Forget a source’s connection',
    CONNECTS,
    one,
    (scope, { id }) => disconnect(scope, id),
  ),
  startPull: operation('POST /sources/{id}/pulls', 'Start a pull', ['data:write'], one, (scope, { id }) =>
    startPull(scope, id),
  ),

  includedFiles: operation(
    'GET /files',
    'The names and times of the files that loads read of a source',
    SEES,
    z.object({ source: z.string() }),
    (scope, { source }) => includedFiles(scope, source),
  ),
  addFiles: operation(
    'POST /files',
    'Add uploads to a source, and give its id. A new source needs write access to data sources too',
    ['data:write'],
    newFilesSchema,
    addFiles,
    GIVES_ID,
  ),
  addToSources: operation(
    'POST /files/many',
    'Add uploads to several sources, all or none',
    ['data:write'],
    z.object({ imports: z.array(newFilesSchema).min(1).max(100) }),
    (scope, { imports }) => addToSources(scope, imports),
  ),
  setExcluded: operation(
    'PUT /files/{id}/exclusion',
    'Leave a file out of later loads, or take it back',
    ['data:write'],
    one.extend({ isExcluded: z.boolean() }),
    (scope, { id, isExcluded }) => setExcluded(scope, id, isExcluded),
  ),
  moveFile: operation(
    'PUT /files/{id}/time',
    'Give a file another snapshot time',
    ['data:write'],
    fileMoveSchema,
    moveFile,
  ),
  getRecords: operation(
    'GET /files/{id}/records',
    'A file’s records, with their errors and locks',
    ['data:read'],
    one.extend({ show: z.enum(RECORD_FILTERS).default('all'), ...paging.shape }),
    (scope, { id, show, page }) => recordsView(scope, id, show, page),
  ),
  processRecords: operation(
    'POST /files/{placementId}/runs',
    'Validate, reprocess or transform a file',
    ['data:write'],
    recordsRequestSchema,
    startRecordsJob,
  ),
  lockRecords: operation(
    'POST /files/{placementId}/locks',
    'Lock or unlock records',
    ['data:write'],
    lockSchema,
    lockRecords,
  ),
  releaseReceived: operation(
    'DELETE /files/{id}/locks',
    'Lift the locks that destinations put on a file',
    ['admin'],
    one,
    (scope, { id }) => releaseReceived(scope, id),
  ),

  listPreparers: operation(
    'GET /preparers',
    'List the importers and transformers',
    ['sources:read'],
    paging,
    paged(listPreparers),
  ),
  preparers: operation(
    'POST /preparers/fitting',
    'The importers and transformers that fit some files',
    ['data:write'],
    offerRequestSchema,
    offerPreparers,
  ),
  savePreparer: operation(
    'POST /preparers',
    'Save an importer or transformer',
    ['sources:write'],
    preparerSaveSchema,
    savePreparer,
    GIVES_ID,
  ),
  deletePreparer: operation(
    'DELETE /preparers/{id}',
    'Delete an importer or transformer',
    ['sources:write'],
    one,
    (scope, { id }) => deletePreparer(scope, id),
  ),
  verifyTransformer: operation(
    'POST /preparers/verify',
    'Run a transformer on a sample',
    ['sources:write'],
    verificationSchema,
    verifyTransformer,
  ),
};
