import { z } from 'zod';
import { draftSchema } from '~/engine/model/draft';
import { mappingSchema } from '~/engine/model/mapping';
import { STATUSES } from '~/engine/model/status';
import { saveAndFollowUp } from '~/services/copilot/save-and-follow-up';
import { listLeftovers, removeLeftover } from '~/services/loads/leftovers';
import { listCategories } from '~/services/loads/start-load';
import {
  automapChoicesSchema,
  automapDraft,
  automapRequestSchema,
  suggestForDraft,
} from '~/services/mappings/automap-draft';
import { getMapping, getMappingRevision, listMappings, mappingHistory } from '~/services/mappings/browse-mappings';
import { actOnMappings, deleteMapping, deletionFacts, mappingActionSchema } from '~/services/mappings/mapping-actions';
import { previewGraph } from '~/services/mappings/picture-draft';
import { draftPreviewSchema, previewDraft } from '~/services/mappings/preview-draft';
import { duplicateMapping, mappingSaveSchema, saveMapping } from '~/services/mappings/save-mapping';
import { tryDraft } from '~/services/mappings/try-draft';
import { getOntology, getOntologyRevision, ontologyHistory } from '~/services/ontology/read-ontology';
import { ontologySaveSchema } from '~/services/ontology/save-ontology';
import { getPositions, positionsSaveSchema, savePositions } from '~/services/positions';
import { getRules, rulesHistory } from '~/services/rules/browse-rules';
import {
  connectLookup,
  lookupConnectionSchema,
  reviewRule,
  ruleReviewSchema,
  rulesSaveSchema,
  saveRules,
} from '~/services/rules/save-rules';
import type { Need } from './operation';
import { GIVES_ID, nothing, one, operation, paged, paging } from './operation';

const READS: Need[] = ['sources:read'];
const WRITES: Need[] = ['sources:write'];
const RUNS: Need[] = ['sources:read', 'data:read'];
const revision = z.int();

