import { own } from '~/engine/model/collections';
import { parseOrRefuse } from '~/engine/model/document';
import { orMissing } from '~/services/access/scope';
import type { Operation } from '../api/operation';
import { OPERATIONS } from '../api/operations';
import { endpoint, readJson } from '../server/handlers.server';
export const action = endpoint('console', async (scope, { request, params }) => {
  const found = own<Operation>(OPERATIONS, params.name ?? '');
  const { input, run } = orMissing(found?.takes || found?.sends ? undefined : found, 'command');
  return Response.json({ result: await run(scope, parseOrRefuse(input, await readJson(request)), request) });
});
