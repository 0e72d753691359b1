import { createContext } from 'react';

/** Lets the page's own inline scripts and styles past the content security policy. */
export const NonceContext = createContext('');