export const MODELLING = {
  getOntology: operation('GET /ontology', 'The ontology and its revision', ['ontology:read'], nothing, getOntology),
  saveOntology: operation(
    'PUT /ontology',
    'Save the ontology. If that touches mappings or rules, it gives a preview first: send its digest as acceptedImpact',
    ['ontology:write'],
    ontologySaveSchema,
    saveAndFollowUp,
  ),
  ontologyHistory: operation(
    'GET /ontology/revisions',
    'The ontology’s revisions, with what each changed',
    ['ontology:read'],
    paging,
    (scope, { page }) => ontologyHistory(scope, page),
  ),
  ontologyRevision: operation(
    'GET /ontology/revisions/{revision}',
    'The ontology as it was',
    ['ontology:read'],
    z.object({ revision }),
    (scope, input) => getOntologyRevision(scope, input.revision),
  ),
  getPositions: operation(
    'GET /positions',
    'Where a mapping’s shapes are, or with no mapping the ontology’s',
    ['sources:read|ontology:read'],
    positionsSaveSchema.pick({ mappingId: true }),
    (scope, { mappingId }) => getPositions(scope, mappingId),
  ),
  savePositions: operation(
    'PUT /positions',
    'Place a mapping’s shapes, or with no mapping the ontology’s',
    ['sources:write|ontology:write'],
    positionsSaveSchema,
    savePositions,
  ),

  listMappings: operation(
    'GET /mappings',
    'List the mappings',
    READS,
    paging.extend({ search: z.string().max(500).default(''), status: z.enum(STATUSES).optional() }),
    listMappings,
  ),
  getMapping: operation('GET /mappings/{id}', 'A mapping, its revision and status', READS, one, (scope, { id }) =>
    getMapping(scope, id),
  ),
  saveMapping: operation(
    'POST /mappings',
    'Save a new mapping, or with `saved` the next revision of one',
    WRITES,
    mappingSaveSchema,
    saveMapping,
  ),
  updateMapping: operation(
    'PUT /mappings/{id}',
    'Save the next revision of a mapping',
    WRITES,
    one.extend({ revision, mapping: mappingSchema }),
    (scope, { mapping, ...saved }) => saveMapping(scope, { mapping, saved, cardIds: [] }),
  ),
  deleteMapping: operation(
    'DELETE /mappings/{id}',
    'Delete a mapping. What it has loaded stays in the graph',
    WRITES,
    one.extend({ revision }),
    deleteMapping,
  ),
  actOnMappings: operation(
    'POST /mappings/actions',
    'Re-validate, mark reviewed, enable, disable or delete mappings',
    WRITES,
    mappingActionSchema,
    actOnMappings,
  ),
  duplicateMapping: operation(
    'POST /mappings/{id}/copies',
    'Duplicate a mapping',
    WRITES,
    one,
    (scope, { id }) => duplicateMapping(scope, id),
    GIVES_ID,
  ),
  deletionFacts: operation(
    'POST /mappings/deletion-facts',
    'What deleting these mappings would take',
    READS,
    z.object({ ids: z.array(z.string()).min(1).max(500) }),
    // In turn, since Prisma joins simultaneous look-ups into one query, which may pass SQLite's 999 parameters.
    (scope, { ids }) => Array.fromAsync(ids, (id) => deletionFacts(scope, id)),
  ),
  mappingHistory: operation(
    'GET /mappings/{id}/revisions',
    'A mapping’s revisions, with what each changed',
    READS,
    one.extend(paging.shape),
    (scope, { id, page }) => mappingHistory(scope, id, page),
  ),
  mappingRevision: operation(
    'GET /mappings/{id}/revisions/{revision}',
    'A mapping as it was, in today’s names',
    READS,
    one.extend({ revision }),
    (scope, input) => getMappingRevision(scope, input.id, input.revision),
  ),
  categories: operation(
    'GET /categories',
    'The mappings’ categories',
    ['sources:read|data:read'],
    nothing,
    listCategories,
  ),
  listLeftovers: operation(
    'GET /deleted-mappings',
    'What deleted mappings have left in the graph',
    ['sources:read|data:read'],
    paging,
    paged(listLeftovers),
  ),
  removeLeftover: operation(
    'DELETE /deleted-mappings/{id}',
    'Take what a deleted mapping left out of later loads. With no successor, only an administrator may',
    WRITES,
    one.extend({ successorId: z.string().optional() }),
    (scope, { id, successorId }) => removeLeftover(scope, id, successorId),
  ),

  suggestForDraft: operation(
    'POST /drafts/suggestions',
    'Automap’s suggestions for a draft',
    WRITES,
    automapRequestSchema,
    suggestForDraft,
  ),
  automapDraft: operation(
    'POST /drafts/automap',
    'A draft with the chosen suggestions',
    WRITES,
    automapChoicesSchema,
    automapDraft,
  ),
  tryDraft: operation('POST /drafts/dry-run', 'What a draft would load', RUNS, draftSchema, tryDraft),
  previewDraft: operation(
    'POST /drafts/preview',
    'A draft’s formulas and filter on real rows',
    RUNS,
    draftPreviewSchema,
    previewDraft,
  ),
  previewGraph: operation(
    'POST /drafts/graph',
    'The nodes and edges of a draft’s first rows',
    RUNS,
    draftSchema,
    previewGraph,
  ),

  getRules: operation('GET /rules', 'The rules, their revision and statuses', READS, nothing, getRules),
  saveRules: operation('PUT /rules', 'Save the list of rules', WRITES, rulesSaveSchema, saveRules),
  connectLookup: operation(
    'POST /rules',
    'Add a rule, with the new lookup that it reads if there is one',
    WRITES,
    lookupConnectionSchema,
    connectLookup,
  ),
  reviewRule: operation('POST /rules/review', 'Mark a rule reviewed', WRITES, ruleReviewSchema, reviewRule),
  rulesHistory: operation(
    'GET /rules/revisions',
    'The rules’ revisions, with what each changed',
    READS,
    paging,
    (scope, { page }) => rulesHistory(scope, page),
  ),
};
