import { setNonce } from 'get-nonce';
import { startTransition } from 'react';
import { hydrateRoot } from 'react-dom/client';
import { HydratedRouter } from 'react-router/dom';
import { config } from 'zod/v4/core';
import { NonceContext } from './ui/nonce';

// Zod would otherwise try to compile code at run time, which the content security policy forbids.
config({ jitless: true });

// Browsers hide the attribute, and keep the property. Dialogs add a style to lock scrolling.
const nonce = document.querySelector<HTMLElement>('script[nonce]')?.nonce ?? '';
setNonce(nonce);

startTransition(() => {
  hydrateRoot(
    document,
    <NonceContext value={nonce}>
      {/* A transition can put off showing that a navigation is pending, which polling must know. */}
      <HydratedRouter useTransitions={false} />
    </NonceContext>,
  );
});
