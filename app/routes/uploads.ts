import { describeUpload } from '~/services/sources/browse-sources';
import { readAsSourceDoes } from '~/services/sources/layouts';
import { receiveFile } from '~/services/sources/upload';
import { endpoint } from '../server/handlers.server';

export const action = endpoint(async (scope, { request }) => {
  const query = new URL(request.url).searchParams;
  const upload = await receiveFile(scope, {
    name: query.get('name') ?? '',
    body: request.body ?? new Blob([]).stream(),
    statedBytes: Number(request.headers.get('content-length')),
  });
  const { id } = await readAsSourceDoes(scope, upload, query.get('source') ?? '');
  return Response.json(await describeUpload(scope, id));
});
