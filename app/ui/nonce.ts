import { createContext } from 'react';

/** Lets the page's own inline scripts past the content security policy. Browsers blank it once they have read it. */
export const NonceContext = createContext('');
