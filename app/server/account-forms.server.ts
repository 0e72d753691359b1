import { json, redirect } from '@remix-run/node';
import { isRefusal, Refusal } from '~/engine/model/refusal';
import { type NewAccount, newAccountSchema } from '~/services/access/account-form';

/** Runs a form that signs someone in: on to `next` with the session's cookie, or back to the form with the reason. */
export async function signingIn(next: string, work: () => Promise<Headers>): Promise<Response> {
  try {
    return redirect(next, { headers: await work() });
  } catch (error) {
    if (isRefusal(error)) return json({ problem: error.message });
    throw error;
  }
}

export async function readNewAccount(request: Request): Promise<NewAccount> {
  const { data, error } = newAccountSchema.safeParse(Object.fromEntries(await request.formData()));
  if (error) throw new Refusal(error.issues.map(({ message }) => message).join(' '));
  return data;
}
