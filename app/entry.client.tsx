import { RemixBrowser } from '@remix-run/react';
import { startTransition } from 'react';
import { hydrateRoot } from 'react-dom/client';
import { z } from 'zod';

// Zod would otherwise try to compile code at run time, which the content security policy forbids.
z.config({ jitless: true });

startTransition(() => {
  hydrateRoot(document, <RemixBrowser />);
});
