import { describeUpload } from '~/services/sources/browse-sources';
import { receiveFile } from '~/services/sources/upload';
import { endpoint } from '../server/handlers.server';

export const action = endpoint(async (scope, { request }) => {
  const { id } = await receiveFile(scope, {
    name: new URL(request.url).searchParams.get('name') ?? '',
    body: request.body ?? new Blob([]).stream(),
    statedBytes: Number(request.headers.get('content-length')),
  });
  return Response.json(await describeUpload(scope, id));
});
