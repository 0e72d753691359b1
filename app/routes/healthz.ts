import type { LoaderFunctionArgs } from '@remix-run/node';
import { isHealthy } from '~/services/runtime/health';
export const loader = async ({ context }: LoaderFunctionArgs): Promise<Response> =>
  (await isHealthy(context.runtime))
    ? Response.json({ status: 'ok' })
    : Response.json({ status: 'no database' }, { status: 503 });
