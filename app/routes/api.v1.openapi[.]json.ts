import type { LoaderFunctionArgs } from '@remix-run/node';
import { memoised } from '~/engine/model/collections';
import { openApiDocument } from '../api/openapi';

const documentFor = memoised(openApiDocument);

export const loader = async ({ context }: LoaderFunctionArgs): Promise<Response> =>
  Response.json(await documentFor(context.runtime.packageRoot));
