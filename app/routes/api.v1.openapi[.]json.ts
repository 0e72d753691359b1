import type { LoaderFunctionArgs } from 'react-router';
import { memoised } from '~/engine/model/collections';
import { openApiDocument } from '../api/openapi';
import { VISIT } from '../server/visit.server';

const documentFor = memoised(openApiDocument);

export const loader = async ({ context }: LoaderFunctionArgs): Promise<Response> =>
  Response.json(await documentFor(context.get(VISIT).runtime.packageRoot));
