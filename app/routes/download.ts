import { createReadableStreamFromReadable } from '@remix-run/node';
import { parseOrRefuse } from '~/engine/model/document';
import { download, downloadSchema } from '~/services/outputs/downloads';
import { endpoint } from '../server/handlers.server';

export const loader = endpoint(async (scope, { request }) => {
  const { name, body } = await download(
    scope,
    parseOrRefuse(downloadSchema, Object.fromEntries(new URL(request.url).searchParams)),
  );
  return new Response(createReadableStreamFromReadable(body), {
    headers: { 'Content-Type': 'application/zip', 'Content-Disposition': `attachment; filename="${name}"` },
  });
});
