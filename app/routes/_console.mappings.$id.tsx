import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { applyEdits } from '~/engine/model/apply-edits';
import { emptyMapping } from '~/engine/model/mapping';
import { named, namesOf } from '~/engine/model/ontology';
import { asMappingColumn } from '~/engine/model/table';
import { listLeftovers } from '~/services/loads/leftovers';
import { getMapping, ontologyForMappings } from '~/services/mappings/browse-mappings';
import { getPositions } from '~/services/positions';
import { getRules } from '~/services/rules/browse-rules';
import { detectColumns, sourceNames } from '~/services/sources/browse-sources';
import type { PageHandle } from '../features/copilot/page-state';
import { nodeAddition } from '../features/mappings/additions';
import { type EditorData, MappingEditor } from '../features/mappings/mapping-editor';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { usePageData, useQuery } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'editor' };

export const meta: MetaFunction = () => pageTitle('Mapping');

export { unlessOnlyViewChanged as shouldRevalidate } from '../ui/page-data';

export const loader = pageLoader(async (scope, { params: { id = '' }, query }): Promise<EditorData> => {
  const sources = await sourceNames(scope);
  const context = {
    ontology: await ontologyForMappings(scope),
    rules: await getRules(scope),
    sourceNames: namesOf(sources),
    connectedSources: namesOf(sources.filter(({ isConnected }) => isConnected)),
  };
  if (id !== 'new') {
    const saved = await getMapping(scope, id);
    const leftovers = (await listLeftovers(scope)).filter(({ source }) => source === saved.mapping.source);
    return { ...context, saved, leftovers, mapping: saved.mapping, positions: await getPositions(scope, id) };
  }
  const source = query.get('source') ?? '';
  const columns = source ? (await detectColumns(scope, { source })).map(asMappingColumn) : [];
  const entity = named(context.ontology.ontology.entities, query.get('entity') ?? '');
  const blank = { ...emptyMapping(source), columns };
  return {
    ...context,
    mapping: entity ? applyEdits(blank, [nodeAddition(entity, blank)]) : blank,
    startsWithAutomap: query.has('automap'),
  };
});

export default function MappingPage(): ReactElement {
  const [query] = useQuery();
  const data = usePageData<typeof loader>();
  return <MappingEditor key={data.saved?.id ?? query.get('after')} {...data} />;
}
