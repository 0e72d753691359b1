import { RemixBrowser } from '@remix-run/react';
import { setNonce } from 'get-nonce';
import { startTransition } from 'react';
import { hydrateRoot } from 'react-dom/client';
import { z } from 'zod';
import { NonceContext } from './ui/nonce';

// Zod would otherwise try to compile code at run time, which the content security policy forbids.
z.config({ jitless: true });

// Browsers hide the attribute, and keep the property. Dialogs add a style to lock scrolling.
const nonce = document.querySelector<HTMLElement>('script[nonce]')?.nonce ?? '';
setNonce(nonce);

startTransition(() => {
  hydrateRoot(
    document,
    <NonceContext.Provider value={nonce}>
      <RemixBrowser />
    </NonceContext.Provider>,
  );
});
