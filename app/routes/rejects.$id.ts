import { createReadableStreamFromReadable } from '@remix-run/node';
import { downloadRejects } from '~/services/loads/browse-loads';
import { causeIn } from '../features/loads/rejects';
import { endpoint } from '../server/handlers.server';

export const loader = endpoint(async (scope, { request, params }) => {
  const { number, body } = await downloadRejects(scope, params.id ?? '', causeIn(new URL(request.url).searchParams));
  return new Response(createReadableStreamFromReadable(body), {
    headers: {
      'Content-Type': 'text/csv; charset=utf-8',
      'Content-Disposition': `attachment; filename="rejects-version-${number}.csv"`,
    },
  });
});
