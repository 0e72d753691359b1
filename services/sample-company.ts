import { createReadStream } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mappingSchema } from '../engine/model/mapping';
import { ontologySchema } from '../engine/model/ontology';
import { Refusal } from '../engine/model/refusal';
import { asMappingColumn } from '../engine/model/table';
import { requireGrant, type Scope } from './access/scope';
import { startLoad } from './loads/start-load';
import { saveMapping } from './mappings/save-mapping';
import { getOntology } from './ontology/read-ontology';
import { saveOntology } from './ontology/save-ontology';
import { detectColumns } from './sources/browse-sources';
import type { StoredFile } from './sources/files';
import { addFiles } from './sources/import-files';
import { receiveFile } from './sources/upload';

const examples = ({ packageRoot }: Scope, ...path: string[]): string => join(packageRoot, 'examples', ...path);

const readJson = async (path: string): Promise<unknown> => JSON.parse(await readFile(path, 'utf8'));

const upload = (scope: Scope, folder: string, name: string): Promise<StoredFile> =>
  receiveFile(scope, { name, body: createReadStream(join(folder, name)) });

/** A file to try the copilot on. */
export const uploadSampleFile = (scope: Scope): Promise<StoredFile> => upload(scope, examples(scope), 'staff.csv');

export async function isWorkspaceEmpty({ db, actor }: Scope): Promise<boolean> {
  const where = { id: actor.workspaceId, ontologyRevision: 0, sources: { none: {} } };
  return (await db.workspace.count({ where })) > 0;
}

/** Fills an empty workspace through the same services as a person would, and starts a load. Gives the load's id. */
export async function loadSampleCompany(scope: Scope): Promise<string> {
  for (const grant of ['ontology', 'sources', 'data'] as const) requireGrant(scope, grant, 'write');
  if (!(await isWorkspaceEmpty(scope))) throw new Refusal('The sample company only goes into an empty workspace.');
  const root = examples(scope, 'larkspur-bikes');
  const ontology = ontologySchema.parse(await readJson(join(root, 'ontology.json')));
  await saveOntology(scope, { ontology, baseRevision: (await getOntology(scope)).revision, cardIds: [] });
  for (const fileName of await readdir(join(root, 'mappings'))) {
    const mapping = mappingSchema.parse(await readJson(join(root, 'mappings', fileName)));
    const folder = join(root, 'sources', mapping.source);
    const files = await Promise.all((await readdir(folder)).map((name) => upload(scope, folder, name)));
    await addFiles(scope, { source: mapping.source, files });
    const columns = (await detectColumns(scope, { source: mapping.source })).map(asMappingColumn);
    await saveMapping(scope, { mapping: { ...mapping, columns }, cardIds: [] });
  }
  return startLoad(scope);
}
