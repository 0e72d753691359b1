import { z } from 'zod';
import { filterSchema, MOST_FILTERS, pageSchema } from '~/engine/model/listing';
import { normaliseName } from '~/engine/model/names';
import { PAGE_SIZE } from '~/engine/model/paging';
import { TABLE_KINDS } from '~/engine/model/version';
import { orMissing } from '~/services/access/scope';
import { findAnything } from '~/services/find';
import { getHome } from '~/services/home';
import {
  getNeighbours,
  getNode,
  graphOverview,
  MOST_TIMELINE_PAGES,
  neighboursRequestSchema,
  viewpointSchema,
} from '~/services/loads/explore';
import { browseTable, downloadTable } from '~/services/loads/listings';
import {
  deleteDestination,
  destinationSaveSchema,
  listDestinations,
  pushRequestSchema,
  saveDestination,
  startPush,
} from '~/services/outputs/destinations';
import { download, downloadSchema } from '~/services/outputs/downloads';
import { getVault, getVaultTable, vaultMappings } from '~/services/vault/browse-vault';
import type { Download, Need } from './operation';
import { GIVES_ID, nothing, one, operation, paged, paging } from './operation';

const READS: Need[] = ['data:read'];
const viewpoint = viewpointSchema.unwrap();
const table = viewpoint.extend({
  kind: z.enum(TABLE_KINDS).default('nodes'),
  name: z.string().describe('The entity, relationship or event'),
  search: z.string().max(500).optional(),
  filters: z.array(filterSchema).max(MOST_FILTERS).optional().describe('Each is a column, an operator and a value'),
  sort: z.object({ column: z.string(), isDescending: z.boolean().default(false) }).optional(),
});

export const GRAPH = {
  home: operation('GET /overview', 'What needs attention, as far as the grants show it', [], nothing, getHome),
  graphOverview: operation(
    'GET /graph',
    'Count the graph’s nodes, edges and events',
    READS,
    viewpoint,
    async (scope, input) => orMissing(await graphOverview(scope, input), 'graph'),
  ),
  browseTable: operation(
    'GET /graph/rows',
    'The nodes, edges or events of one type',
    READS,
    table.extend({ page: pageSchema.describe('From 1'), size: z.int().min(1).max(1_000).default(PAGE_SIZE) }),
    (scope, { page, size, ...request }) => browseTable(scope, request, page, size),
  ),
  downloadTable: operation(
    'GET /graph/rows.csv',
    'All those rows as a file',
    READS,
    table,
    async (scope, request): Promise<Download> => ({
      name: `${normaliseName(request.name) || 'table'}.csv`,
      body: await downloadTable(scope, request),
    }),
    { sends: 'text/csv; charset=utf-8' },
  ),
  getNode: operation(
    'GET /graph/node',
    'A node, with its history and the cell behind each value',
    READS,
    viewpoint.extend({
      entity: z.string(),
      key: z.array(z.string()),
      timelinePages: z.int().min(1).max(MOST_TIMELINE_PAGES).default(1),
    }),
    (scope, { entity, key, timelinePages, ...from }) =>
      getNode(scope, entity, key, (group) => (group === 'timeline' ? timelinePages : 1), from),
  ),
  neighbours: operation('GET /graph/neighbours', 'A node’s neighbours', READS, neighboursRequestSchema, getNeighbours),
  find: operation(
    'GET /search',
    'Find mappings, sources and nodes',
    ['sources:read|data:read'],
    z.object({ search: z.string().max(500), viewpoint: viewpointSchema }),
    (scope, input) => findAnything(scope, input.search, input.viewpoint),
  ),
  download: operation(
    'GET /graph/export',
    'A version in an open format',
    READS,
    downloadSchema,
    (scope, request): Promise<Download> => download(scope, request),
    { sends: 'application/zip' },
  ),

  getVault: operation('GET /vault', 'The vault’s tables', ['sources:read'], nothing, getVault),
  vaultMappings: operation(
    'GET /vault/mappings',
    'The mappings that feed the vault',
    ['sources:read'],
    nothing,
    vaultMappings,
  ),
  vaultTable: operation(
    'GET /vault/rows',
    'The rows and the SQL of a vault table',
    ['sources:read', 'data:read'],
    paging.extend({ name: z.string() }),
    (scope, { name, page }) => getVaultTable(scope, name, page),
  ),

  listDestinations: operation(
    'GET /destinations',
    'List the destinations, each with its last push',
    READS,
    paging,
    paged(listDestinations),
  ),
  saveDestination: operation(
    'POST /destinations',
    'Save a destination',
    ['admin'],
    destinationSaveSchema,
    saveDestination,
    GIVES_ID,
  ),
  deleteDestination: operation(
    'DELETE /destinations/{id}',
    'Delete a destination. What it has received stays there',
    ['admin'],
    one,
    (scope, { id }) => deleteDestination(scope, id),
  ),
  startPush: operation(
    'POST /destinations/{id}/pushes',
    'Push the current version. A rebuild is for an administrator',
    ['data:write'],
    pushRequestSchema,
    startPush,
  ),
};
