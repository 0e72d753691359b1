import { own } from '~/engine/model/collections';
import { parseOrRefuse } from '~/engine/model/document';
import type { Issue } from '~/engine/model/issue';
import { orMissing } from '~/services/access/scope';
import type { Operation } from '../api/operation';
import { OPERATIONS } from '../api/operations';
import { endpoint, readJson } from '../server/handlers.server';

/** A whole sentence about one of a form's own fields needs no path before it. */
const forForm = (issue: Issue): Issue => ({ ...issue, message: issue.message.replace(/^\w+: (?=.*\.$)/, '') });

export const action = endpoint('console', async (scope, { request, params }) => {
  const found = own<Operation>(OPERATIONS, params.name ?? '');
  const { input, run } = orMissing(found?.takes || found?.sends ? undefined : found, 'command');
  return Response.json({ result: await run(scope, parseOrRefuse(input, await readJson(request), forForm), request) });
});
