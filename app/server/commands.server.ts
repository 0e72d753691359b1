// Everything that the browser can ask of the services, by name. Each service checks its own permissions.

import { z } from 'zod';
import { draftSchema } from '~/engine/model/draft';
import { nameSchema } from '~/engine/model/names';
import { scheduleSchema } from '~/engine/model/schedule';
import { vaultSettingsSchema } from '~/engine/model/vault';
import { emailSchema } from '~/services/access/account-form';
import { invite, withdrawInvitation } from '~/services/access/invitations';
import { removeMember, roleSchema, setRole } from '~/services/access/members';
import type { Scope } from '~/services/access/scope';
import { confirmAction, setCardState } from '~/services/copilot/cards';
import {
  currentConversation,
  deleteConversation,
  listConversations,
  switchConversation,
} from '~/services/copilot/conversations';
import { modelFormSchema, removeModel, saveModel, setSharesSamples } from '~/services/copilot/model-settings';
import { saveAndFollowUp } from '~/services/copilot/save-and-follow-up';
import { testConnection } from '~/services/copilot/test-connection';
import { findAnything } from '~/services/find';
import { cancelJob } from '~/services/jobs/run-job';
import { cleanUp, cleanUpSchema, previewCleanUp } from '~/services/loads/clean-up';
import {
  changesRequestSchema,
  compareVersions,
  comparisonSchema,
  versionChanges,
} from '~/services/loads/compare-versions';
import { getNeighbours, neighboursRequestSchema, viewpointSchema } from '~/services/loads/explore';
import { removeLeftover } from '~/services/loads/leftovers';
import { discardVersion, makeCurrent, versionMoveSchema } from '~/services/loads/publish-version';
import { deleteSchedule, saveSchedule } from '~/services/loads/schedules';
import { listCategories, loadRequestSchema, startLoad } from '~/services/loads/start-load';
import { setTenantCode } from '~/services/loads/tenant';
import {
  automapChoicesSchema,
  automapDraft,
  automapRequestSchema,
  suggestForDraft,
} from '~/services/mappings/automap-draft';
import { getMappingRevision, mappingHistory } from '~/services/mappings/browse-mappings';
import { actOnMappings, deletionFacts, mappingActionSchema } from '~/services/mappings/mapping-actions';
import { previewGraph } from '~/services/mappings/picture-draft';
import { draftPreviewSchema, previewDraft } from '~/services/mappings/preview-draft';
import { duplicateMapping, mappingSaveSchema, saveMapping } from '~/services/mappings/save-mapping';
import { tryDraft } from '~/services/mappings/try-draft';
import { getOntologyRevision, ontologyHistory } from '~/services/ontology/read-ontology';
import { ontologySaveSchema } from '~/services/ontology/save-ontology';
import {
  deleteDestination,
  destinationSaveSchema,
  pushRequestSchema,
  saveDestination,
  startPush,
} from '~/services/outputs/destinations';
import { positionsSaveSchema, savePositions } from '~/services/positions';
import {
  deletePreparer,
  offerPreparers,
  offerRequestSchema,
  preparerSaveSchema,
  savePreparer,
  verificationSchema,
  verifyTransformer,
} from '~/services/records/preparers';
import { lockRecords, lockSchema, releaseReceived } from '~/services/records/records';
import { recordsRequestSchema, startRecordsJob } from '~/services/records/records-job';
import { rulesHistory } from '~/services/rules/browse-rules';
import {
  connectLookup,
  lookupConnectionSchema,
  reviewRule,
  ruleReviewSchema,
  rulesSaveSchema,
  saveRules,
} from '~/services/rules/save-rules';
import { loadSampleCompany, uploadSampleFile } from '~/services/sample-company';
import { describeUpload, detectColumns, includedFiles } from '~/services/sources/browse-sources';
import { answerQuestion, readingSettingsSchema, saveSettings } from '~/services/sources/change-source';
import { connectionSaveSchema, disconnect, saveConnection, startPull } from '~/services/sources/connections';
import { addFiles, addToSources, newFilesSchema } from '~/services/sources/import-files';
import { previewUpload, restage, restagingSchema, sheetOf } from '~/services/sources/layouts';
import { fileMoveSchema, moveFile, setExcluded } from '~/services/sources/place-files';
import { getVaultTable, vaultMappings } from '~/services/vault/browse-vault';
import { setVaultSettings } from '~/services/vault/vault-settings';

