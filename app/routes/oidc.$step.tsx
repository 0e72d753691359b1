import type { LoaderFunctionArgs, MetaFunction } from 'react-router';
import { redirect } from 'react-router';
import { Refusal } from '~/engine/model/refusal';
import type { OidcAttempt } from '~/services/access/oidc';
import { beginOidc, completeOidc } from '~/services/access/oidc';
import type { Runtime } from '~/services/runtime/runtime';
import { nextOf, oidcCookie } from '../server/account-forms.server';
import { answering } from '../server/handlers.server';
import { VISIT } from '../server/visit.server';
import { pageTitle } from '../ui/format';
export const meta: MetaFunction = () => pageTitle('Sign in');

async function leave(runtime: Runtime, request: Request): Promise<Response> {
  const { url, attempt } = await beginOidc(runtime, new URL(request.url).searchParams.get('invitation') ?? undefined);
  return redirect(url, {
    headers: { 'Set-Cookie': await oidcCookie(runtime).serialize({ ...attempt, next: nextOf(request) }) },
  });
}

async function comeBack(runtime: Runtime, request: Request): Promise<Response> {
  const cookie = oidcCookie(runtime);
  const attempt: (OidcAttempt & { next: string }) | null = await cookie.parse(request.headers.get('cookie'));
  if (!attempt)
    throw new Refusal('This sign-in took too long, or was started in another browser. Try again.', 'forbidden');
  const headers = await completeOidc(runtime, new URL(request.url).search, attempt);
  headers.append('Set-Cookie', await cookie.serialize('', { maxAge: 0 }));
  return redirect(attempt.next, { headers });
}

export function loader({ request, params, context }: LoaderFunctionArgs): Promise<Response> {
  const { runtime, address } = context.get(VISIT);
  return answering(() =>
    runtime.throttle.countFailure('address', address, () =>
      params.step === 'callback' ? comeBack(runtime, request) : leave(runtime, request),
    ),
  );
}

/** Only so that a refusal is shown as a page. */
export default function Oidc(): null {
  return null;
}
