import { own } from '~/engine/model/collections';
import { parseDocument, refuseIssues } from '~/engine/model/document';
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
  const { value, issues } = parseDocument(input, await readJson(request));
  refuseIssues(issues?.map(forForm) ?? []);
  return Response.json({ result: await run(scope, value as NonNullable<typeof value>, request) });
});
