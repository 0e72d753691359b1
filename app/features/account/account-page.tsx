import type { PasswordInputProps } from '@mantine/core';
import { Button, Center, Divider, Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { Form, useActionData, useNavigation } from 'react-router';
import { Problem } from '~/app/ui/messages';
import { PASSWORD_LENGTH } from '~/engine/model/limits';
import { Logo } from '../shell/navigation';

export function AccountPage({
  title,
  hint,
  action,
  provider,
  children,
}: {
  title: string;
  hint?: string;
  action: string;
  /** The single sign-on that is offered instead. */
  provider?: { name: string; query: Record<string, string> };
  children: ReactNode;
}): ReactElement {
  const result = useActionData<{ problem: string }>();
  return (
    <Center component="main" mih="100vh" bg="var(--panel)" p="md">
      <Paper p="xl" w={400} shadow="sm">
        <Form method="post">
          <Stack>
            <Logo />
            <div>
              <Title order={1}>{title}</Title>
              {hint && <Text c="dimmed">{hint}</Text>}
            </div>
            {provider && (
              <>
                <Button
                  component="a"
                  href={`/oidc/start?${new URLSearchParams(provider.query)}`}
                  variant="default"
                  h={38}
                >
                  Continue with {provider.name}
                </Button>
                <Divider label="or" />
              </>
            )}
            {children}
            <Problem message={result?.problem} />
            <Button type="submit" h={38} loading={useNavigation().state !== 'idle'}>
              {action}
            </Button>
          </Stack>
        </Form>
      </Paper>
    </Center>
  );
}

/** With `email`, the address is fixed. */
export function NewAccountFields({ email }: { email?: string }): ReactElement {
  return (
    <>
      <TextInput name="name" label="Name" autoComplete="name" required withAsterisk={false} autoFocus />
      <TextInput
        name="email"
        type="email"
        label="Email"
        autoComplete="username"
        required
        withAsterisk={false}
        defaultValue={email}
        readOnly={email !== undefined}
      />
      <NewPassword />
    </>
  );
}

export function NewPassword(props: PasswordInputProps): ReactElement {
  return (
    <PasswordInput
      name="password"
      label="Password"
      description={`At least ${PASSWORD_LENGTH.min} characters`}
      autoComplete="new-password"
      minLength={PASSWORD_LENGTH.min}
      required
      withAsterisk={false}
      {...props}
    />
  );
}

export function CurrentPassword(props: PasswordInputProps): ReactElement {
  return (
    <PasswordInput
      name="password"
      label="Password"
      autoComplete="current-password"
      required
      withAsterisk={false}
      {...props}
    />
  );
}
