import { createReadableStreamFromReadable } from '@remix-run/node';
import { normaliseName } from '~/engine/model/names';
import { orMissing } from '~/services/access/scope';
import { downloadTable } from '~/services/loads/listings';
import { tableIn } from '../features/explore/links';
import { endpoint } from '../server/handlers.server';

export const loader = endpoint(async (scope, { request }) => {
  const table = orMissing(tableIn(new URL(request.url).searchParams), 'table');
  return new Response(createReadableStreamFromReadable(await downloadTable(scope, table)), {
    headers: {
      'Content-Type': 'text/csv; charset=utf-8',
      'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(normaliseName(table.name) || 'table')}.csv`,
    },
  });
});
