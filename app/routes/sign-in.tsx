import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from 'react-router';
import { needsSetup } from '~/services/access/setup';
import { signIn } from '~/services/access/sign-in';
import { AccountPage, CurrentPassword } from '../features/account/account-page';
import { nextOf, readForm, signingIn } from '../server/account-forms.server';
import { VISIT } from '../server/visit.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export const meta: MetaFunction = () => pageTitle('Sign in');

export async function loader({
  request,
  context,
}: LoaderFunctionArgs): Promise<{ needsSetup: boolean; provider?: string; next: string }> {
  const { runtime } = context.get(VISIT);
  return { needsSetup: await needsSetup(runtime), provider: runtime.oidc?.name, next: nextOf(request) };
}

export const action = ({ request, context }: ActionFunctionArgs): Promise<Response> =>
  signingIn(nextOf(request), context, async (runtime) => {
    const { email = '', password = '' } = await readForm(request);
    return signIn(runtime, { email: email.trim(), password });
  });

export default function SignIn(): ReactElement {
  const { needsSetup: isNew, provider, next } = usePageData<typeof loader>();
  return (
    <AccountPage
      title="Sign in"
      action="Sign in"
      provider={provider ? { name: provider, query: { next } } : undefined}
      hint={
        isNew ? 'There is no account yet. Open the one-time link that the server printed when it started.' : undefined
      }
    >
      <TextInput
        name="email"
        type="email"
        label="Email"
        autoComplete="username"
        required
        withAsterisk={false}
        autoFocus
      />
      <CurrentPassword />
    </AccountPage>
  );
}
