import type { Cookie, RouterContextProvider } from 'react-router';
import { createCookie, redirect } from 'react-router';
import { asRefusal } from '~/engine/model/refusal';
import type { Runtime } from '~/services/runtime/runtime';
import { STATUS } from './handlers.server';
import { VISIT } from './visit.server';

/** Runs a form that signs someone in: on to `next` with the session's cookie, or back to the form with the reason. */
export async function signingIn(
  next: string,
  context: Readonly<RouterContextProvider>,
  work: (runtime: Runtime) => Promise<Headers>,
): Promise<Response> {
  const { runtime, address } = context.get(VISIT);
  try {
    return redirect(next, { headers: await runtime.throttle.countFailure('address', address, () => work(runtime)) });
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal) return Response.json({ problem: refusal.message }, { status: STATUS[refusal.kind] });
    throw error;
  }
}

export const readForm = async (request: Request): Promise<Record<string, string>> =>
  Object.fromEntries(new URLSearchParams(await request.text()));

/** Where to go after signing in. Only a path of our own: `//host` and `/\host` would lead elsewhere. */
export function nextOf({ url }: Request): string {
  const next = new URL(url).searchParams.get('next') ?? '';
  return /^\/(?:[a-z?][!-~]*)?$/.test(next) ? next : '/';
}

/** Holds an `OidcAttempt`, and `next`, while the browser is at the provider. */
export const oidcCookie = ({ secret, origin }: Runtime): Cookie =>
  createCookie('mapwright.oidc', {
    httpOnly: true,
    sameSite: 'lax',
    path: '/oidc',
    maxAge: 600,
    secure: origin.startsWith('https:'),
    secrets: [secret],
  });