export interface Command<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  input: Schema;
  run(scope: Scope, input: z.output<Schema>): Promise<Result>;
}

const command = <Schema extends z.ZodType, Result>(
  input: Schema,
  run: Command<Schema, Result>['run'],
): Command<Schema, Result> => ({ input, run });

const nothing = z.object({});
const one = z.object({ id: z.string() });
const page = z.int().min(1).max(1_000_000);

export const COMMANDS = {
  addFiles: command(newFilesSchema, addFiles),
  addToSources: command(z.object({ imports: z.array(newFilesSchema).min(1).max(100) }), (scope, { imports }) =>
    addToSources(scope, imports),
  ),
  restage: command(restagingSchema, async (scope, { id, layout }) =>
    describeUpload(scope, (await restage(scope, id, layout)).id),
  ),
  sheetOf: command(one.extend({ sheet: z.string() }), async (scope, { id, sheet }) =>
    describeUpload(scope, (await sheetOf(scope, id, sheet)).id),
  ),
  previewUpload: command(one, (scope, { id }) => previewUpload(scope, id)),
  setExcluded: command(one.extend({ isExcluded: z.boolean() }), (scope, { id, isExcluded }) =>
    setExcluded(scope, id, isExcluded),
  ),
  moveFile: command(fileMoveSchema, moveFile),
  includedFiles: command(z.object({ source: z.string() }), (scope, { source }) => includedFiles(scope, source)),
  saveSettings: command(
    one.extend({ revision: z.int(), settings: readingSettingsSchema }),
    (scope, { id, revision, settings }) => saveSettings(scope, id, revision, settings),
  ),
  answerQuestion: command(
    z.object({ source: z.string(), answer: readingSettingsSchema }),
    (scope, { source, answer }) => answerQuestion(scope, source, answer),
  ),
  saveConnection: command(connectionSaveSchema, saveConnection),
  disconnect: command(one, (scope, { id }) => disconnect(scope, id)),
  startPull: command(one, (scope, { id }) => startPull(scope, id)),
  detectColumns: command(z.object({ fileId: z.string().optional(), source: z.string().optional() }), detectColumns),

  preparers: command(offerRequestSchema, offerPreparers),
  savePreparer: command(preparerSaveSchema, savePreparer),
  deletePreparer: command(one, (scope, { id }) => deletePreparer(scope, id)),
  verifyTransformer: command(verificationSchema, verifyTransformer),
  processRecords: command(recordsRequestSchema, startRecordsJob),
  lockRecords: command(lockSchema, lockRecords),
  releaseReceived: command(one, (scope, { id }) => releaseReceived(scope, id)),

  saveOntology: command(ontologySaveSchema, saveAndFollowUp),
  ontologyHistory: command(z.object({ page }), (scope, input) => ontologyHistory(scope, input.page)),
  ontologyRevision: command(z.object({ revision: z.int() }), (scope, { revision }) =>
    getOntologyRevision(scope, revision),
  ),

  saveMapping: command(mappingSaveSchema, saveMapping),
  suggestForDraft: command(automapRequestSchema, suggestForDraft),
  automapDraft: command(automapChoicesSchema, automapDraft),
  savePositions: command(positionsSaveSchema, savePositions),
  previewGraph: command(draftSchema, previewGraph),
  tryDraft: command(draftSchema, tryDraft),
  previewDraft: command(draftPreviewSchema, previewDraft),
  actOnMappings: command(mappingActionSchema, actOnMappings),
  duplicateMapping: command(one, (scope, { id }) => duplicateMapping(scope, id)),
  deletionFacts: command(z.object({ ids: z.array(z.string()).max(500) }), (scope, { ids }) =>
    Promise.all(ids.map((id) => deletionFacts(scope, id))),
  ),
  mappingHistory: command(one.extend({ page }), (scope, input) => mappingHistory(scope, input.id, input.page)),
  mappingRevision: command(one.extend({ revision: z.int() }), (scope, { id, revision }) =>
    getMappingRevision(scope, id, revision),
  ),

  saveRules: command(rulesSaveSchema, saveRules),
  reviewRule: command(ruleReviewSchema, reviewRule),
  connectLookup: command(lookupConnectionSchema, connectLookup),
  rulesHistory: command(z.object({ page }), (scope, input) => rulesHistory(scope, input.page)),

  startLoad: command(loadRequestSchema, startLoad),
  cancelJob: command(one, (scope, { id }) => cancelJob(scope, id)),
  neighbours: command(neighboursRequestSchema, getNeighbours),
  find: command(z.object({ search: z.string().max(500), viewpoint: viewpointSchema }), (scope, { search, viewpoint }) =>
    findAnything(scope, search, viewpoint),
  ),
  categories: command(nothing, listCategories),
  makeCurrent: command(versionMoveSchema, makeCurrent),
  discardVersion: command(z.object({ number: z.int() }), (scope, { number }) => discardVersion(scope, number)),
  compareVersions: command(comparisonSchema, compareVersions),
  versionChanges: command(changesRequestSchema, versionChanges),
  previewCleanUp: command(cleanUpSchema, previewCleanUp),
  cleanUp: command(cleanUpSchema, cleanUp),
  removeLeftover: command(one.extend({ successorId: z.string().optional() }), (scope, { id, successorId }) =>
    removeLeftover(scope, id, successorId),
  ),
  saveSchedule: command(scheduleSchema.extend(one.partial().shape), saveSchedule),
  deleteSchedule: command(one, (scope, { id }) => deleteSchedule(scope, id)),
  setTenantCode: command(z.object({ tenantCode: nameSchema }), (scope, { tenantCode }) =>
    setTenantCode(scope, tenantCode),
  ),

  vaultMappings: command(nothing, vaultMappings),
  vaultTable: command(z.object({ name: z.string(), page }), (scope, input) =>
    getVaultTable(scope, input.name, input.page),
  ),
  setVaultSettings: command(vaultSettingsSchema, setVaultSettings),
  saveDestination: command(destinationSaveSchema, saveDestination),
  deleteDestination: command(one, (scope, { id }) => deleteDestination(scope, id)),
  startPush: command(pushRequestSchema, startPush),

  conversation: command(nothing, currentConversation),
  conversations: command(nothing, listConversations),
  switchConversation: command(one.partial(), (scope, { id }) => switchConversation(scope, id)),
  deleteConversation: command(one, (scope, { id }) => deleteConversation(scope, id)),
  setCardState: command(one.extend({ state: z.enum(['applied', 'undone', 'dismissed']) }), (scope, { id, state }) =>
    setCardState(scope, id, state),
  ),
  confirmAction: command(one, (scope, { id }) => confirmAction(scope, id)),

  invite: command(roleSchema.extend({ email: emailSchema }), (scope, { email, ...role }) => invite(scope, email, role)),
  withdrawInvitation: command(one, (scope, { id }) => withdrawInvitation(scope, id)),
  setRole: command(roleSchema.extend(one.shape), (scope, { id, ...role }) => setRole(scope, id, role)),
  removeMember: command(one, (scope, { id }) => removeMember(scope, id)),

  saveModel: command(modelFormSchema, saveModel),
  removeModel: command(nothing, removeModel),
  testConnection: command(modelFormSchema, testConnection),
  setSharesSamples: command(z.object({ sharesSamples: z.boolean() }), (scope, { sharesSamples }) =>
    setSharesSamples(scope, sharesSamples),
  ),

  loadSampleCompany: command(nothing, loadSampleCompany),
  uploadSampleFile: command(nothing, async (scope) => describeUpload(scope, (await uploadSampleFile(scope)).id)),
};
