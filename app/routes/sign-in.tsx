import { PasswordInput, TextInput } from '@mantine/core';
import type { ActionFunctionArgs, LoaderFunctionArgs, MetaFunction } from '@remix-run/node';
import type { ReactElement } from 'react';
import { signIn } from '~/services/access/sign-in';
import { AccountPage } from '../features/account/account-page';
import { signingIn } from '../server/account-forms.server';
import { pageTitle } from '../ui/format';
import { usePageData } from '../ui/page-data';

export const meta: MetaFunction = () => pageTitle('Sign in');

export const loader = async ({ context }: LoaderFunctionArgs): Promise<{ needsSetup: boolean }> => ({
  needsSetup: context.runtime.setupToken !== undefined,
});

export async function action({ request, context }: ActionFunctionArgs): Promise<Response> {
  const form = await request.formData();
  const next = new URL(request.url).searchParams.get('next') ?? '';
  // Only a path of our own: `//host` and `/\host` would lead elsewhere.
  const isLocal = /^\/[a-z][!-~]*$/.test(next);
  return signingIn(isLocal ? next : '/', () =>
    signIn(context.runtime, { email: String(form.get('email')).trim(), password: String(form.get('password')) }),
  );
}

export default function SignIn(): ReactElement {
  const { needsSetup } = usePageData<typeof loader>();
  return (
    <AccountPage
      title="Sign in"
      action="Sign in"
      hint={
        needsSetup
          ? 'There is no account yet. Open the one-time link that the server printed when it started.'
          : undefined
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
      <PasswordInput name="password" label="Password" autoComplete="current-password" required withAsterisk={false} />
    </AccountPage>
  );
}
