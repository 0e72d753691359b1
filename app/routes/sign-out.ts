import { type ActionFunctionArgs, redirect } from '@remix-run/node';
import { signOut } from '~/services/access/sign-in';

export const action = async ({ request, context }: ActionFunctionArgs): Promise<Response> =>
  redirect('/sign-in', { headers: await signOut(context.runtime, request.headers) });
