import { can, requireSourceAccess, type Scope } from './access/scope';
import type { Viewpoint } from './loads/explore';
import { type Found, searchGraph } from './loads/listings';
import { listMappings } from './mappings/browse-mappings';
import { sourceNames } from './sources/browse-sources';

type Named = { id: string; name: string };

const MOST_EACH = 5;

/** For the command palette: what has the text in its name, of all that the person may see. */
export async function findAnything(
  scope: Scope,
  search: string,
  viewpoint?: Viewpoint,
): Promise<{ mappings: Named[]; sources: Named[]; nodes: Found[] }> {
  const seesData = can(scope, 'data', 'read');
  requireSourceAccess(scope);
  const first = (all: readonly Named[]): Named[] => all.slice(0, MOST_EACH).map(({ id, name }) => ({ id, name }));
  return {
    mappings: can(scope, 'sources', 'read') ? first((await listMappings(scope, { search, page: 1 })).rows) : [],
    sources: first((await sourceNames(scope)).filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))),
    nodes: seesData && search.length > 1 ? await searchGraph(scope, search, viewpoint) : [],
  };
}
