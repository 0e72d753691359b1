import { type ActionFunctionArgs, redirect } from 'react-router';
import { signOut } from '~/services/access/sign-in';
import { VISIT } from '../server/visit.server';

export const action = async ({ request, context }: ActionFunctionArgs): Promise<Response> =>
  redirect('/sign-in', { headers: await signOut(context.get(VISIT).runtime, request.headers) });
